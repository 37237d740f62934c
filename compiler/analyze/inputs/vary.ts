import type { Json } from "../../../runtime/json.ts";
import { around, spellings, textsOfLength, textsOfWords } from "../../symbolic/samples.ts";
import { subterms } from "../../symbolic/smt/term.ts";
import type { Refusal } from "../model/refusals.ts";
import { type Input, placesOf, scalarsOf } from "./input.ts";

/** Bounds the work on one seed: the number of its variations times the number of its values. */
const MAX_WORK = 200_000;
const MAX_ITEMS = 2_000;

const OF_EACH_KIND: readonly (Json | undefined)[] = [undefined, null, true, false, 0, "", [], {}];

/** The constants in the refusals that only one of two versions has. */
export function changedConstants(before: readonly Refusal[], after: readonly Refusal[]): Json[] {
  const only = (these: readonly Refusal[], those: readonly Refusal[]): Refusal[] => {
    const keys = new Set(those.map(({ when }) => when.key));
    return these.filter(({ when }) => !keys.has(when.key));
  };
  const changed = [...only(before, after), ...only(after, before)];
  return subterms(changed.map(({ when }) => when)).flatMap(({ constant }) => constant ?? []);
}

function valuesNear(value: Json, numbers: readonly number[], texts: readonly string[]): Json[] {
  if (typeof value === "number") return [...numbers.flatMap((x) => [...around(x), x - 0.001, x + 0.001]), -value];
  if (typeof value === "string") {
    const joined = texts.flatMap((text) => [`${text}${value}`, `${value}${text}`, `${value} ${text}`]);
    return [...texts, ...texts.flatMap(spellings), ...joined, ...textsOfLength(numbers), ...textsOfWords(numbers)];
  }
  if (!Array.isArray(value)) return [];
  const lengths = numbers.flatMap(around).filter((x) => Number.isInteger(x) && x > 0 && x <= MAX_ITEMS);
  const repeated = value.length > 0 ? lengths.map((length) => Array<Json>(length).fill(value[0])) : [];
  return [...repeated, ...[...texts, ...numbers].map((item) => [...value, item])];
}

/** The seed with one value changed: to one at or beside a constant or another of its values, or to another kind. */
export function* variations(seed: Input, constants: readonly Json[]): Generator<Input> {
  const sources = [...new Set([...constants, ...scalarsOf(seed)])].slice(0, 60);
  const numbers = sources.filter((it) => typeof it === "number");
  const texts = sources.filter((it) => typeof it === "string");
  const places = placesOf(seed);
  let work = 0;
  for (const othersFor of [(value: Json) => new Set(valuesNear(value, numbers, texts)), () => OF_EACH_KIND]) {
    for (const { value, put } of places) {
      for (const other of othersFor(value)) {
        work += places.length;
        if (work > MAX_WORK) return;
        yield put(other);
      }
    }
  }
}
