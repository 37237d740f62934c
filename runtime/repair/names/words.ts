import { MAX_NAME_LENGTH, remember } from "./remember.ts";
import { lists, NOT_TYPOS, SHORT_FORMS } from "./vocabulary.ts";

const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+|[^\s_.()-]/gu;
const SEPARATOR = /(?<=\p{L})[\s_.-]+(?=\p{L})|(?<=\p{L})[\s_-](?=\d)|(?<=\d)[\s_-](?=\p{L})/gu;

/** The lower-case words of a name in any style. Symbols such as `%` and `!` carry meaning, so they are words too. */
export const wordsOf = (name: string): string[] => (name.match(WORD) ?? []).map((word) => word.toLowerCase());

/** A name without its case and separators. Those that may be a sign or a decimal point stay: `A-`, `-1`, `1.5`. */
export const fold = /* @__PURE__ */ remember((name) =>
  name.length > MAX_NAME_LENGTH ? name : name.trim().replace(SEPARATOR, "").toLowerCase(),
);

export const singular = /* @__PURE__ */ remember((word) =>
  word.replace(/(?<=..)ies$/, "y").replace(/(?<=.[^sui])s$/, ""),
);

/** Whether a word, or its singular, is in a list. */
export const isAmong = (list: string, word: string): boolean => lists(list, word) || lists(list, singular(word));

/** Whether `short` is a known short form of `long`, or a clipping or contraction that cannot be a word of its own. */
export function abbreviates(short: string, long: string): boolean {
  if (short.length >= long.length || short[0] !== long[0]) return false;
  if (!/^[a-z]+$/.test(short)) return false;
  const forms = SHORT_FORMS.match(new RegExp(` (${short}|${singular(short)})[-:]\\w*`, "g"));
  if (forms) return forms.some((form) => long.startsWith(form.replace(/.*:|\W/g, "")));
  if (short.length < 3) return false;
  if (long.startsWith(short)) return /..([jqv]|[bcdfgpt]r)$/.test(short);
  return !/[aeiou]|[sy]$/.test(short) && long.slice(-2).includes(short.slice(-1)) && isSubsequence(short, long);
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
 * changed first or last letter, and a lost letter in a short or inflected word (`charge`, `employee`, `stated`).
 */
export function misspells(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 1 || typed[0] !== word[0] || word.length < 4) return false;
  if (!/^[a-z]+$/.test(typed + word) || isAmong(NOT_TYPOS, typed)) return false;
  let at = 1;
  while (at < word.length && typed[at] === word[at]) at++;
  const [rest, wanted] = [typed.slice(at), word.slice(at)];
  const added = rest.slice(1) === wanted;
  const lost = rest === wanted.slice(1);
  const swapped = rest === `${wanted[1]}${wanted[0]}${wanted.slice(2)}`;
  if (swapped || (added && rest[0] === word[at - 1]) || (lost && wanted[0] === word[at - 1])) return true;
  if (lost && !rest) return word.length > 7 && /(e|ion)$/.test(word);
  if (/(ed|ing|[^su]s)$/.test(typed) || !wanted) return false;
  if (lost || added) return word.length > (lost ? 5 : 7) || (lost && UNPRONOUNCEABLE.test(typed));
  return word.length > 7 && rest.length > 1 && rest.slice(1) === wanted.slice(1) && /^(ae|ea)/.test(rest[0] + wanted);
}
