import { isObject, type Json } from "../../../runtime/json.ts";
import { type Input, placesOf, scalarsOf } from "./input.ts";

/** Bounds the work on a large input: the number of tries times the number of its values. */
const MAX_WORK = 50_000;

const MAX_TEXT = 40;

/** The solver spells a text that hardly matters as `!0!`, or with control characters. */
const isOdd = (text: string): boolean => /^!.*!$|[^ -~]/.test(text);

function rename(value: Json, from: string, to: string): Json {
  if (typeof value !== "object" || value === null) return value === from ? to : value;
  if (Array.isArray(value)) return value.map((item) => rename(item, from, to));
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [key === from ? to : key, rename(it, from, to)]));
}

function withPlainTexts(start: Input, keeps: (input: Input) => boolean): Input {
  const keys = placesOf(start).flatMap(({ value }) => (typeof value === "object" && value ? Object.keys(value) : []));
  const texts = new Set([...scalarsOf(start).filter((it) => typeof it === "string"), ...keys]);
  const spare = [..."abcdefghijklmnopqrstuvwxyz"].filter((letter) => !texts.has(letter));
  let input = start;
  for (const odd of [...texts].filter((text) => text === "" || isOdd(text)).slice(0, spare.length)) {
    const { proposal, state } = input;
    const better = [spare.shift() as string, odd.replace(/[^ -~]/g, "a"), odd.replace(/[^ -~]/g, " ")]
      .map((to) => ({ proposal: rename(proposal, odd, to), state: state && rename(state, odd, to) }))
      .find(keeps);
    input = better ?? input;
  }
  return input;
}

/** Numbers that are easier to read, or nearer to zero. */
function simplerNumbers(x: number): number[] {
  const steps = Array.from({ length: 53 }, (_, power) => Math.trunc(x / 2 ** power)).filter((step) => step !== 0);
  const whole = Number.isSafeInteger(x) ? steps.map((step) => x - step) : [0, 1, Math.ceil(x), Math.floor(x)];
  const rounded = Number.isInteger(x) ? [] : [1, 2, 3].map((places) => Number(x.toFixed(places)));
  return [...whole, ...rounded, ...(x < 0 ? [-x] : [])];
}

function simplerTexts(text: string): string[] {
  const halves = [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
  return text.length > 1 ? ["a", "b", ...(text.length > MAX_TEXT ? halves : [])] : [];
}

function simpler(value: Json, familiar: ReadonlySet<Json>): (Json | undefined)[] {
  if (familiar.has(value)) return [undefined];
  if (typeof value === "number") return [undefined, ...simplerNumbers(value)];
  if (typeof value === "string") return [undefined, ...simplerTexts(value)];
  // `x in y` holds of an object's keys too, but a list is what its author had in mind.
  if (isObject(value)) return [undefined, Object.keys(value)];
  return Array.isArray(value) && value.length > 1 ? [undefined, [], value.slice(0, 1)] : [undefined];
}

/** Drops and simplifies parts of an input for as long as it `keeps` showing the same thing. `familiar` values stay. */
export function shrink(start: Input, keeps: (input: Input) => boolean, familiar: ReadonlySet<Json>): Input {
  // Dropping one part can make an earlier one needless.
  return withPlainTexts(simplify(simplify(start, keeps, familiar), keeps, familiar), keeps);
}

function simplify(start: Input, keeps: (input: Input) => boolean, familiar: ReadonlySet<Json>): Input {
  let input = start;
  let places = placesOf(input);
  for (let [position, work] = [0, 0]; position < places.length && work < MAX_WORK; work += places.length) {
    const { value, put } = places[position] as (typeof places)[number];
    // A proposal or a state reads best as an object, even if any value would do.
    const isRoot = position === 0 || value === input.state;
    const asRoot = [...(position > 0 ? [undefined] : []), ...(typeof value === "object" && value ? [] : [{}])];
    const changes = isRoot ? asRoot : simpler(value, familiar).filter((other) => other !== value);
    const change = changes.findIndex((other) => keeps(put(other)));
    if (change >= 0) {
      input = put(changes[change]);
      places = placesOf(input);
    }
    if (change < 0 || typeof changes[change] === "object") position++;
  }
  return input;
}
