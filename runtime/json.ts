export type Scalar = string | number | boolean | null;
export type Json = Scalar | readonly Json[] | { readonly [key: string]: Json };

/** The kinds of value that a policy can tell apart with `is`. */
export type Kind = "string" | "number" | "bool" | "null" | "list" | "object";

/** How deeply lists and objects may nest in a proposal or a state. */
export const MAX_DEPTH = 256;

/** How large a value may be, counting each character of a string or key as one and each value as `VALUE_SIZE`. */
export const MAX_SIZE = 256_000_000;
export const VALUE_SIZE = 16;

/** True for what JSON would call an object: not a list, `Map`, `Date` or other built-in. */
export function isObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return value.constructor === Object || isUnusualObject(value);
}

const isUnusualObject = (value: object): boolean =>
  !Array.isArray(value) && Object.prototype.toString.call(value) === "[object Object]";

/** Reads a field. Inherited properties do not exist. */
export function own(object: object, key: string): unknown {
  return Object.hasOwn(object, key) ? (object as Record<string, unknown>)[key] : undefined;
}

/** Marks an anchor in a way that a second installed copy of the package can recognise. */
export const ANCHOR: unique symbol = Symbol.for("shieldlang.anchor");

/** The state that an anchor holds, or any other value as it is. */
export const unanchored = (value: unknown): unknown =>
  typeof value === "object" && value !== null && ANCHOR in value ? value[ANCHOR] : value;
