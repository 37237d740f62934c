import type { Shape } from "../../runtime/shape.ts";
import { type Agent, type AgentBlock, allMembers } from "../ir/agent.ts";
import type { CommandPolicy } from "../ir/commands.ts";
import type { Expr } from "../ir/expression.ts";
import { meaningOf } from "../ir/hash.ts";
import { printField } from "../ir/print.ts";
import type { Contract, Declarations, Ruleset } from "../ir/program.ts";
import { definition } from "../ir/shapes.ts";

/** A declaration in one version of a policy. */
export interface Version<Kind = Ruleset | Contract | CommandPolicy | Agent> {
  readonly declarations: Declarations;
  readonly declaration: Kind;
}

export interface Edits {
  readonly added: readonly string[];
  readonly removed: readonly string[];
  readonly changed: readonly string[];
  /** Each as `old → new`. */
  readonly renamed?: readonly string[];
}

/** Besides expressions and declarations, these have a kind and a span. */
const MEMBERS = ["rule", "include", "prefix", "command-rule"];

/** The expressions in a part of the IR, and in the constants, functions and rulesets that it uses. Outer ones first. */
export function expressionsIn(root: object, declarations: Declarations): Expr[] {
  const found: Expr[] = [];
  const entered = new Set<string>();
  function visit(part: unknown): void {
    if (typeof part !== "object" || part === null) return;
    if ("kind" in part && "span" in part && !("id" in part) && !MEMBERS.includes(part.kind as string))
      found.push(part as Expr);
    for (const [key, value] of Object.entries(part)) {
      if (key === "ref" && !entered.has(value)) {
        entered.add(value);
        const used = declarations.declaration(value);
        if (used.kind !== "commands") visit(used);
      } else if (!["span", "shape", "schema", "returns"].includes(key)) visit(value);
    }
  }
  visit(root);
  return found;
}

/** Named parts, each with a text that differs when the part does. */
type Outline = ReadonlyMap<string, string>;

const outline = (entries: readonly (readonly [string, string])[]): Outline => {
  const parts = new Map<string, string>();
  for (const [name, meaning] of entries) parts.set(name, (parts.get(name) ?? "") + meaning);
  return parts;
};

function edits(before: Outline, after: Outline): Edits {
  const added = new Set([...after.keys()].filter((name) => !before.has(name)));
  const removed = new Set([...before.keys()].filter((name) => !after.has(name)));
  const renamed = [...removed].flatMap((name) => {
    const heir = before.get(name) && [...added].find((other) => after.get(other) === before.get(name));
    return heir && added.delete(heir) && removed.delete(name) ? `${name} → ${heir}` : [];
  });
  const changed = [...after.keys()].filter((name) => before.has(name) && before.get(name) !== after.get(name));
  return { added: [...added], removed: [...removed], changed, ...(renamed.length > 0 && { renamed }) };
}

const isNamed = ({ kind }: { readonly kind: string }): boolean => kind === "rule" || kind === "command-rule";

/** A member's name, and a text for all else about it. */
function entryOf(member: ReturnType<typeof allMembers>[number], declarations: Declarations): [string, string] {
  const meaning = meaningOf(isNamed(member) ? { ...member, name: "" } : member, declarations);
  if (member.kind === "marks") return [`marks ${member.label}`, meaning];
  if (member.kind === "redact") return [`redact ${member.pattern ? `/${member.pattern.source}/` : "secrets"}`, meaning];
  if (!("name" in member)) return [member.kind === "fails" ? "fails when" : member.kind, meaning];
  return [member.kind === "rule" ? member.name : `${member.kind} ${member.name}`, meaning];
}

/** What the blocks that apply to a tool hold. */
export function blockEdits(...versions: readonly (readonly [readonly AgentBlock[], Declarations])[]): Edits {
  const [before, after] = versions.map(([blocks, declarations]) =>
    outline(blocks.flatMap(allMembers).map((member) => entryOf(member, declarations))),
  );
  return edits(before as Outline, after as Outline);
}

function rulesOf({ declaration, declarations }: Version): Outline {
  const meaning = (part: object): string => meaningOf(part, declarations);
  if (declaration.kind === "contract") return new Map();
  if (declaration.kind === "ruleset") return outline(declaration.members.map((it) => entryOf(it, declarations)));
  if (declaration.kind === "agent") {
    const tools = declaration.blocks.flatMap(({ tools = [] }) => tools.map((name) => [`tool ${name}`, ""] as const));
    return outline([["default", declaration.fallback ?? "deny"], ...tools]);
  }
  const { mode, fallback, rules, programs } = declaration;
  return outline([
    ...(mode ? [["mode", mode] as const] : []),
    ...(fallback ? [["default", fallback] as const] : []),
    ...rules.map((rule) => [rule.name, meaning(isNamed(rule) ? { ...rule, name: "" } : rule)] as const),
    ...programs.flatMap(({ names, ...facts }) => names.map((name) => [`program ${name}`, meaning(facts)] as const)),
  ]);
}

export const ruleEdits = (before: Version, after: Version): Edits => edits(rulesOf(before), rulesOf(after));

/** The aliases, defaults and `@exact` marks that repair goes by, as `path @alias("name")` and so on. */
function repairsOf({ declaration, declarations }: Version): Outline {
  const marks: [string, string][] = [];
  const entered = new Set<string>();
  function visit(shape: Shape, path: string): void {
    if (shape.kind === "list") visit(shape.item, `${path}[]`);
    if (shape.kind === "union") for (const option of shape.options) visit(option, path);
    if (shape.kind === "named" && !entered.has(shape.ref)) {
      entered.add(shape.ref);
      visit(definition(declarations, shape.ref).shape, path);
    }
    if (shape.kind !== "object") return;
    if (shape.rest) visit(shape.rest, `${path}[]`);
    for (const field of shape.fields) {
      const at = printField(path, field.name);
      const name = at.replace(/^\./, "");
      for (const alias of field.aliases ?? []) marks.push([`${name} @alias(${JSON.stringify(alias)})`, ""]);
      if (field.exact) marks.push([`${name} @exact`, ""]);
      if (field.default !== undefined) marks.push([`${name} = ${JSON.stringify(field.default)}`, ""]);
      visit(field.shape, at);
    }
  }
  if (declaration.kind === "contract") visit({ kind: "named", ref: declaration.id }, "");
  if (declaration.kind === "ruleset" && declaration.params[0]?.shape) visit(declaration.params[0].shape, "");
  for (const { call, tools = [] } of declaration.kind === "agent" ? declaration.blocks : [])
    if (call?.shape) visit(call.shape, tools[0] ?? "");
  return outline(marks);
}

export const repairEdits = (before: Version, after: Version): Edits => edits(repairsOf(before), repairsOf(after));
