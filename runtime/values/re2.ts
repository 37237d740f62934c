import type { RE2JS } from "re2js";
import re2js from "./re2js.lazy.ts";

export interface Matcher {
  test(text: string): boolean;
}

/** A pattern in RE2's syntax, and how to rewrite a text so that RE2 sees in it what JavaScript would. */
export interface Translation {
  readonly source: string;
  /** Without the `u` flag, each half of a surrogate pair is a character. */
  readonly codeUnits?: true;
  /** With the `m` flag, `^` and `$` know four line breaks; RE2 knows one. */
  readonly lineBreaks?: true;
  /** With the `i` and `u` flags, `\b` takes the long s and the Kelvin sign for letters. */
  readonly foldedWords?: true;
}

/** Where `codeUnits` moves the surrogates, which puts them just above U+FFFF. */
export const SURROGATE_SHIFT = 0x2800;

/** What `lineBreaks` turns a line break into: a code for it, with RE2's own line break on either side. */
export const wrapLineBreak = (character: string): string => `\n${character === "\n" ? "\r\r" : character}\n`;

function rewrite(original: string, translation: Translation): string {
  let text = original;
  if (translation.codeUnits) {
    text = text.replace(/[\ud800-\udfff]/g, (unit) => String.fromCodePoint(unit.charCodeAt(0) + SURROGATE_SHIFT));
  }
  if (translation.lineBreaks) text = text.replace(/[\n\r\u2028\u2029]/g, wrapLineBreak);
  if (translation.foldedWords) text = text.replaceAll("\u017f", "s").replaceAll("\u212a", "k");
  return text;
}

/** Matches in linear time. `native` is the same pattern: faster, but safe only on texts below `nativeLimit`. */
export function linearPattern(translation: Translation, native: RegExp, nativeLimit: number): Matcher {
  let compiled: RE2JS | undefined;
  return {
    test(text: string): boolean {
      if (text.length < nativeLimit) return native.test(text);
      compiled ??= re2js().RE2JS.compile(translation.source);
      return compiled.test(rewrite(text, translation));
    },
  };
}
