import type Rational from "fraction.js";

/** All the places of a decimal that ends, else twenty significant digits. */
function placesToShow(numerator: bigint, denominator: bigint): number {
  const bits = denominator.toString(2).length;
  if (10n ** BigInt(bits) % denominator === 0n) return bits;
  return Math.max(1, 20 + String(denominator).length - String(numerator).length);
}

/**
 * A number that no double prints as. It wraps fraction.js, whose values look like plain objects, and which
 * a policy without arithmetic should not have to bundle.
 */
export class Fraction {
  readonly rational: Rational;

  constructor(rational: Rational) {
    this.rational = rational;
  }

  /** A decimal, ending in `…` where it is cut short. */
  toString(): string {
    const { s: sign, n: numerator, d: denominator } = this.rational;
    const places = placesToShow(numerator, denominator);
    const scaled = numerator * 10n ** BigInt(places);
    const digits = String(scaled / denominator).padStart(places + 1, "0");
    const text = `${sign < 0 ? "-" : ""}${digits.slice(0, -places)}.${digits.slice(-places)}`;
    return scaled % denominator ? `${text}…` : text.replace(/\.?0+$/, "");
  }
}

/** A double stands for the decimal that JSON prints for it. */
export type Exact = number | Fraction;

export const isNumber = (value: unknown): value is Exact =>
  typeof value === "number" ? Number.isFinite(value) : value instanceof Fraction;

export const isInteger = (value: unknown): boolean =>
  Number.isInteger(value) || (value instanceof Fraction && value.rational.d === 1n);
