import type { Shape } from "../../runtime/shape.ts";
import { type Declarations, findTag, flatten, resolve } from "../ir/shapes.ts";
import { ANY, kindOf, NEVER, type Option, unionOf } from "../shapes.ts";
import type { Keywords } from "./keywords.ts";

/** What each of the subschemas that have the keyword gives for it. */
export function valuesOf<Key extends string>(
  parts: readonly Keywords[],
  keyword: Key,
): Exclude<Keywords[Key], undefined>[] {
  return parts.map((part) => part[keyword]).filter((value) => value !== undefined) as Exclude<
    Keywords[Key],
    undefined
  >[];
}

export const greatest = (values: number[]): number | undefined => (values.length > 0 ? Math.max(...values) : undefined);
export const least = (values: number[]): number | undefined => (values.length > 0 ? Math.min(...values) : undefined);

/** Leaves out what is `undefined`, as the IR is plain JSON. */
export const compact = <T extends object>(record: T): T =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)) as T;

/** A schema's alternatives, with those left out that add nothing. */
export function alternatives(shapes: readonly Shape[]): Shape {
  const all = shapes.flatMap((shape) => (shape.kind === "union" ? shape.options : [shape]));
  if (all.some((option) => option.kind === "any")) return ANY;
  return unionOf([...new Map(all.map((shape) => [JSON.stringify(shape), shape])).values()], NEVER);
}

function mayOverlap(types: Declarations, a: Option, b: Option): boolean {
  if (a.kind === "any" || b.kind === "any") return true;
  if (a.kind === "literal" && b.kind === "literal") return a.value === b.value;
  return kindOf(a) === kindOf(b) && !findTag(types, [a, b]);
}

/** Whether kinds, literals and tags show that no value has two of the shapes, so that `oneOf` is a plain union. */
export function areDisjoint(types: Declarations, shapes: readonly Shape[]): boolean {
  const leaves = shapes.map((shape) => flatten(types, shape).map((leaf) => resolve(types, leaf) as Option));
  return leaves.every((own, index) =>
    leaves.slice(0, index).every((other) => own.every((a) => other.every((b) => !mayOverlap(types, a, b)))),
  );
}
