import Rational from "fraction.js";
import { Fault } from "../fault.ts";
import { addShort, divideShort, multiplyShort, remainderShort } from "./decimal.ts";
import { type Exact, Fraction } from "./fraction.ts";

/** The most binary digits in a numerator or denominator: about 1,200 decimal ones. */
const MAX_BITS = 4096n;

const bitLength = (value: bigint): number => value.toString(2).length;

/** Goes through the printed decimal: the double's binary value is not what the author wrote. */
export const toRational = (x: Exact): Rational => (typeof x === "number" ? readDecimal(String(x)) : x.rational);

export function readDecimal(text: string): Rational {
  const [mantissa = "", exponent = "0"] = text.toLowerCase().split("e");
  const [whole = "", decimals = ""] = mantissa.split(".");
  const digits = BigInt(whole + decimals);
  const shift = Number(exponent) - decimals.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  return shift < 0 ? new Rational(digits, scale) : new Rational(digits * scale);
}

/** The double that prints as the rational, if there is one. */
export function fromRational(rational: Rational): Exact {
  const places = bitLength(rational.d);
  const scale = 10n ** BigInt(places);
  if (scale % rational.d === 0n) {
    const nearest = Number(`${rational.s * rational.n * (scale / rational.d)}e-${places}`);
    if (Number.isFinite(nearest) && toRational(nearest).equals(rational)) return nearest;
  }
  return new Fraction(rational);
}

function calculate(
  a: Exact,
  b: Exact,
  shortcut: (a: number, b: number) => number,
  operation: "add" | "mul" | "div" | "mod",
): Exact | Fault {
  const quick = typeof a === "number" && typeof b === "number" ? shortcut(a, b) : Number.NaN;
  if (!Number.isNaN(quick)) return quick;
  const result = toRational(a)[operation](toRational(b));
  if ((result.n | result.d) >> MAX_BITS) return new Fault("the exact result has more than 1,200 digits");
  return fromRational(result);
}

export const negate = (x: Exact): Exact => (typeof x === "number" ? 0 - x : new Fraction(x.rational.neg()));

export const add = (a: Exact, b: Exact): Exact | Fault => calculate(a, b, addShort, "add");

export const subtract = (a: Exact, b: Exact): Exact | Fault => add(a, negate(b));

export const multiply = (a: Exact, b: Exact): Exact | Fault => calculate(a, b, multiplyShort, "mul");

export const divide = (a: Exact, b: Exact): Exact | Fault =>
  b === 0 ? new Fault("division by zero") : calculate(a, b, divideShort, "div");

/** The result takes the dividend's sign. */
export const remainder = (a: Exact, b: Exact): Exact | Fault =>
  b === 0 ? new Fault("division by zero") : calculate(a, b, remainderShort, "mod");

export function compare(a: Exact, b: Exact): -1 | 0 | 1 {
  if (typeof a === "number" && typeof b === "number") return a < b ? -1 : a > b ? 1 : 0;
  return toRational(a).compare(toRational(b)) as -1 | 0 | 1;
}

/** A double within a relative 2^-51. Outside the range of doubles it overflows or underflows as they do. */
export function approximate(x: Exact): number {
  if (typeof x === "number") return x;
  const { s: sign, n: numerator, d: denominator } = x.rational;
  const places = Math.max(0, 20 + String(denominator).length - String(numerator).length);
  return Number(`${(sign * numerator * 10n ** BigInt(places)) / denominator}e-${places}`);
}
