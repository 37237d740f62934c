// Whether a comment inside the JSON can be left out.

import { wordsOf } from "../names/words.ts";
import { castsDoubt, WORDY } from "./prose.ts";

/** A comment that stands for something left out. */
const ELISION =
  /^\W*(\.\.\.|…|etc\b|more\b|and so on)|\b(\d+ more|rest of|omitted|truncated|(more|other|remaining) (item|entr|row|field))/i;
/** What may give a number's unit or scale, or another number. */
const MEASURES =
  /^\W*(in|en|per|x\d*)\b|\b(in|per) \w+\W*$|\b\d|[$€£¥]|[^\0-\u024f]|\b(hundred|thousand|[mb]illion|cent|dollar|euro|pound|lb|oz|[kmc]?[gml]|mile|inch|feet|[kmg]b|k|second|minute|hour|day|week|month|year|celsius|fahrenheit)s?\b/i;
const CURRENCY = /\b[A-Z]{3}\b/;
const AFTER_NUMBER = /(?<=(?:(\w+)["']?: ?|[\s:,[])["']?-?[\d._]+["']?[ \t,]*)/y;
const BEFORE_NUMBER = /(?<=[\n{:] *)(?:(?:\/\/|#)(?! *"\w+":).*\s*\S+: *|\/\*[^*]*\*\/ *)"?-?\d/y;

/** No unit or scale is a participle, or a word for a comment, a type or approval. */
const NO_UNIT =
  /^(?:[ -@]|\b(?:[a-z]{3,}ed|comment|note|optional|required|default|integer|number|percent|as|the|an?|it's|fine|ok)\b)*$/i;

/** Where a number comes from or what it is for: `from the invoice`, `measured at noon`. */
const CIRCUMSTANCE = /^\W*(?:\w+ed |the +)?(?:(?:from|for|by|on|of) (?:the|an?|your|this)(?: [\w']+)?|at) \w+\W*$/i;

/** Any other noun beside a number may be its unit, in any language. */
const isRemark = (text: string): boolean => NO_UNIT.test(text) || CIRCUMSTANCE.test(text);

const measures = (text: string): boolean => MEASURES.test(text) || CURRENCY.test(text);

/** Whether the comment at a position may say more than the JSON does. With `strict`, any that says something may. */
export function changesMeaning(comment: string, text: string, at: number, strict: boolean): boolean {
  if (ELISION.test(comment) || castsDoubt(comment)) return true;
  if (strict) return WORDY.test(comment) || /\d/.test(comment) || measures(comment);
  if (isRemark(comment) && !measures(comment)) return false;
  AFTER_NUMBER.lastIndex = BEFORE_NUMBER.lastIndex = at;
  const match = AFTER_NUMBER.exec(text) ?? BEFORE_NUMBER.exec(text);
  if (!match) return false;
  // What the key gives too is no news: `days: 3 // in days`.
  const named = wordsOf(match[1] ?? "");
  const news = comment.replace(/\b(?:in )?(\w+)/g, (all, word) => (named.includes(word.toLowerCase()) ? "" : all));
  return measures(news) || !(isRemark(news) || isRemark(comment));
}
