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
  const name = kindOf(value) ?? (typeof value === "object" ? builtinName(value) : typeof value);
  return `${/^[aeio]/i.test(name) ? "an" : "a"} ${name}`;
}

const builtinName = (value: object): string =>
  /^\[object (\w{1,40})\]$/.exec(Object.prototype.toString.call(value))?.[1] ?? "host object";
