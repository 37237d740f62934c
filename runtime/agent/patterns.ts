import { globMatches } from "../values/glob.ts";

/** In a tool's name, `?` is only a character. */
const disarm = (text: string): string => text.replaceAll("?", "\0");

/** Whether a tool's name fits a pattern, in which `*` stands for any text. */
export const fits = (name: string, pattern: string): boolean =>
  pattern.includes("*") ? globMatches(disarm(pattern), disarm(name)) : name === pattern;

/** No pattern at all stands for every tool. */
export const fitsAny = (name: string, patterns: readonly string[]): boolean =>
  patterns.length === 0 || patterns.includes(name) || patterns.some((pattern) => fits(name, pattern));
