import { lists, NOT_TYPOS, SHORT_FORMS } from "./vocabulary.ts";

/** The lower-case words of a name in any style. Symbols such as `%` and `!` carry meaning, so they are words too. */
export const wordsOf = (name: string): string[] =>
  (name.match(/\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+|[^\s_.()-]/gu) ?? []).map((word) =>
    word.toLowerCase(),
  );

/** A name without its case and separators. Those that may be a sign or a decimal point stay: `A-`, `-1`, `1.5`. */
export const fold = (name: string): string =>
  name
    .trim()
    .replace(/(?<=\p{L})[\s_.-]+(?=\p{L})|(?<=\p{L})[\s_-](?=\d)|(?<=\d)[\s_-](?=\p{L})/gu, "")
    .toLowerCase();

export const singular = (word: string): string => word.replace(/(?<=..)ies$/, "y").replace(/(?<=.[^sui])s$/, "");

/** Whether a word, or its singular, is in a list. */
export const isAmong = (list: string, word: string): boolean => lists(list, word) || lists(list, singular(word));

/** Whether `short` is a known short form of `long`, or a clipping or contraction that cannot be a word of its own. */
export function abbreviates(short: string, long: string): boolean {
  if (short.length >= long.length || short[0] !== long[0]) return false;
  const meanings = SHORT_FORMS.split(` ${singular(short)}:`).slice(1);
  if (meanings.length > 0) return meanings.some((rest) => long.startsWith(rest.slice(0, rest.indexOf(" "))));
  if (!/^[a-z]{3,}$/.test(short)) return false;
  if (long.startsWith(short)) return /..([jqv]|[bcdfgpt]r)$/.test(short);
  return !/[aeiou]|.[sy]$/.test(short) && short.at(-1) === long.at(-1) && isSubsequence(short, long);
}

function isSubsequence(short: string, long: string): boolean {
  let matched = 0;
  for (const letter of long) if (letter === short[matched]) matched++;
  return matched === short.length;
}

/**
 * Whether `typed` is `word` with one slip. A changed first or last letter or a changed consonant too often makes another
 * word (`height`, `employee`, `charge`), as does a lost letter in a short one, so none of those counts.
 */
export function misspells(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 1 || word.length < 4 || isAmong(NOT_TYPOS, typed)) return false;
  if (!/^[a-z]+$/.test(typed + word)) return false;
  let at = 0;
  while (at < word.length && typed[at] === word[at]) at++;
  if (at === 0) return false;
  const [rest, wanted] = [typed.slice(at), word.slice(at)];
  if (rest.slice(1) === wanted) return rest[0] === typed[at - 1] || (word.length > 7 && wanted.length > 1);
  if (rest === wanted.slice(1)) return word.length > 5 && (rest.length > 0 || wanted === word[at - 1]);
  if (rest === `${wanted[1]}${wanted[0]}${wanted.slice(2)}`) return true;
  return (
    word.length > 7 && rest.length > 2 && rest.slice(1) === wanted.slice(1) && /^[aeiou]{2}/.test(rest[0] + wanted)
  );
}
