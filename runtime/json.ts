export type Scalar = string | number | boolean | null;
export type Json = Scalar | readonly Json[] | { readonly [key: string]: Json };

/** The kinds of value that a policy can tell apart with `is`. */
export type Kind = "string" | "number" | "bool" | "null" | "list" | "object";

/** How deeply lists and objects may nest in a proposal or a state. */
export const MAX_DEPTH = 256;

/** How large a value may be, counting each character of a string or key as one and each value as `VALUE_SIZE`. */
export const MAX_SIZE = 256_000_000;
export const VALUE_SIZE = 16;

/** How many lists and objects a value may hold. Each takes far more memory than its two brackets suggest. */
export const MAX_PARTS = 2_000_000;

/**
 * True for plain data: an object whose own properties are all that there is to it. A `Map`, an object with `toJSON`
 * and an instance of a class with getters or methods would each be read as something that it is not.
 */
export function isObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  if (typeof (value as { toJSON?: unknown }).toJSON === "function") return false;
  return Object.getPrototypeOf(value) === Object.prototype || inheritsNothing(value);
}

function inheritsNothing(value: object): boolean {
  if (Array.isArray(value) || Object.prototype.toString.call(value) !== "[object Object]") return false;
  for (let parent = Object.getPrototypeOf(value); parent !== null; parent = Object.getPrototypeOf(parent)) {
    // This is `Object.prototype`, perhaps of another realm, such as a test runner's.
    if (Object.getPrototypeOf(parent) === null && Object.hasOwn(parent, "isPrototypeOf")) return true;
    if (Reflect.ownKeys(parent).some((key) => key !== "constructor")) return false;
  }
  return true;
}

/** Whether a value nests past the limit, as a cycle does, or holds more values than the size limit allows. */
export const isTooDeep = (value: unknown): boolean =>
  typeof value === "object" && value !== null && roomLeft(value, 0, MAX_SIZE / VALUE_SIZE) < 0;

function roomLeft(part: object, depth: number, room: number): number {
  if (depth >= MAX_DEPTH) return -1;
  let left = room;
  if (Array.isArray(part)) {
    for (let index = 0; index < part.length && --left >= 0; index++) {
      const item = part[index];
      if (typeof item === "object" && item !== null) left = roomLeft(item, depth + 1, left);
    }
  } else if (part.constructor === Object || isObject(part)) {
    for (const key in part) {
      if (--left < 0) break;
      const item = (part as Record<string, unknown>)[key];
      if (typeof item === "object" && item !== null) left = roomLeft(item, depth + 1, left);
    }
  }
  return left;
}

// A bundler keeps a template with holes, used or not, unless it is in a call that is marked as pure.
export const TOO_DEEP = /* @__PURE__ */ (() => `lists and objects nest more than ${MAX_DEPTH} deep`)();
export const TOO_MANY_PARTS = /* @__PURE__ */ (() => `it has more than ${MAX_PARTS / 1e6} million lists and objects`)();

/** Asked before a text is parsed, since parsing 64 MB of `{}` takes over a gigabyte. */
export function hasTooManyParts(text: string): boolean {
  if (text.length < 2 * MAX_PARTS) return false;
  let parts = 0;
  let inString = false;
  for (let at = 0; at < text.length && parts <= MAX_PARTS; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (character === "\\") at++;
    else if (!inString && (character === "{" || character === "[")) parts++;
  }
  return parts > MAX_PARTS;
}

/** Reading `__proto__` is quicker than `Object.getPrototypeOf`, but Deno and hardened Node remove or forbid it. */
export const readsProto: boolean = /* @__PURE__ */ (() => {
  try {
    return Reflect.get({}, "__proto__") === Object.prototype;
  } catch {
    return false;
  }
})();

/** Reads a field. Inherited properties do not exist. It throws for a proxy that gives a field which it does not have. */
export function own(object: object, key: string): unknown {
  const fields = object as Record<string, unknown>;
  if (Object.hasOwn(object, key)) return fields[key];
  if (key === "__proto__" || fields[key] === undefined || key in object) return undefined;
  throw new TypeError("A Proxy is not plain data: copy the fields that matter into a plain object");
}

/** Marks an anchor in a way that a second installed copy of the package can recognise. */
export const ANCHOR: unique symbol = Symbol.for("shieldlang.anchor");

/** The state that an anchor holds, or any other value as it is. */
export function unanchored(value: unknown): unknown {
  if (typeof value !== "object" || value === null || !(ANCHOR in value)) return value;
  // `{ ...anchor, more }` has the mark too, and is not that state.
  return Object.getPrototypeOf(value) === Object.prototype ? value : value[ANCHOR];
}

/** The value of a JSON text, or `fallback` if it is not one. */
export function parseOr(text: string, fallback?: unknown): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return fallback;
  }
}

/** Some hosts send a list or an object as JSON in a string. `42` may well be meant as text, so it stays text. */
export const unwrapped = (value: unknown): unknown =>
  typeof value === "string" && /^\s*[[{]/.test(value) ? parseOr(value, value) : value;
