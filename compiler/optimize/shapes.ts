import type { Json, Kind } from "../../runtime/json.ts";
import type { Shape } from "../../runtime/shape.ts";
import type { Declarations } from "../ir/program.ts";
import { reachable } from "../ir/shapes.ts";
import { ANY, KINDS, kindOf, mayBeAbsent, NEVER, type Option, PLAIN, shapeOfScalar, unionOf } from "../shapes.ts";

const ANY_JSON: Shape = { kind: "union", options: Object.values(PLAIN) };

export function shapeOfLiteral(value: Json): Shape {
  if (Array.isArray(value)) return { kind: "list", item: unionOf(value.map(shapeOfLiteral), NEVER) };
  return typeof value === "object" && value !== null ? PLAIN.object : shapeOfScalar(value);
}

/** Names stay closed, since an imported contract may ask more than its shape says. */
const spellings = (shape: Shape): string[] =>
  shape.kind === "union" ? shape.options.flatMap(spellings) : [JSON.stringify(shape)];

/** Whether each alternative of the shape is written as one of the other's is. */
export function isAmong(shape: Shape, other: Shape): boolean {
  const wanted = new Set(spellings(other));
  return spellings(shape).every((each) => wanted.has(each));
}

export const mayHoldObject = (declarations: Declarations, shape: Shape): boolean =>
  reachable(declarations, shape).some(({ kind }) => kind === "object" || kind === "any");

/** Answers what a shape proves about a value. */
export class Shapes {
  readonly #declarations: Declarations;
  readonly #options = new Map<Shape, readonly Option[]>();

  constructor(declarations: Declarations) {
    this.#declarations = declarations;
  }

  /** The alternatives, with unions and names opened. */
  options(shape: Shape): readonly Option[] {
    if (shape.kind !== "union" && shape.kind !== "named") return [shape];
    let options = this.#options.get(shape);
    if (!options) {
      const reached = new Set<Shape>([shape]);
      for (const each of reached) {
        if (each.kind === "union") for (const option of each.options) reached.add(option);
        if (each.kind === "named") reached.add(this.#target(each.ref));
      }
      options = [...reached].filter((each) => each.kind !== "union" && each.kind !== "named");
      this.#options.set(shape, options);
    }
    return options;
  }

  /** Whether every value of the shape is of one of these kinds. */
  within(shape: Shape, kinds: readonly Kind[]): boolean {
    return this.options(shape).every((option) => kinds.includes(kindOf(option) as Kind));
  }

  mayBe(shape: Shape, kind: Kind): boolean {
    return this.options(shape).some((option) => option.kind === "any" || kindOf(option) === kind);
  }

  narrow(shape: Shape, kinds: readonly Kind[]): Shape {
    if (shape.kind === "any") return kinds === KINDS ? ANY_JSON : unionOf(kinds.map((kind) => PLAIN[kind]));
    const kept = this.within(shape, KINDS)
      ? this.options(shape).filter((option) => kinds.includes(kindOf(option) as Kind))
      : [];
    return unionOf(kept.length > 0 ? kept : kinds.map((kind) => PLAIN[kind]));
  }

  /** What a list's items, or the values of a map, are. */
  element(shape: Shape): Shape {
    const elements = this.options(shape).map((option) => {
      if (option.kind === "list") return option.item;
      return option.kind === "object" && option.fields.length === 0 ? (option.rest ?? ANY) : ANY;
    });
    return unionOf(elements);
  }

  field(shape: Shape, name: string): { readonly shape: Shape; readonly optional: boolean } {
    const readings = this.options(shape).map((option) => {
      if (option.kind !== "object") return { shape: ANY, optional: true };
      const field = option.fields.find((each) => each.name === name);
      // A closed contract proves nothing about other keys, since state may carry extra ones.
      if (!field) return { shape: option.rest ?? ANY, optional: true };
      return { shape: field.shape, optional: mayBeAbsent(field) };
    });
    return { shape: unionOf(readings.map((each) => each.shape)), optional: readings.some((each) => each.optional) };
  }

  #target(ref: string): Shape {
    const declaration = this.#declarations.declaration(ref);
    return "shape" in declaration ? declaration.shape : ANY;
  }
}
