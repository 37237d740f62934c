import { Fault } from "../fault.ts";
import { countCodePoints } from "./counting.ts";
import { type Exact, isInteger } from "./fraction.ts";

type Fields = Readonly<Record<string, unknown>>;

/** As in an anchor: a property that is `undefined` is absent, and so is a method that is not enumerable. */
const presentKeys = (object: Fields): string[] =>
  Object.getOwnPropertyNames(object).filter((key) =>
    typeof object[key] === "function"
      ? Object.prototype.propertyIsEnumerable.call(object, key)
      : object[key] !== undefined,
  );

export const keys = (object: Fields): string[] => presentKeys(object).sort();

export const values = (object: Fields): unknown[] => keys(object).map((key) => object[key]);

export function length(value: string | readonly unknown[] | Fields): number {
  if (typeof value === "string") return countCodePoints(value);
  return Array.isArray(value) ? value.length : presentKeys(value as Fields).length;
}

/** A whole number that is no double lies beyond either end of any list. */
const position = (x: Exact): number => (typeof x === "number" ? x : Number(x.rational.s) * Number.MAX_SAFE_INTEGER);

export function slice(
  whole: string | readonly unknown[],
  start: Exact,
  end: Exact = whole.length,
): string | unknown[] | Fault {
  if (!isInteger(start) || !isInteger(end)) return new Fault("slice needs whole numbers");
  const hasPairs = typeof whole === "string" && countCodePoints(whole) < whole.length;
  return hasPairs
    ? [...whole].slice(position(start), position(end)).join("")
    : whole.slice(position(start), position(end));
}
