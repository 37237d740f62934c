import type { Kind, Scalar } from "../runtime/json.ts";
import type { Field, Shape } from "../runtime/shape.ts";

export const ANY: Shape = { kind: "any" };
/** No value has it. */
export const NEVER: Shape = { kind: "union", options: [] };
export const STRING: Shape = { kind: "string" };
export const NUMBER: Shape = { kind: "number" };
export const INT: Shape = { kind: "number", integer: true };
export const BOOL: Shape = { kind: "bool" };

export const listOf = (item: Shape): Shape => ({ kind: "list", item });
export const mapOf = (rest: Shape): Shape => ({ kind: "object", fields: [], rest });
export const field = (name: string, shape: Shape, doc: string): Field => ({ name, shape, doc });

export const KINDS: readonly Kind[] = ["string", "number", "bool", "null", "list", "object"];

/** Every value of a kind, and nothing more about it. */
export const PLAIN: Readonly<Record<Kind, Shape>> = {
  string: STRING,
  number: NUMBER,
  bool: BOOL,
  null: { kind: "null" },
  list: listOf(ANY),
  object: mapOf(ANY),
};

/** One alternative of a type. */
export type Option = Exclude<Shape, { kind: "union" | "named" }>;

function kindOfScalar(value: Scalar): Kind {
  if (value === null) return "null";
  return typeof value === "boolean" ? "bool" : typeof value === "string" ? "string" : "number";
}

/** A literal's type is its whole kind, so that only a contract can make an enum. */
export const shapeOfScalar = (value: Scalar): Shape => PLAIN[kindOfScalar(value)];

export const kindOf = (option: Option): Kind | "any" =>
  option.kind === "literal" ? kindOfScalar(option.value) : option.kind;

/** `any` stays an option like the others, since `any | null` says that a null is expected. */
export function unionOf(shapes: readonly Shape[], ifNone: Shape = ANY): Shape {
  if (shapes.length < 2) return shapes[0] ?? ifNone;
  const options = [...new Set(shapes.flatMap((shape) => (shape.kind === "union" ? shape.options : shape)))];
  return options.length === 1 ? (options[0] as Shape) : { kind: "union", options };
}

/** An input need not have the field. */
export const mayBeOmitted = (field: Field): boolean => field.optional === true || field.default !== undefined;

/** A rule may find the field missing, as no default fills it. */
export const mayBeAbsent = (field: Field): boolean => field.optional === true && field.default === undefined;
