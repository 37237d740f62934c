import { Fault } from "../fault.ts";
import { add, divide, fromRational, multiply, negate, readDecimal } from "./exact.ts";
import type { Exact } from "./fraction.ts";
import { abs, ceil } from "./numbers.ts";

/** Keeps the digits, and so the work, within what exact arithmetic allows. */
const MAX_LENGTH = 400;
/** A decimal with at most this many digits is the one that its nearest double prints as. */
const MAX_PLAIN_LENGTH = 15;

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e([+-]?\d+))?$/i;

export function toNumber(text: string | Exact): Exact | Fault {
  if (typeof text !== "string") return text;
  const match = text.length <= MAX_LENGTH ? DECIMAL.exec(text) : null;
  if (!match) return new Fault("not a decimal number, such as 12, -0.5 or 1e6");
  const nearest = Number(text);
  const exponent = match[1];
  // Adding zero turns -0 into 0.
  if (exponent === undefined && text.length <= MAX_PLAIN_LENGTH) return nearest + 0;
  const isInRange = Number.isFinite(nearest) && Math.abs(Number(exponent ?? 0)) <= MAX_LENGTH;
  return isInRange ? fromRational(readDecimal(text)) : new Fault("the number is too large or too small");
}

export function toText(value: string | boolean | Exact): string | Fault {
  const text = String(value);
  return typeof value === "object" && text.endsWith("…") ? new Fault("the decimal never ends; round it first") : text;
}

const scaled = (x: Exact | Fault, unit: number): Exact | Fault => (x instanceof Fault ? x : multiply(x, unit));

const QUANTITY = /^([+-]?[\d.]+)(?:([KMGTPE])i|([numkMGTPE])|([eE][+-]?\d+))?$/;
const DECIMAL_UNITS: Readonly<Record<string, number>> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  E: 1e18,
};
const NANOS = 1e9;

/** Kubernetes keeps nine decimal places, and rounds away from zero so that a request never becomes nothing. */
function toNanos(x: Exact): Exact | Fault {
  const nanos = multiply(x, NANOS);
  if (nanos instanceof Fault) return nanos;
  const size = abs(nanos);
  return divide(size === nanos ? ceil(size) : negate(ceil(size)), NANOS);
}

export function quantity(given: string | Exact): Exact | Fault {
  if (typeof given !== "string") return toNanos(given);
  const [, digits = "", binary, decimal = "", exponent = ""] = QUANTITY.exec(given) ?? [];
  let size = scaled(toNumber(digits + exponent), DECIMAL_UNITS[decimal] ?? 1);
  // 2 ** 60 does not print as itself, so the power is built up exactly.
  for (let power = binary ? "KMGTPE".indexOf(binary) : -1; power >= 0; power--) size = scaled(size, 1024);
  if (size instanceof Fault) return new Fault("not a Kubernetes quantity, such as 512Mi, 250m or 2");
  return Number.isInteger(size) ? size : toNanos(size);
}

const MILLISECONDS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
};
const DURATION = /^[+-]?(?:0|(?:[\d.]+(?:[nu\xb5\u03bcm]?s|[mhd]))+)$/;

const notDuration = (): Fault => new Fault("not a duration, such as 90s, 1h30m or -1.5h");

export function duration(text: string): Exact | Fault {
  if (text.length > MAX_LENGTH || !DURATION.test(text)) return notDuration();
  // Each amount is followed by its unit.
  const parts = text.replace(/^[+-]/, "").split(/([^\d.]+)/);
  let total: Exact = 0;
  for (let at = 1; at < parts.length; at += 2) {
    const length = scaled(toNumber(parts[at - 1] as string), MILLISECONDS[parts[at] as string] as number);
    const sum: Exact | Fault = length instanceof Fault ? length : add(total, length);
    if (sum instanceof Fault) return notDuration();
    total = sum;
  }
  return text[0] === "-" ? negate(total) : total;
}
