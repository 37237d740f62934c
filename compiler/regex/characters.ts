import type { AST } from "@eslint-community/regexpp";
import { memoize } from "../../runtime/values/memoize.ts";

/** Sorted, separate, inclusive ranges of characters. */
export type CharacterSet = readonly (readonly [number, number])[];

/** A part of a pattern that matches exactly one character. */
export type Atom = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

// High and low surrogates are apart, so that they do not pair up.
const BASIC_BLOCKS: CharacterSet = [
  [0, 0xdbff],
  [0xdc00, 0xffff],
];
const ALL_BLOCKS: CharacterSet = [...BASIC_BLOCKS, [0x10000, 0x10ffff]];
const CHUNK = 4096;

const blockTexts = new Map<number, string>();

function blockText(first: number, last: number): string {
  let text = blockTexts.get(first) ?? "";
  if (text) return text;
  for (let start = first; start <= last; start += CHUNK) {
    const codes = new Array<number>(Math.min(CHUNK, last + 1 - start));
    for (let index = 0; index < codes.length; index++) codes[index] = start + index;
    text += String.fromCodePoint(...codes);
  }
  blockTexts.set(first, text);
  return text;
}

/** Asks the engine about every character, so that case folding and `\p{…}` mean just what they do natively. */
function askEngine(source: string, flags: string): CharacterSet {
  const runs = new RegExp(`(?:${source}){1,${CHUNK}}`, `${flags}g`);
  const ranges: [number, number][] = [];
  for (const [first, last] of flags.includes("u") ? ALL_BLOCKS : BASIC_BLOCKS) {
    const width = first > 0xffff ? 2 : 1;
    for (const run of blockText(first, last).matchAll(runs)) {
      const start = first + run.index / width;
      const end = start + run[0].length / width - 1;
      const previous = ranges.at(-1);
      if (previous?.[1] === start - 1) previous[1] = end;
      else ranges.push([start, end]);
    }
  }
  return ranges;
}

const setsByFlags = memoize((flags) => memoize((source) => askEngine(source, flags)));

export const charactersMatching = (source: string, flags: string): CharacterSet => setsByFlags(flags)(source);

export function charactersOf(atom: Atom, flags: string): CharacterSet {
  if (atom.type !== "Character") return charactersMatching(atom.raw, flags);
  if (!flags.includes("i")) return [[atom.value, atom.value]];
  const hex = atom.value.toString(16).padStart(4, "0");
  return charactersMatching(flags.includes("u") ? `\\u{${hex}}` : `\\u${hex}`, flags);
}

export const includes = (set: CharacterSet, code: number): boolean =>
  set.some(([first, last]) => first <= code && code <= last);

/** The part of the set from `low` to `high`. */
export const between = (set: CharacterSet, low: number, high: number): CharacterSet =>
  set.flatMap(([first, last]) => (last < low || first > high ? [] : [[Math.max(first, low), Math.min(last, high)]]));
