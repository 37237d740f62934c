import type { Span } from "../../grammar/diagnostic.ts";
import type { Scalar } from "../../runtime/json.ts";
import type { Shape } from "../../runtime/shape.ts";
import type { Expr } from "../ir/expression.ts";
import { ANY, shapeOfScalar } from "../shapes.ts";
import type { Facts } from "./facts.ts";

/** What the checker knows of a value. */
export interface Value {
  readonly type: Shape;
  /** Its type before any narrowing, where that may differ. */
  readonly declared?: Shape;
  /** Identifies a variable or a chain of reads from one, so that facts can be kept about it. */
  readonly path?: string;
  /** What it is a field or an item of. */
  readonly parent?: { readonly value: Value; readonly field?: string };
  /** Some step of its path is a field that may be absent. */
  readonly uncertain?: boolean;
  /** Its value or its items, where they are known. */
  readonly scalar?: Scalar;
  readonly items?: readonly Typed[];
  /** What it shows by being true, and by being false. */
  readonly ifTrue?: Facts;
  readonly ifFalse?: Facts;
}

/** A checked expression. */
export interface Typed extends Value {
  readonly expr: Expr;
  readonly formula?: Formula | undefined;
}

/** A condition, as far as is needed to tell whether it can go both ways. */
export type Formula = Test | { readonly kind: "and" | "or" | "not"; readonly operands: readonly Formula[] };

/** Compares one value with constants. */
export interface Test {
  readonly kind: "test";
  readonly subject: Subject;
  readonly constants: readonly Scalar[];
  holds(value: Scalar): boolean;
}

export interface Subject {
  /** The same wherever one condition reads the same value. */
  readonly key: string;
  readonly isInteger?: boolean;
  readonly neverNegative?: boolean;
}

export function literal(value: Scalar, span: Span): Typed {
  return { expr: { kind: "literal", value, span }, type: shapeOfScalar(value), scalar: value };
}

/** Stands for an expression that has an error or will never run. It fits anywhere, so the error is not repeated. */
export function failed(span: Span): Typed {
  return { expr: { kind: "literal", value: null, span }, type: ANY };
}
