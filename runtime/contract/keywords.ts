import type { Json } from "../json.ts";
import { canonical } from "../values/canonical.ts";
import { remainder } from "../values/exact.ts";

// The JSON Schema keywords that Ajv's code leaves to us.

export function isAmong(values: readonly Json[]): (value: unknown) => boolean {
  const scalars = new Set<unknown>(values);
  const texts = new Set(values.filter((value) => typeof value === "object").map((value) => canonical(value)));
  return (value) => scalars.has(value) || (typeof value === "object" && texts.size > 0 && texts.has(canonical(value)));
}

export const isDistinct = (list: readonly unknown[]): boolean =>
  new Set(list.every((item) => typeof item !== "object") ? list : list.map((item) => canonical(item))).size ===
  list.length;

/** In decimal, so that 19.99 is a multiple of 0.01. */
export const isMultipleOf = (value: number, step: number): boolean => remainder(value, step) === 0;
