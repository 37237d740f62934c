import type { Query } from "./smt/query.ts";

/** How many of a query's own texts and numbers give rise to others. Those of the changed rules come first. */
const MAX_SOURCES = 24;
const MAX_TEXT_LENGTH = 20_000;

export const FORMATTED = [
  "a@example.com",
  "b@example.com",
  "https://example.com",
  "mailto:a@example.com",
  "example.com",
  "2030-01-01",
  "2030-01-01T00:00:00Z",
  "2030-01-02T00:00:00Z",
  "00:00:00Z",
  "P1D",
  "192.0.2.1",
  "2001:db8::1",
  "00000000-0000-4000-8000-000000000000",
];

/** A number with the whole numbers on each side of it. */
export const around = (x: number): number[] => [x, Math.ceil(x) - 1, Math.floor(x) + 1];

export const lengthsNear = (numbers: readonly number[]): number[] =>
  [...numbers.flatMap(around), 2, 3].filter((x) => Number.isInteger(x) && x >= 0 && x <= MAX_TEXT_LENGTH);

export const textsOfLength = (numbers: readonly number[]): string[] => lengthsNear(numbers).map((x) => "a".repeat(x));

export const textsOfWords = (numbers: readonly number[]): string[] =>
  lengthsNear(numbers).map((x) => "a ".repeat(x).trim());

export const spellings = (text: string): string[] => [text.toLowerCase(), text.toUpperCase(), ` ${text}`, text.trim()];

type Tailor = (texts: readonly string[], numbers: readonly number[]) => string[];

/** From a query's own constants, texts on which a function is likely to give what the rules look for. */
export interface SampleHints {
  readonly likely?: Tailor;
  /** These go before the constants themselves, and take the place of the general samples. */
  readonly likeliest?: Tailor;
  readonly numbers?: readonly number[];
}

/** The arguments at which the solver is told the result of a function that it does not know, likeliest first. */
export function samples(
  query: Query,
  { likely, likeliest, numbers: given = [] }: SampleHints,
): { texts: string[]; numbers: number[] } {
  const { texts, numbers } = query.constants;
  // In `text.lower().contains("x")`, the argument that matters is one that passes the test.
  const specimens = query.group<() => string>("specimens").slice(0, MAX_SOURCES);
  const fewTexts = [...texts.slice(0, MAX_SOURCES), ...specimens.map((specimen) => specimen())];
  const fewNumbers = numbers.slice(0, MAX_SOURCES);
  const [first = [], own = []] = [likeliest, likely].map((tailor) => tailor?.(fewTexts, fewNumbers));
  const plain = [...["a", "b", "c"].flatMap(spellings), "", " ", ...FORMATTED, ...fewTexts.flatMap(spellings)];
  const found = query.bounds?.texts.slice(0, MAX_SOURCES) ?? [];
  const all = [...first, ...texts, ...own, ...(likeliest ? [] : plain), ...found];
  return { texts: [...new Set(all)], numbers: [...new Set([...given, 0, 1, 2, 0.5, ...fewNumbers.flatMap(around)])] };
}
