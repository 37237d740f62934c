import { isObject, own } from "../json.ts";
import type { Field } from "../shape.ts";
import { fold } from "./names/words.ts";

export type Members = Record<string, unknown>;

/** Sets a key as data, even `__proto__`. */
export function put(object: Members, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

export const isAbsent = (object: Members, field: Field): boolean => own(object, field.name) === undefined;

/** A copy with each key renamed, or left out if it gets no name. */
export function rekey(object: Members, rename: (key: string) => string | undefined): Members {
  const copy: Members = {};
  for (const key of Object.keys(object)) {
    const name = rename(key);
    if (name !== undefined && object[key] !== undefined) put(copy, name, object[key]);
  }
  return copy;
}

/** Deep equality. Unlike a policy's `==`, values of different kinds simply differ. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => same(item, b[at]));
  return isObject(a) && isObject(b) && isPartOf(b, a) && Object.keys(a).length === Object.keys(b).length;
}

export const isPartOf = (part: Members, whole: Members): boolean =>
  Object.keys(part).every((key) => Object.hasOwn(whole, key) && same(part[key], whole[key]));

/** The keys at every depth, without their case and separators. */
export function keysWithin(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(keysWithin);
  return isObject(value) ? Object.keys(value).flatMap((key) => [fold(key), ...keysWithin(value[key])]) : [];
}
