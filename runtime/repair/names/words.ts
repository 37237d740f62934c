import { own } from "../../json.ts";
import { memoize } from "../../values/memoize.ts";
import { lists, NOT_TYPOS, SHORT_FORMS } from "./vocabulary.ts";

/** A longer key is data rather than a name, and comparing all of it would only cost time. */
export const MAX_NAME_LENGTH = 80;

const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+|[^\s_.()-]/gu;
const SEPARATOR = /(?<=\p{L})[\s_.-]+(?=\p{L})|(?<=\p{L})[\s_-](?=\d)|(?<=\d)[\s_-](?=\p{L})/gu;

/** Units in which case is meaning: a megabit is not a megabyte, nor a milliwatt a megawatt. */
const CASED_UNIT = /(?<![a-zA-Z])(?:[KMGT]b(?:ps)?|[KMGT]Bps|m(?:W|Wh|V|Hz|Pa|J|M|S))(?![a-zA-Z])/;

/** The lower-case words of a name in any style. Symbols such as `%` and `!` carry meaning, so they are words too. */
export const wordsOf = (name: string): string[] => (name.match(WORD) ?? []).map((word) => word.toLowerCase());

/** A name without its case and separators. Those that may be a sign or a decimal point stay: `A-`, `-1`, `1.5`. */
export const fold = /* @__PURE__ */ memoize((name) =>
  name.length > MAX_NAME_LENGTH ? name : name.trim().replace(SEPARATOR, "").toLowerCase(),
);

/** Whether two spellings of one name would be different units. All in lower case, it could be either. */
export const differsInUnit = (given: string, wanted: string): boolean =>
  given !== given.toLowerCase() && CASED_UNIT.exec(given)?.[0] !== CASED_UNIT.exec(wanted)?.[0];

export const singular = /* @__PURE__ */ memoize((word) =>
  word.replace(/(?<=..)ies$/, "y").replace(/(?<=.[^sui])s$/, ""),
);

/** Whether a word, or its singular, is in a list. */
export const isAmong = (list: string, word: string): boolean => lists(list, word) || lists(list, singular(word));

/** Whether `short` is a known short form of `long`, which may itself be shortened: `cfg` for `config`. */
export function abbreviates(short: string, long: string): boolean {
  const meaning = own(SHORT_FORMS, short) ?? own(SHORT_FORMS, singular(short));
  return typeof meaning === "string" && (meaning === singular(long) || (long.length > 5 && meaning.startsWith(long)));
}

export function isSubsequence(short: string, long: string): boolean {
  let matched = 0;
  for (const letter of long) if (letter === short[matched]) matched++;
  return matched === short.length;
}

/** Such as `prce` and `totl`. */
const UNPRONOUNCEABLE = /^[^aeiouys][^aeiouy]{2}|[^aeiouylrw][lr]$/;

/**
 * Whether `typed` is `word` with one slip. Slips that often make another word do not count: a changed consonant, a
 * changed first or last letter, a moved plural (`cast`, `cats`), and a lost letter in a short or inflected word
 * (`charge`, `employee`, `stated`), above all the second (`round`) or an `l` or `r` (`beach`).
 */
export function misspells(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 1 || typed[0] !== word[0] || word.length < 4) return false;
  if (typed.length < 4 || !/^[a-z]+$/.test(typed + word) || isAmong(NOT_TYPOS, typed)) return false;
  let at = 1;
  while (at < word.length && typed[at] === word[at]) at++;
  const [rest, wanted] = [typed.slice(at), word.slice(at)];
  const isLong = word.length > 7;
  const added = rest.slice(1) === wanted;
  const lost = rest === wanted.slice(1);
  if (rest === `${wanted[1]}${wanted[0]}${wanted.slice(2)}`) return !/^(s[pt]|[pt]s)$/.test(rest);
  if ((added && rest[0] === word[at - 1]) || (lost && wanted[0] === word[at - 1])) return true;
  if (lost && !rest) return isLong && /(e|ion)$/.test(word);
  if (/[^su]s$/.test(typed)) return /[^su]s$/.test(word) && misspells(typed.slice(0, -1), word.slice(0, -1));
  if (/(ed|ing)$/.test(typed) || !wanted) return false;
  if (lost) return isLong || (at > 1 && word.length > (/^[lr]/.test(wanted) ? 6 : 5)) || UNPRONOUNCEABLE.test(typed);
  if (added) return isLong;
  if (rest.length < 2 || rest.slice(1) !== wanted.slice(1)) return false;
  // Unstressed vowels sound alike: `catagory`, `auther`.
  if (!/[aeiou]/.test(word.slice(0, at))) return false;
  return (isLong && /^[aei]{2}/.test(rest[0] + wanted)) || (word.length > 5 && /^(eror|orer)$/.test(rest + wanted));
}
