import { differsInUnit, fold, misspells } from "../names/words.ts";
import { keepsDigits } from "../read/strict.ts";
import type { Site, Strategy } from "../site.ts";

/** No leading zeros, separators or units; and not `1.000`, which is a thousand in much of the world. */
const NUMERAL = /^(?![-+]?[1-9]\d{0,2}\.000$)[-+]?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;
const MIN_MISSPELT_LENGTH = 8;

function convert(value: unknown, kind: string, site: Site): unknown {
  if (kind === "string") {
    return Number.isSafeInteger(value) && !site.job.wasRespelt(value as number) ? String(value) : undefined;
  }
  if (typeof value !== "string") return undefined;
  if (kind === "number") return NUMERAL.test(value.trim()) && keepsDigits(value.trim()) ? Number(value) : undefined;
  const text = value.trim().toLowerCase();
  if (kind === "null") return text === "null" ? null : undefined;
  return /^bool/.test(kind) && /^(true|false)$/.test(text) ? text === "true" : undefined;
}

/** Changes a scalar's type where nothing is lost: `"5"` to `5`, `"true"` to `true`, `5` to `"5"`. */
export const coerce: Strategy = (value, site) => {
  const { shape } = site;
  const converted = convert(value, shape.kind === "literal" ? typeof shape.value : shape.kind, site);
  return shape.kind === "literal" && converted !== shape.value
    ? value
    : site.replace("coercion", 0.95, value, converted);
};

const AGAIN = /^re[-_ ]/i;

/** Respells a string as an enum's member. The union around it refuses when two members fit. */
export const respell: Strategy = (value, site) => {
  const { shape } = site;
  if (shape.kind !== "literal" || typeof shape.value !== "string" || typeof value !== "string") return value;
  if (value === shape.value || differsInUnit(value, shape.value)) return value;
  // To re-sign is not to resign.
  if (AGAIN.test(value) && !AGAIN.test(shape.value)) return value;
  const [given, wanted] = [fold(value), fold(shape.value)];
  if (given === wanted) return site.replace("enum_spelling", 0.95, value, shape.value);
  // Values are any word in the language, so only swapped or doubled letters in a long one count as a slip.
  const isSlip =
    Math.min(given.length, wanted.length) >= MIN_MISSPELT_LENGTH &&
    misspells(given, wanted) &&
    (undouble(given) === undouble(wanted) || sorted(given) === sorted(wanted));
  return isSlip ? site.replace("enum_spelling", 0.8, value, shape.value) : value;
};

const undouble = (word: string): string => word.replace(/(.)\1/g, "$1");
const sorted = (word: string): string => String([...word].sort());
