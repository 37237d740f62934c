import Rational from "fraction.js";
import { Fault } from "../fault.ts";
import { roundShort } from "./decimal.ts";
import { add, compare, fromRational, negate, toRational } from "./exact.ts";
import { type Exact, isNumber } from "./fraction.ts";
import { describe } from "./kind.ts";

/** More places than any double has, on either side of the point. */
const MAX_PLACES = 400;

export const abs = (x: Exact): Exact => (typeof x === "number" ? Math.abs(x) : x.rational.s < 0 ? negate(x) : x);

export const floor = (x: Exact): Exact => (typeof x === "number" ? Math.floor(x) : fromRational(x.rational.floor()));

export const ceil = (x: Exact): Exact => negate(floor(negate(x)));

export function round(x: Exact, places: Exact = 0): Exact | Fault {
  if (typeof places !== "number" || !Number.isInteger(places) || Math.abs(places) > MAX_PLACES) {
    return new Fault(`round needs a whole number of places from -${MAX_PLACES} to ${MAX_PLACES}`);
  }
  const quick = typeof x === "number" ? roundShort(x, places) : Number.NaN;
  if (!Number.isNaN(quick)) return quick;
  const rational = toRational(x);
  const scale = new Rational(10n).pow(BigInt(places));
  // fraction.js sends ties upwards, so the sign is set aside.
  return fromRational(rational.abs().mul(scale).round().div(scale).mul(rational.s));
}

const notNumber = (name: string, item: unknown, index: number): Fault =>
  new Fault(`${name} needs numbers, but item ${index} is ${describe(item)}`);

type Candidates = Exact | readonly unknown[];

function extreme(name: string, direction: -1 | 1, first: Candidates, others: readonly Exact[]): Exact | Fault {
  const items: readonly unknown[] = Array.isArray(first) && others.length === 0 ? first : [first, ...others];
  let best: Exact | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    if (!isNumber(item)) return notNumber(name, item, index);
    if (best === undefined || compare(item, best) === direction) best = item;
  }
  return best ?? new Fault(`an empty list has no ${name}`);
}

export const min = (first: Candidates, ...others: Exact[]): Exact | Fault => extreme("min", -1, first, others);

export const max = (first: Candidates, ...others: Exact[]): Exact | Fault => extreme("max", 1, first, others);

export function sum(list: readonly unknown[]): Exact | Fault {
  let total: Exact | Fault = 0;
  for (let index = 0; index < list.length && !(total instanceof Fault); index++) {
    const item = list[index];
    total = isNumber(item) ? add(total, item) : notNumber("sum", item, index);
  }
  return total;
}
