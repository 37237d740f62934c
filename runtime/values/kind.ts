import { isObject, type Kind } from "../json.ts";
import { isNumber } from "./fraction.ts";

/** Undefined for NaN, infinity and whatever else JSON cannot hold. */
export function kindOf(value: unknown): Kind | undefined {
  if (typeof value === "string") return "string";
  if (isNumber(value)) return "number";
  if (typeof value === "boolean") return "bool";
  if (value === null) return "null";
  if (Array.isArray(value)) return "list";
  return isObject(value) ? "object" : undefined;
}

/** What sort of value it is, for a message: "a string", "NaN", "a Map". It never gives away the contents. */
export function describe(value: unknown): string {
  if (value === undefined) return "missing";
  if (value === null || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  const name = kindOf(value) ?? (typeof value === "object" ? className(value) : typeof value);
  if (name === "Object") return "an object with methods or inherited fields";
  return `${/^[aeio]/i.test(name) ? "an" : "a"} ${name}`;
}

function className(value: object): string {
  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  const name: unknown = tag === "Object" ? Object.getPrototypeOf(value)?.constructor?.name : tag;
  return typeof name === "string" && /^\w{1,40}$/.test(name) ? name : "Object";
}

/** How a host turns a value that JSON cannot hold into one that it can. */
export function conversion(value: unknown): string {
  if (value instanceof Map) return "pass Object.fromEntries() of it";
  if (value instanceof Set) return "pass a list of its items";
  if (value instanceof Date) return "pass its toISOString() or getTime()";
  if (value instanceof Promise) return "await it";
  if (typeof value === "bigint") return "pass a number or a string";
  if (typeof value !== "object" || value === null) return "pass null, or leave it out";
  return "toJSON" in value ? "pass what its toJSON() returns" : "copy the fields that matter into a plain object";
}
