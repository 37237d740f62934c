// What there is to say about each name. Completion lists these, and a hover shows one.
import { CompletionItemKind as Kind } from "vscode-languageserver-types";
import {
  BUILTINS,
  type Builtin,
  type BuiltinParameter,
  ITERATIONS,
  MAPPINGS,
  resultOf,
} from "../../../compiler/builtins/index.ts";
import { ANNOTATIONS } from "../../../compiler/check/annotations.ts";
import { builtinNames } from "../../../compiler/check/calls.ts";
import { hostMethods, methodNames } from "../../../compiler/check/methods.ts";
import type { Definition, Tables } from "../../../compiler/check/tables.ts";
import { ANY } from "../../../compiler/shapes.ts";
import type * as Syntax from "../../../grammar/syntax.ts";
import { nodesAt } from "../../../grammar/walk.ts";
import type { Shape } from "../../../runtime/shape.ts";
import { fieldText, typeText } from "./type-text.ts";

export interface Term {
  readonly name: string;
  readonly kind: Kind;
  /** In the language's own syntax. */
  readonly signature?: string;
  readonly doc?: string;
}

const KINDS: Readonly<Record<Definition["kind"], Kind>> = {
  const: Kind.Constant,
  fn: Kind.Function,
  extern: Kind.Function,
  type: Kind.Struct,
  contract: Kind.Struct,
  ruleset: Kind.Module,
  commands: Kind.Module,
  agent: Kind.Module,
  let: Kind.Variable,
  parameter: Kind.Variable,
  field: Kind.Field,
};

export const keywords = (names: Iterable<string>): Term[] =>
  Array.from(names, (name) => ({ name, kind: Kind.Keyword }));

export const ANNOTATION_TERMS: readonly Term[] = Object.entries(ANNOTATIONS).map(([name, { example, doc }]) => ({
  name,
  kind: Kind.Property,
  signature: example,
  doc,
}));

function callText(name: string, params: readonly BuiltinParameter[], result: string): string {
  const written = params.map(
    ({ name, kinds, optional, repeats, pattern }) =>
      `${repeats ? "..." : ""}${name}${optional && !repeats ? "?" : ""}: ${pattern ? "/pattern/" : kinds.join(" | ")}`,
  );
  return `${name}(${written.join(", ")}): ${result}`;
}

const RESULTS: Readonly<Record<string, string>> = { receiver: "list", bodies: "list" };

const UNKNOWN = { element: () => ANY, mayBe: () => true };

function builtinTerm(name: string, builtin: Builtin): Term {
  const { form, params, doc } = builtin;
  const signature = callText(
    name,
    form === "method" ? params.slice(1) : params,
    typeText(resultOf(builtin, ANY, UNKNOWN)),
  );
  return { name, kind: form === "method" ? Kind.Method : Kind.Function, signature, doc };
}

const special = (signature: string, doc: string): Term => ({
  name: signature.slice(0, signature.indexOf("(")),
  kind: Kind.Function,
  signature,
  doc,
});

export const FUNCTION_TERMS: readonly Term[] = [
  special("has(path): bool", "Whether the value is there and not null."),
  special("present(path): bool", 'Whether the value is there and not null, `""`, `[]` or `{}`.'),
  special("json(path: string): any", "The content of a JSON file, read when the test is compiled."),
  special("yaml(path: string): any", "The content of a `.yaml` or `.yml` file, read when the test is compiled."),
  ...builtinNames("function").map((name) => builtinTerm(name, BUILTINS[name])),
];

const METHOD_TERMS: ReadonlyMap<string, Term> = new Map(
  [
    ...builtinNames("method").map((name) => builtinTerm(name, BUILTINS[name])),
    ...Object.entries(ITERATIONS).map(([name, { body, result, doc }]): Term => {
      return { name, kind: Kind.Method, signature: `${name}(item => ${body}): ${RESULTS[result] ?? result}`, doc };
    }),
    ...Object.entries(MAPPINGS).map(([name, { body, doc }]): Term => {
      return { name, kind: Kind.Method, signature: `${name}(item => ${body.join(" | ")}): list`, doc };
    }),
  ].map((term) => [term.name, term]),
);

export function methodsOf(receiver: Shape, tables: Tables): Term[] {
  const supplied = new Map(Object.entries(hostMethods(receiver, tables)));
  return methodNames(receiver, tables).flatMap((name) => {
    const host = supplied.get(name);
    if (!host) return METHOD_TERMS.get(name) ?? [];
    return { name, kind: Kind.Method, signature: callText(name, host.params, typeText(host.result)), doc: host.doc };
  });
}

export function fieldsOf(owner: Shape, { types }: Tables): Term[] {
  const fields = types.options(owner).flatMap((option) => (option.kind === "object" ? option.fields : []));
  return fields.map((field) => ({ name: field.name, kind: Kind.Field, signature: fieldText(field), doc: field.doc }));
}

/** The node that declares a name. */
export function declarationOf({ span }: Definition, { files }: Tables): Syntax.AnyNode | undefined {
  const file = span && files.get(span.file);
  return file && nodesAt(file, span.start)[1];
}

/** `type` is what is known of the value where it is used. */
export function definitionTerm(definition: Definition, tables: Tables, type = definition.type ?? ANY): Term {
  const { name, kind, doc } = definition;
  const isVariable = kind === "let" || kind === "parameter";
  const node = isVariable ? undefined : declarationOf(definition, tables);
  const signature = node ? headOf(node, type, tables) : `${kind === "let" ? "let " : ""}${name}: ${typeText(type)}`;
  return { name, kind: KINDS[kind], signature, doc };
}

/** A declaration as it is written, without the body of one that holds logic. */
function headOf(node: Syntax.AnyNode, type: Shape, { files }: Tables): string {
  const source = ({ span }: Syntax.Node): string => files.get(span.file)?.text.slice(span.start, span.end) ?? "";
  if (node.kind === "commands" || node.kind === "agent") {
    const params = node.kind === "agent" && node.params.length > 0 ? `(${node.params.map(source).join(", ")})` : "";
    return `${node.kind} ${node.name.text}${params}${node.parents.length > 0 ? ` extends ${node.parents.map(source).join(", ")}` : ""}`;
  }
  if (node.kind !== "fn" && node.kind !== "ruleset") return source(node);
  const result = node.kind === "fn" ? `: ${typeText(type)}` : "";
  return `${node.kind} ${node.name.text}(${node.params.map(source).join(", ")})${result}`;
}
