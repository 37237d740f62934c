import type { Advice } from "./catalogue.ts";

const LONGEST_COMPARED = 64;

/** The candidate that the word is most likely a slip for. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  if (typed.length > LONGEST_COMPARED) return undefined;
  let best: string | undefined;
  let fewest = Math.floor(Math.max(typed.length, 3) / 3) + 1;
  for (const candidate of candidates) {
    const meant = fold(candidate);
    if (Math.abs(meant.length - typed.length) >= fewest) continue;
    const edits = distance(typed, meant);
    if (edits < fewest && edits < typed.length) [best, fewest] = [candidate, edits];
  }
  return best;
}

/** Also offers a name that only adds to the word or drops from it, as `dose_mg` does for `dose`. */
export function didYouMean(word: string, candidates: Iterable<string>): Advice | undefined {
  const names = [...candidates];
  const extend = (long: string, short: string): boolean => short.length > 2 && fold(long).startsWith(fold(short));
  const meant = closest(word, names) ?? names.find((name) => extend(name, word) || extend(word, name));
  if (meant === undefined) return undefined;
  return {
    help: `did you mean \`${meant}\`?`,
    // The place holds the word alone, or in quotes.
    rewrite({ start, end }) {
      if (end - start === word.length + 2) return JSON.stringify(meant);
      return end - start === word.length && /^\w+$/.test(meant) ? meant : undefined;
    },
  };
}

const fold = (name: string): string => name.toLowerCase().replace(/[_\- ]/g, "");

/** Edit distance in which swapping two neighbours is one edit. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const replaced = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, replaced, swapped));
    }
  }
  return at(a.length, b.length);
}
