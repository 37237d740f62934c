import { own } from "../../json.ts";
import { memoize } from "../../values/memoize.ts";
import { ENVELOPES, INITIALS, lists, UNIT_FORMS } from "./vocabulary.ts";
import { abbreviates, fold, isAmong, isSubsequence, MAX_NAME_LENGTH, misspells, singular, wordsOf } from "./words.ts";

/** These mean the same before a name as after it: `max_price`, `price_max`. */
const MOVABLE = " min max minimum maximum avg average total start end ";

/** The words of a name, without the `is` of `is_active` or the `in` of `weight_in_kg`, and with a unit written out. */
const contentWords = /* @__PURE__ */ memoize((name): readonly string[] =>
  wordsOf(name.slice(0, MAX_NAME_LENGTH))
    .join(" ")
    .replace(/\b(is|of) | in(?= ([kmc][glms]|seconds|minutes|hours|days|cents)$)/g, "")
    .split(" ")
    .flatMap((word, at) => String(own(INITIALS, word) ?? ((at > 0 && own(UNIT_FORMS, word)) || word)).split(" ")),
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
      .replace(/( deg\w*)? celsius$/, ""),
    field,
  );

/** Whether two words share a start or an end: `dose` and `dosage`, `enabled` and `disabled`, `height` and `weight`. */
function akin(a: string, b: string): boolean {
  const [short, long] = (a.length < b.length ? [a, b] : [b, a]).map(singular) as [string, string];
  if (sameWord(short, long) || misspells(long, short)) return true;
  if (short.length < 4) return short.length === 3 && long.startsWith(short);
  return long.includes(short.slice(0, Math.max(3, short.length - 3))) || long.endsWith(short.slice(-5));
}

/** Whether two names have a word in common, however it is spelt. It errs towards yes, which only leads to a refusal. */
export const overlaps = (key: string, field: string): boolean =>
  contentWords(key).some((word) => contentWords(field).some((other) => akin(word, other)));

/** Whether a key's letters could have been picked out of a field's name, as `temp` from `template`. */
export const mayShorten = (key: string, field: string): boolean =>
  fold(key)[0] === fold(field)[0] && isSubsequence(fold(key), fold(field));

export const hasOnlyWordsAmong = (list: string, name: string): boolean =>
  contentWords(name).every((word) => isAmong(list, word));

/** Whether two names are of one thing, apart from number and words such as `data`: `orders` and `OrderResponse`. */
export function namesTheSame(given: string, name: string): boolean {
  const subject = (it: string): string =>
    contentWords(it)
      .filter((word) => !isAmong(`${ENVELOPES}request schema contract `, word))
      .join(" ");
  return meansTheSame(subject(given), subject(name), singular);
}
