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

function simpler(value: Json): (Json | undefined)[] {
  if (typeof value === "number") return [undefined, ...[0, 1, 2].map((places) => Number(value.toFixed(places)))];
  if (typeof value === "string" && value.length > MAX_TEXT) return [undefined, "a"];
  // `x in y` holds of an object's keys too, but a list is what its author had in mind.
  if (isObject(value)) return [undefined, Object.keys(value)];
  return Array.isArray(value) && value.length > 1 ? [undefined, [], value.slice(0, 1)] : [undefined];
}

/** Drops and simplifies parts of an input for as long as it `keeps` showing the same thing. */
export function shrink(start: Input, keeps: (input: Input) => boolean): Input {
  let input = withPlainTexts(start, keeps);
  let places = placesOf(input);
  for (let [position, work] = [0, 0]; position < places.length && work < MAX_WORK; work += places.length) {
    const { value, put } = places[position] as (typeof places)[number];
    // A proposal or a state reads best as an object, even if any value would do.
    const isRoot = position === 0 || value === input.state;
    const changes = isRoot
      ? typeof value === "object" && value
        ? []
        : [{}]
      : simpler(value).filter((other) => other !== value);
    const change = changes.findIndex((other) => keeps(put(other)));
    if (change >= 0) {
      input = put(changes[change]);
      places = placesOf(input);
    }
    if (change < 0 || changes[change] !== undefined) position++;
  }
  return input;
}
