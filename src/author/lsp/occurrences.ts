// Each place where a file names something. Rules, tools and marks are named in strings too.
import type { Tables } from "../../../compiler/check/tables.ts";
import type { Span } from "../../../grammar/diagnostic.ts";
import type * as Syntax from "../../../grammar/syntax.ts";
import { childrenOf } from "../../../grammar/walk.ts";
import { expectedType } from "./completion/candidates.ts";
import { declarationOf } from "./terms.ts";
import type { View } from "./workspace.ts";

export interface Occurrence {
  /** Without any quotes. */
  readonly span: Span;
  /** Where the name is first declared, which tells it from its namesakes. */
  readonly declared: Span;
  /** In the short form `{ name }`, one word is both a key and a value. */
  readonly half?: "key" | "value";
}

export const isSamePlace = (a: Span, b: Span): boolean => a.file === b.file && a.start === b.start;

/** A node, then each node that holds it. */
type Path = readonly [Syntax.AnyNode, ...Syntax.AnyNode[]];

export function* pathsFrom(nodes: readonly Syntax.AnyNode[], outer: readonly Syntax.AnyNode[] = []): Generator<Path> {
  for (const node of nodes) {
    const path: Path = [node, ...outer];
    yield path;
    yield* pathsFrom(childrenOf(node), path);
  }
}

function unquoted(span: Span, { files }: Tables): Span {
  const isQuoted = /["`]/.test(files.get(span.file)?.text[span.start] ?? "");
  return isQuoted ? { ...span, start: span.start + 1, end: span.end - 1 } : span;
}

function declarationNamed(name: Syntax.Name, tables: Tables): Syntax.AnyNode[] {
  const definition = tables.symbols.get(name);
  const node = definition && declarationOf(definition, tables);
  return node ? [node] : [];
}

/** All that stands in some policies and in their ancestors, the oldest first. */
function membersOf(policies: readonly Syntax.AnyNode[], tables: Tables): Syntax.AnyNode[] {
  const lineage = new Set(policies);
  for (const policy of lineage) {
    const parents = "parents" in policy ? policy.parents : [];
    for (const parent of parents.flatMap((name) => declarationNamed(name, tables))) lineage.add(parent);
  }
  const inside = (node: Syntax.AnyNode): Syntax.AnyNode[] =>
    "members" in node ? node.members.flatMap((member) => [member, ...inside(member)]) : [];
  return [...lineage].reverse().flatMap(inside);
}

type MemberKind = "rule" | "tool" | "marks" | "include";

function namesOf(member: Syntax.AnyNode): readonly Syntax.Name[] {
  if (member.kind === "tool") return member.names;
  if (member.kind === "marks") return member.labels;
  return member.kind === "rule" || member.kind === "include" ? [member.name] : [];
}

const findName = (members: readonly Syntax.AnyNode[], kind: MemberKind, text: string): Syntax.Name | undefined =>
  members.flatMap((member) => (member.kind === kind ? namesOf(member) : [])).find((name) => name.text === text);

/** The policies whose members a declaration can name: itself, those that a test calls, or for a `fn` any agent. */
function policiesOf(declaration: Syntax.AnyNode, tables: Tables): Syntax.AnyNode[] {
  if (declaration.kind === "fn") {
    return [...tables.files.values()].flatMap((file) => file.declarations.filter(({ kind }) => kind === "agent"));
  }
  if (declaration.kind !== "test") return [declaration];
  return [...pathsFrom([declaration])].flatMap(([node]) =>
    node.kind === "call" ? declarationNamed(node.name, tables) : [],
  );
}

const ASKED_FOR = new Map<string, MemberKind>([
  ["calls", "tool"],
  ["succeeded", "tool"],
  ["refused", "tool"],
  ["marked", "marks"],
]);

const FIELDS = new Map<string, MemberKind>([
  ["tool", "tool"],
  ["failed", "rule"],
  ["rule", "rule"],
]);

/** What a string names, going by the method that it is given to, its key, or the field that it is compared with. */
function kindNamed([, ...outer]: Path): MemberKind | undefined {
  const holder = outer.find(({ kind }) => kind !== "list");
  if (holder?.kind === "method") return ASKED_FOR.get(holder.name.text);
  if (holder?.kind === "entry") return holder.key.text === "tool" ? "tool" : undefined;
  if (holder?.kind !== "compare" && holder?.kind !== "in") return undefined;
  const fields = childrenOf(holder).flatMap((side) =>
    side.kind === "member" ? (FIELDS.get(side.name.text) ?? []) : [],
  );
  return fields[0];
}

/** The parts of a name in a verdict, such as `included.rule`. */
function inVerdict(text: string, span: Span, members: readonly Syntax.AnyNode[], tables: Tables): Occurrence[] {
  const [first = "", ...rest] = text.split(".");
  const end = span.start + first.length;
  const include = findName(members, "include", first);
  const contracts = [...tables.files.values()].flatMap((file) =>
    file.declarations.filter((it) => it.kind === "contract"),
  );
  const own = findName(members, "rule", first) ?? findName(members, "tool", first);
  const declared = include
    ? tables.symbols.get(include)?.span
    : (own ?? contracts.find(({ name }) => name.text === first)?.name)?.span;
  if (!declared) return [];
  const included = include && rest.length > 0 ? membersOf(declarationNamed(include, tables), tables) : undefined;
  const inner = included ? inVerdict(rest.join("."), { ...span, start: end + 1 }, included, tables) : [];
  return [{ span: { ...span, end }, declared }, ...inner];
}

/** The names of rules, tools and marks, of which the checker keeps no table. */
function memberNames(path: Path, members: readonly Syntax.AnyNode[], tables: Tables): Occurrence[] {
  const [node, parent] = path;
  const named = (kind: MemberKind, text: string): Occurrence[] => {
    const name = findName(members, kind, text);
    return name ? [{ span: node.span, declared: name.span }] : [];
  };
  if (node.kind === "name" && parent?.kind === "rule") return [{ span: node.span, declared: node.span }];
  if (node.kind === "name" && parent?.kind === "disable")
    return inVerdict(node.text, unquoted(node.span, tables), members, tables);
  if (node.kind === "name" && (parent?.kind === "tool" || parent?.kind === "marks"))
    return named(parent.kind, node.text);
  if (node.kind !== "literal" || typeof node.value !== "string") return [];
  const kind = kindNamed(path);
  if (kind !== "rule") return kind ? named(kind, node.value) : [];
  return path.at(-1)?.kind === "test" ? inVerdict(node.value, unquoted(node.span, tables), members, tables) : [];
}

/** The fields of each object type that has been written out, by name. */
function objectTypes({ files }: Tables): Map<string, Span>[] {
  const declarations = [...files.values()].flatMap((file) =>
    file.declarations.filter(({ kind }) => kind === "contract" || kind === "type"),
  );
  return [...pathsFrom(declarations)].flatMap(([node]) =>
    node.kind === "object-type"
      ? new Map(node.members.flatMap((it) => (it.kind === "field" ? [[it.name.text, it.name.span]] : [])))
      : [],
  );
}

/** The keys of an object that is written where a contract is expected, or in a test where only one type has them all. */
function fieldNames(path: Path, written: readonly Map<string, Span>[], tables: Tables): Occurrence[] {
  const [node] = path;
  if (node.kind !== "object") return [];
  const { types, fields } = tables;
  const entries = node.entries.filter((entry) => entry.kind === "entry");
  const expected = types.options(expectedType(path, tables)).filter((option) => option.kind === "object");
  const isSample = expected.length === 0 && path.at(-1)?.kind === "test";
  const fitting = isSample ? written.filter((type) => entries.every(({ key }) => type.has(key.text))) : [];
  return entries.flatMap((entry) => {
    const [field] = expected.flatMap((object) => types.field(object, entry.key.text) ?? []);
    const declared = fitting.length === 1 ? fitting[0]?.get(entry.key.text) : field && fields.get(field)?.span;
    return declared ? { span: entry.key.span, declared, ...(isShort(entry) && { half: "key" }) } : [];
  });
}

const isShort = (node: Syntax.AnyNode): boolean => node.kind === "entry" && isSamePlace(node.key.span, node.value.span);

/** Those in the view's own file, in order. */
export function occurrencesIn({ file, tables }: View): Occurrence[] {
  const shortForms = new Set<number>();
  const written = objectTypes(tables);
  const unlisted = file.declarations.flatMap((declaration) => {
    const members = membersOf(policiesOf(declaration, tables), tables);
    return [...pathsFrom([declaration])].flatMap((path) => {
      if (isShort(path[0])) shortForms.add(path[0].span.start);
      return [...memberNames(path, members, tables), ...fieldNames(path, written, tables)];
    });
  });
  const listed = [...tables.symbols].flatMap(([{ span }, { span: declared }]): Occurrence[] =>
    span.file === file.path && declared
      ? [{ span, declared, ...(shortForms.has(span.start) && { half: "value" }) }]
      : [],
  );
  const all = [...listed, ...unlisted].map((it) => ({
    ...it,
    span: unquoted(it.span, tables),
    declared: unquoted(it.declared, tables),
  }));
  return all.sort((a, b) => a.span.start - b.span.start);
}

export const occurrenceAt = (view: View, offset: number): Occurrence | undefined =>
  occurrencesIn(view).find(({ span }) => span.start <= offset && offset <= span.end);
