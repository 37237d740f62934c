import type { Shape } from "../../runtime/shape.ts";
import type { Keywords } from "./keywords.ts";

export const ANY: Shape = { kind: "any" };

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

export function unionOf(shapes: readonly Shape[]): Shape {
  const all = shapes.flatMap((shape) => (shape.kind === "union" ? shape.options : [shape]));
  const options = [...new Map(all.map((shape) => [JSON.stringify(shape), shape])).values()];
  if (options.some((option) => option.kind === "any")) return ANY;
  return options.length === 1 ? (options[0] as Shape) : { kind: "union", options };
}
