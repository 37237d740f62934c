import { CompletionItemKind as Kind } from "vscode-languageserver-types";
import { CLAUSE_WORDS } from "../../../../compiler/check/commands/programs.ts";
import { type CheckedMethod, hostMethods } from "../../../../compiler/check/methods.ts";
import { EXPORTED } from "../../../../compiler/check/module.ts";
import type { Scope } from "../../../../compiler/check/scope.ts";
import type { Definition, Tables } from "../../../../compiler/check/tables.ts";
import { PRIMITIVES, SHAPE_OF_KIND } from "../../../../compiler/check/types.ts";
import { FORMAT_NAMES } from "../../../../compiler/schema/index.ts";
import { ANY } from "../../../../compiler/shapes.ts";
import { TOP_LEVEL_ONLY } from "../../../../grammar/parser/base.ts";
import type * as Syntax from "../../../../grammar/syntax.ts";
import { nodesAt } from "../../../../grammar/walk.ts";
import { MODES } from "../../../../runtime/command/levels.ts";
import type { Shape } from "../../../../runtime/shape.ts";
import {
  ANNOTATION_TERMS,
  declarationOf,
  definitionTerm,
  FUNCTION_TERMS,
  fieldsOf,
  keywords,
  methodsOf,
  type Term,
} from "../terms.ts";
import type { View } from "../workspace.ts";
import type { Draft } from "./draft.ts";

/** The nodes at the cursor, innermost first. */
type Nodes = readonly Syntax.AnyNode[];

const OPERATORS = ["and", "or", "not", "in", "is", "matches"];

/** The words that may come next in each kind of block. */
const BLOCK_WORDS: Readonly<Partial<Record<Syntax.AnyNode["kind"], readonly string[]>>> = {
  ruleset: ["rule", "gate", "let", "include"],
  rule: ["require", "any", "else", "when", "for", "let", "deny", "confirm", "warn", "allow", "risk", ...OPERATORS],
  commands: ["allow", "confirm", "deny", "because", "rule", "let", "disable", "mode", "default", "program"],
  agent: ["tool", "default", "disable", "rule", "gate", "let", "include", "after"],
  tool: ["rule", "gate", "let", "include", "marks", "after", "deny", "confirm", "warn"],
  after: ["fails", "when", "trusts", "redact", "rule", "gate", "let", "include"],
  program: [...CLAUSE_WORDS, "when"],
  test: ["expect", "let", ...OPERATORS],
  broken: [...TOP_LEVEL_ONLY, "program"],
};

/** What may be written at the cursor, most likely first. */
export function candidates(view: View, { start, previous, quoted }: Draft): readonly Term[] {
  const { file, tables } = view;
  const nodes = nodesAt(file, start + 1);
  const [node, parent] = nodes;
  const declared = (...kinds: Definition["kind"][]): Term[] => visible(tables.fileScopes.get(file.path), tables, kinds);
  const types = (): Term[] => [...declared("contract", "type"), ...keywords([...PRIMITIVES.keys(), "null", "map"])];

  if (quoted) return node?.kind === "literal" ? values(textsFor(nodes, tables)) : [];
  if (node?.kind === "reference") return operands(node, nodes, tables);
  if (parent?.kind === "member") {
    const owner = typeOf(parent.of, tables);
    return [...fieldsOf(owner, tables), ...methodsOf(owner, tables)];
  }
  if (parent?.kind === "annotation") return ANNOTATION_TERMS;
  if (parent?.kind === "named-type") return types();
  if (parent?.kind === "is") return keywords(Object.keys(SHAPE_OF_KIND));
  if (parent?.kind === "mode") return keywords(Object.keys(MODES));
  if (parent?.kind === "default") return keywords(["allow", "confirm", "deny"]);
  if (parent?.kind === "imported") return importable(nodes, view);

  // What is left did not parse, or is a name of the author's choosing.
  if (previous === "include") return declared("ruleset", "commands");
  if (previous === "extends")
    return declared(file.text.startsWith("agent", nodes.at(-1)?.span.start) ? "agent" : "commands");
  if (previous === "else") return keywords(["confirm", "warn"]);
  if (previous === ":" || previous === "|" || previous === "<") return types();
  const isNamed = previous !== undefined && NAMING_WORDS.has(previous);
  return isNamed ? [] : keywords(BLOCK_WORDS[node?.kind ?? "broken"] ?? []);
}

/** A new name follows each of these. */
const NAMING_WORDS = new Set([...TOP_LEVEL_ONLY, "rule", "tool", "marks", "let", "for", "(", ","]);

const typeOf = (node: Syntax.Expr, { expressions }: Tables): Shape => expressions.get(node) ?? ANY;

const values = (names: readonly string[]): Term[] => names.map((name) => ({ name, kind: Kind.EnumMember }));

function visible(scope: Scope | undefined, tables: Tables, kinds?: readonly Definition["kind"][]): Term[] {
  return [...(scope?.visible() ?? [])]
    .filter(([, { kind }]) => kinds?.includes(kind) ?? true)
    .map(([name, definition]) => ({ ...definitionTerm(definition, tables), name }));
}

function importable(nodes: Nodes, { imports, tables }: View): Term[] {
  const path = imports.get(nodes.find((node) => node.kind === "import")?.from.value ?? "");
  return visible(tables.fileScopes.get(path ?? ""), tables);
}

function operands(node: Syntax.ExprOf<"reference">, nodes: Nodes, tables: Tables): Term[] {
  const scope = tables.scopes.get(node);
  const isKey = nodes[1]?.kind === "entry" && nodes[1].span.start === node.span.start;
  const keys = isKey ? fieldsOf(expectedType(nodes.slice(2), tables), tables) : [];
  if (keys.length > 0) return keys;
  if (nodes[1]?.kind === "redact") return [...keywords(["secrets"]), ...visible(scope, tables, ["const"])];
  const callable: Definition["kind"][] = scope?.inTest ? [...EXPORTED] : [];
  if (scope?.inAgent) callable.push("commands");
  return [
    ...values(textsFor(nodes, tables).map((text) => JSON.stringify(text))),
    ...visible(scope, tables, ["parameter", "let", "const", "fn", "extern", ...callable]),
    ...FUNCTION_TERMS.filter(({ name }) => (name !== "json" && name !== "yaml") || scope?.inTest),
    ...keywords(["not", "true", "false", "null"]),
  ];
}

/** The strings that would fit in place of the first node. */
function textsFor(nodes: Nodes, tables: Tables): readonly string[] {
  const [, parent] = nodes;
  if (parent?.kind === "annotation") return parent.name.text === "format" ? FORMAT_NAMES : [];
  if (parent?.kind === "method") {
    const method = hostMethods(typeOf(parent.of, tables), tables)[parent.name.text];
    if (method && "choices" in method) return (method as CheckedMethod).choices;
  }
  if (parent?.kind === "index") return fieldsOf(typeOf(parent.of, tables), tables).map(({ name }) => name);
  const options = tables.types.options(expectedType(nodes, tables));
  return options.flatMap((option) =>
    option.kind === "literal" && typeof option.value === "string" ? option.value : [],
  );
}

/** The type that the first node's place asks for. */
export function expectedType([node, ...outer]: Nodes, tables: Tables): Shape {
  const { types, symbols } = tables;
  const [parent] = outer;
  if (parent?.kind === "compare") return typeOf(parent.operands[0] as Syntax.Expr, tables);
  if (parent?.kind === "in") return { kind: "list", item: typeOf(parent.item, tables) };
  if (parent?.kind === "list") return types.item(expectedType(outer, tables));
  if (parent?.kind === "field") return symbols.get(parent.name)?.type ?? ANY;
  if (parent?.kind === "entry") {
    const objects = types.options(expectedType(outer.slice(1), tables)).filter((option) => option.kind === "object");
    return { kind: "union", options: objects.flatMap((object) => types.field(object, parent.key.text)?.shape ?? []) };
  }
  if (parent?.kind !== "call" && parent?.kind !== "include") return ANY;
  const callee = symbols.get(parent.name);
  const declaration = callee && declarationOf(callee, tables);
  if (declaration?.kind !== "ruleset" && declaration?.kind !== "fn") return callee?.type ?? ANY;
  const parameter = declaration.params[(parent.args as Nodes).indexOf(node as Syntax.AnyNode)];
  return (parameter && symbols.get(parameter.name)?.type) ?? ANY;
}
