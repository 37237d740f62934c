import type { NumberShape, Pattern, Shape } from "../shape.ts";
import { quoted } from "./path.ts";
import type { Schema } from "./types.ts";

const MAX_LISTED = 30;

export const patternText = ({ source, flags }: Pattern): string => `/${source}/${flags}`;

/** The shape behind any names. */
export function resolveShape(schema: Pick<Schema, "definitions">, shape: Shape): Shape {
  if (shape.kind !== "named") return shape;
  const target = schema.definitions.get(shape.ref);
  if (!target) throw new Error(`The schema refers to ${shape.ref}, which it does not define`);
  return resolveShape(schema, target);
}

/** What a shape may be, behind any names and unions. */
export function alternatives(schema: Pick<Schema, "definitions">, shape: Shape): Shape[] {
  const target = resolveShape(schema, shape);
  if (target.kind !== "union") return [target];
  return [...new Set(target.options.flatMap((option) => alternatives(schema, option)))];
}

function noun(shape: Shape): string {
  if (shape.kind === "literal") return quoted(shape.value);
  if (shape.kind === "number" && shape.integer) return "an integer";
  if (shape.kind === "bool") return "true or false";
  if (shape.kind === "any") return "any value";
  if (shape.kind === "object") return "an object";
  return shape.kind === "null" ? "null" : `a ${shape.kind}`;
}

interface Expectation {
  /** Such as `a number`, or `"oral", "iv" or null`. */
  readonly words: string;
  readonly isEnum: boolean;
}

/** Wording one takes several times as long as the rest of a verdict. */
const expectations = /* @__PURE__ */ new WeakMap<Shape, Expectation>();

export function expectation(schema: Schema, shape: Shape): Expectation {
  let known = expectations.get(shape);
  if (!known) {
    const options = alternatives(schema, shape);
    const nouns = [...new Set(options.map(noun))];
    const last = nouns.length > MAX_LISTED + 1 ? `${nouns.splice(MAX_LISTED).length} others` : nouns.pop();
    const words = nouns.length > 0 ? `${nouns.join(", ")} or ${last}` : (last ?? "absent");
    known = { words, isEnum: options.some(({ kind }) => kind === "literal") };
    expectations.set(shape, known);
  }
  return known;
}

/** Such as `at least 1` or `from 1 to 5`. */
export function describeRange(
  min?: number,
  max?: number,
  { excludesMin, excludesMax }: Partial<NumberShape> = {},
): string {
  const low = `${excludesMin ? "more than" : "at least"} ${min}`;
  const high = `${excludesMax ? "less than" : "at most"} ${max}`;
  if (min === undefined || max === undefined) return min === undefined ? high : low;
  if (excludesMin || excludesMax) return `${low} and ${high}`;
  return min === max ? `exactly ${min}` : `from ${min} to ${max}`;
}
