import { Fault } from "../../fault.ts";
import { hasTooManyParts, MAX_DEPTH, TOO_DEEP, TOO_MANY_PARTS } from "../../json.ts";

export const INEXACT_NUMBER = "a number is too large or too precise to be held exactly";
export const REPEATED_KEY = "an object repeats a key";

const QUOTE = 34;
const SPACE = 32;
/** A double holds any numeral of 15 digits, unless its exponent is extreme. Written out, the search can skip ahead. */
const LONG_NUMERAL = /* @__PURE__ */ new RegExp(/* @__PURE__ */ "[\\d.]".repeat(16));
const LONG_EXPONENT = /[eE][-+\d]\d\d/;
const mayLoseDigits = (text: string): boolean => LONG_NUMERAL.test(text) || LONG_EXPONENT.test(text);
const LONG_NUMERALS = /(?<![\d.])(?:[\d.]{16,}(?:e[-+]?\d+)?|[\d.]+e[-+]?\d{3,})/gi;

const significantDigits = (numeral: string): string =>
  /[1-9](\d*[1-9])?/.exec(numeral.replace(/e.*|\./gi, ""))?.[0] ?? "";

/** True when reading a numeral as a double keeps every digit that was written. */
export function keepsDigits(numeral: string): boolean {
  if (numeral.length < 5 || !mayLoseDigits(numeral)) return true;
  const value = Number(numeral);
  const digits = significantDigits(numeral);
  if (!Number.isFinite(value)) return false;
  // C and Python print a double to 17 digits, where JavaScript prints the fewest that tell it from the next.
  if (digits !== significantDigits(String(value)) && digits !== significantDigits(value.toPrecision(17))) return false;
  return /[.e]/i.test(numeral) || BigInt(numeral) === BigInt(value);
}

/**
 * `JSON.parse`, but a `Fault` where that would silently lose something. A repeated key shows as fewer keys in the
 * value than in the text, which is far cheaper to find out than parsing twice. The outer `freeLevels` do not
 * count towards the depth limit.
 */
export function parseStrict(text: string, freeLevels = 0): unknown {
  if (hasTooManyParts(text)) return new Fault(TOO_MANY_PARTS);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return new Fault("the text is not valid JSON");
  }
  const keys = countKeys([value], -1 - freeLevels);
  if (keys === Infinity) return new Fault(TOO_DEEP);
  if (mayLoseDigits(text) && !keepsAllDigits(text)) return new Fault(INEXACT_NUMBER);
  const hasAllKeys = keys === mostKeysIn(text) || keys === outsideStrings(text).split(":").length - 1;
  return hasAllKeys ? value : new Fault(REPEATED_KEY);
}

/** Clearing the strings away is slow, so it waits until some numeral is at fault. */
function keepsAllDigits(json: string): boolean {
  const keeps = (text: string): boolean => (text.match(LONG_NUMERALS) ?? []).every(keepsDigits);
  return keeps(json) || keeps(outsideStrings(json));
}

const outsideStrings = (text: string): string => text.replace(/\\./g, "").replace(/"[^"]*"/g, "");

/** Infinite past the depth limit. */
function countKeys(container: object, depth: number): number {
  if (depth >= MAX_DEPTH) return Infinity;
  let keys = 0;
  if (Array.isArray(container)) {
    for (let index = 0; index < container.length; index++) keys += keysWithin(container[index], depth);
  } else {
    for (const key in container) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: engines drop this form of the test inside for-in
      if (Object.prototype.hasOwnProperty.call(container, key)) keys += 1 + keysWithin(container[key as never], depth);
    }
  }
  return keys;
}

const keysWithin = (value: unknown, depth: number): number =>
  typeof value === "object" && value !== null ? countKeys(value, depth + 1) : 0;

/** An upper bound: the colon after a key follows a quote or a space, and few colons inside strings do. */
function mostKeysIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at > 0; at = text.indexOf(":", at + 1)) {
    const before = text.charCodeAt(at - 1);
    if (before === QUOTE || before <= SPACE) count++;
  }
  return count;
}
