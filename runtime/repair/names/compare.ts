import { lists, RELATED, UNITS } from "./vocabulary.ts";
import { abbreviates, isAmong, misspells, singular, wordsOf } from "./words.ts";

/** These mean the same before a name as after it: `max_price`, `price_max`. */
const MOVABLE = " min max minimum maximum avg average total start end ";

/** A longer key is data rather than a name, and comparing all of it would only cost time. */
const MAX_NAME_LENGTH = 80;

/** The words of a name, without the `is` of `is_active` or the `in` of `weight_in_kg`. */
const contentWords = (name: string): string[] =>
  wordsOf(name.slice(0, MAX_NAME_LENGTH)).filter((word, at, words) => {
    const next = words[at + 1];
    return next === undefined || !(word === "is" || word === "of" || (word === "in" && isAmong(UNITS, next)));
  });

const sameWord = (given: string, wanted: string): boolean =>
  given === wanted || abbreviates(given, wanted) || abbreviates(wanted, given) || misspells(given, wanted);

const sameWords = (given: readonly string[], wanted: readonly string[]): boolean =>
  given.length === wanted.length && given.every((word, at) => sameWord(word, wanted[at] as string));

/**
 * Whether a key says what a field's name says. Every word of each must have its match in the other, so a unit, an
 * opposite, a negation, a qualifier or a digit on either side is a veto without having to be known as one.
 */
export function meansTheSame(key: string, field: string, plurals: boolean): boolean {
  if (key.length > MAX_NAME_LENGTH) return false;
  const [given, wanted] = [key, field].map((name) =>
    plurals ? contentWords(name).map(singular) : contentWords(name),
  ) as [string[], string[]];
  if (given.length === 0) return false;
  // `no` is a number in `order_no`, and a negation in `no_retries`.
  if ((given[0] === "no") !== (wanted[0] === "no")) return false;
  if (sameWords(given, wanted)) return true;
  const [first = "", ...rest] = given;
  const last = given.at(-1) as string;
  if (rest.length === 0) return abbreviates(first, wanted.join(""));
  if (lists(MOVABLE, first) && sameWords([...rest, first], wanted)) return true;
  return lists(MOVABLE, last) && sameWords([last, ...given.slice(0, -1)], wanted);
}

/** The one unit that may go unnamed: a bare temperature is in Celsius. */
export const isCelsiusFor = (key: string, field: string): boolean =>
  /^temp(erature)?$/i.test(field) && /^temp(erature)? (in )?(deg(rees)? )?c(elsius)?$/.test(wordsOf(key).join(" "));

function akin(a: string, b: string): boolean {
  const [short, long] = (a.length < b.length ? [a, b] : [b, a]).map(singular) as [string, string];
  if (sameWord(short, long) || misspells(long, short)) return true;
  if (short.length > 2 && long.startsWith(short)) return true;
  // A shared start or end: `enabled` and `disabled`, `dose` and `dosage`, `height` and `weight`.
  return (
    short.length > 3 &&
    (long.includes(short.slice(0, Math.max(3, short.length - 3))) ||
      (long.endsWith(short.slice(-4)) && !/(ion|ing|ent|ity|nce|ed)$/.test(short)))
  );
}

const related = (a: string, b: string): boolean => RELATED.some((group) => isAmong(group, a) && isAmong(group, b));

const anyPair = (key: string, field: string, test: (a: string, b: string) => boolean): boolean =>
  contentWords(key).some((word) => contentWords(field).some((other) => test(word, other)));

/** Whether two names have a word in common, however it is spelt. */
export const overlaps = (key: string, field: string): boolean => anyPair(key, field, akin);

/** Whether a key might be an attempt at a field. This errs towards yes, because it only ever leads to a refusal. */
export const resembles = (key: string, field: string): boolean =>
  overlaps(key, field) ||
  anyPair(key, field, related) ||
  key.toLowerCase() ===
    wordsOf(field)
      .map((word) => word[0])
      .join("");

/** Whether a key holds all the words of a field's name, as `amount_net` does for `amount`. */
export function elaborates(key: string, field: string): boolean {
  const given = contentWords(key).map(singular);
  return contentWords(field).every((wanted) => given.some((word) => sameWord(word, singular(wanted))));
}

export const hasWordAmong = (list: string, name: string): boolean =>
  contentWords(name).some((word) => isAmong(list, word));

export function hasOnlyWordsAmong(list: string, name: string): boolean {
  const words = contentWords(name);
  return words.length > 0 && words.every((word) => isAmong(list, word));
}
