import { MAX_NAME_LENGTH, remember } from "./remember.ts";
import { lists, RELATED, SHORT_FORMS, UNITS } from "./vocabulary.ts";
import { abbreviates, fold, isAmong, isSubsequence, misspells, singular, wordsOf } from "./words.ts";

/** These mean the same before a name as after it: `max_price`, `price_max`. */
const MOVABLE = " min max minimum maximum avg average total start end ";

/** The words of a name, without the `is` of `is_active` or the `in` of `weight_in_kg`. */
const contentWords = /* @__PURE__ */ remember((name): readonly string[] =>
  wordsOf(name.slice(0, MAX_NAME_LENGTH)).filter((word, at, words) => {
    const next = words[at + 1];
    return next === undefined || !(word === "is" || word === "of" || (word === "in" && isAmong(UNITS, next)));
  }),
);

const sameWord = (given: string, wanted: string): boolean =>
  given === wanted || abbreviates(given, wanted) || abbreviates(wanted, given) || misspells(given, wanted);

const sameWords = (given: readonly string[], wanted: readonly string[]): boolean =>
  given.length === wanted.length && given.every((word, at) => sameWord(word, wanted[at] as string));

/**
 * Whether a key says what a field's name says. Every word of each must have its match in the other, so a unit, an
 * opposite, a negation, a qualifier or a digit on either side is a veto without having to be known as one.
 */
export function meansTheSame(key: string, field: string, form = (word: string): string => word): boolean {
  const given = contentWords(key).map(form);
  const wanted = contentWords(field).map(form);
  const [first, ...rest] = given;
  // `no` is a number in `order_no`, and a negation in `no_retries`.
  if (!first || key.length > MAX_NAME_LENGTH || (first === "no") !== (wanted[0] === "no")) return false;
  const last = given.at(-1) as string;
  return (
    sameWords(given, wanted) ||
    lists(SHORT_FORMS, `${given}:${wanted.join("")}`) ||
    (lists(MOVABLE, first) && sameWords([...rest, first], wanted)) ||
    (lists(MOVABLE, last) && sameWords([last, ...given.slice(0, -1)], wanted))
  );
}

/** The one unit that may go unnamed: a bare temperature is in Celsius. */
export const isCelsiusFor = (key: string, field: string): boolean =>
  /temp(erature)?$/i.test(field) &&
  meansTheSame(
    contentWords(key)
      .join(" ")
      .replace(/( deg\w*)? c(elsius)?$/, ""),
    field,
  );

/** Whether two words share a start or an end: `dose` and `dosage`, `enabled` and `disabled`, `height` and `weight`. */
function akin(a: string, b: string): boolean {
  const [short, long] = (a.length < b.length ? [a, b] : [b, a]).map(singular) as [string, string];
  if (sameWord(short, long) || misspells(long, short)) return true;
  if (short.length < 4) return short.length === 3 && long.startsWith(short);
  return long.includes(short.slice(0, Math.max(3, short.length - 3))) || long.endsWith(short.slice(-5));
}

const groupsOf = /* @__PURE__ */ remember((word) => RELATED.filter((group) => isAmong(group, word)));

const related = (a: string, b: string): boolean => groupsOf(a).some((group) => groupsOf(b).includes(group));

const anyPair = (key: string, field: string, test: (a: string, b: string) => boolean): boolean =>
  contentWords(key).some((word) => contentWords(field).some((other) => test(word, other)));

/** Whether two names have a word in common, however it is spelt. */
export const overlaps = (key: string, field: string): boolean => anyPair(key, field, akin);

/** Whether a key might be an attempt at a field. This errs towards yes, because it only ever leads to a refusal. */
export const resembles = (key: string, field: string): boolean =>
  overlaps(key, field) || anyPair(key, field, related) || mayShorten(key, field);

/** Whether a key's letters could have been picked out of a field's name, as `temp` from `template`. */
export const mayShorten = (key: string, field: string): boolean =>
  fold(key)[0] === fold(field)[0] && isSubsequence(fold(key), fold(field));

/** Whether a key holds all the words of a field's name, as `amount_net` does for `amount`. */
export function elaborates(key: string, field: string): boolean {
  const given = contentWords(key).map(singular);
  return contentWords(field).every((wanted) => given.some((word) => sameWord(word, singular(wanted))));
}

export const hasWordAmong = (list: string, name: string): boolean =>
  contentWords(name).some((word) => isAmong(list, word));

export const endsInWordAmong = (list: string, name: string): boolean => isAmong(list, contentWords(name).at(-1) ?? "-");

export function hasOnlyWordsAmong(list: string, name: string): boolean {
  const words = contentWords(name);
  return words.length > 0 && words.every((word) => isAmong(list, word));
}
