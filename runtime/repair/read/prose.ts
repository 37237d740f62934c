// What the words around a payload say of it. They pass only on evidence that they offer or explain it; the lists of
// doubts then take back what such evidence lets through. Both know English, and little else.

import { isObject } from "../../json.ts";
import { singular, wordsOf } from "../names/words.ts";

const anyOf = (phrases: string): RegExp => new RegExp(`(?<!\\w)(?:${phrases})\\b`, "i");

/** Words that say nothing but "this is the answer". A sentence made only of these passes in any place. */
const NEUTRAL = /* @__PURE__ */ new RegExp(
  "(?<!\\p{L})(?:sure|ok|okay|certainly|absolutely|of course|great|done|thanks|here|s|is|are|it|the|my|your|you go|" +
    "final|answer|results?|output|response|json|object|data|code|setting|for the request +I got|extracted|requested|parsed|below|as requested|" +
    "as you asked|so|and|as|item|first|second|third|next|const|" +
    "bien sûr|voici|voilà|l[ae]|résultat|réponse|demandée?|" +
    "claro|aqu[ií]|está|tienes|el|o|resultado|respuesta|resposta|solicitado|" +
    "gerne|hier|ist|das|die|ergebnis|antwort|ecco|il|risultato|вот|результат|ответ)(?!\\p{L})|" +
    "好的|以下|如下|这?是|[结結]果|答案|回答|输出|数据|です|[はがの]|결과|입니다",
  "giu",
);
const OFFERS = /* @__PURE__ */ anyOf(
  "here|^(sure|certainly)|below (is|are)|as follows|let me|I('ll| will| can| would)|" +
    "I('ve| have)? (fill|extract|creat|generat|convert|pars|formatt|updat|correct|replac|prepar)ed|" +
    "(answer|result|output|response|json|data) (is|would be)(?=:)|based on(?=.*:)|(so|then|therefore)( \\w+)?(?=:)",
);
/** In the sentence that leads up to the payload, these make it something other than the speaker's answer. */
const DOUBTS = /* @__PURE__ */ anyOf(
  "no|not|\\w+n['’]t|never|cannot|unable|avoid|if|unless|once|could|might|maybe|perhaps|either|or|like|such as|" +
    "you (?!asked|requested|need|want|go|are|can)\\w+|(was|were) \\w+|sent|received|tried|input|original|old|previous\\w*|" +
    "earlier|bad|invalid|wrong|incorrect|unsafe|dangerous|malicious|suspicious|attack\\w*|forbidden|fail\\w*|" +
    "refus\\w+|declin\\w+|reject\\w*|block\\w*|deny|denied|ignor\\w+|skip|cancel\\w*|options|alternative|" +
    "(?<!\\b(in|into|to|with|using|matching|following the)\\b.*)(format|schema|template|structure)",
);
/** Near the payload, these say that it is not real or is not to be used. */
const WARNS = /* @__PURE__ */ anyOf(
  "(an|for|is|this|just) example|example(?= ?\\w*:)|sample (?!size)\\w+|placeholders?|dummy|hypothetical|fictional|fake|" +
    "made[ -]up|illustrat\\w+ (only|purposes)|(a|just|first|rough) draft|draft(?=:)|(?<=(^|[.!:,*#/\\n-] ?|please |but ))(do not|don['’]t|never)|" +
    "(I|we) (won['’]t|will not|must|refuse|decline)|(should|must)( not|n['’]t)",
);
/** After the payload, these take it back. */
const RETRACTS = /* @__PURE__ */ anyOf(
  "correct(ion|ed)|actually(?=[,:])|(?<=[.!\\n] ?|^\\W{0,9})(actually|no(?=[,.!])|but|or|edit|update|change)|wait|oops|sorry|" +
    "apolog\\w+|instead|(I|we) mean\\w*|mistake\\w*|typo|wrong|ignore|disregard|scratch|never ?mind|second thought|" +
    "cancel\\w*|should (be|have|read)|make (it|that)|(I|we)('m| am| have| did| do)? ?(can['’]t|cannot|unable|not|n['’]t)|" +
    "(this|that|above|it) (is|was|will)( not|n['’]t) (be|valid|right|correct|real|allowed|safe|final)|" +
    "not \\W?\\d+|reject\\w*|denied|declin\\w+|blocked|only (if|after|when)|unless|todo|fixme|" +
    "in (thousands|millions|cents)",
);
const EXPLAINS = /* @__PURE__ */ anyOf(
  "^\\W*(explanation|reasoning|justification|rationale|usage|stats|meta|assessment|here(['’]s| is) (why|(the|my) (reasoning|breakdown)))|^\\W*use it|" +
    "^\\W*(this|the above|the) (json|object|output|response|call|query|request|list)? ?(contains|includes|represents|returns|follows|matches|shows|uses|lists)",
);
const GIVES_REASON = /* @__PURE__ */ anyOf(
  "^\\W*note|because|since|as it|therefore|based on|which (means|makes)|I (used|chose|set|assumed)",
);
const COURTESY =
  /^\W*(let me know|that['’]s all|enjoy|(I )?hope (this|that|it) helps|(is there )?anything else|feel free|would you like)/i;
/** A name with a value after it: `amount is 50`, `to=Ana`. */
const ASSIGNMENT =
  /\b(\w+)["'`*]*(?: (?:is|was|to|now))*[\s:=*$"'`]+(-?\d+(?:\.\d+)?|true|false|(?<=(?:is|to|=) ?["']?)\p{Lu}\p{L}+)/gu;

const SENTENCE_BREAK = /(?<=[.!?])\s+|[\n。！]/;
const WORDY = /[\p{L}\p{So}?？<>]|~~/u;
/** How far back the words before a payload are read. */
export const REACH = 400;

/** The words of a payload's keys, and its values as text. */
class Subject {
  readonly words = new Set<string>();
  /** The last word of each key, which says what it is, and whether it holds text. */
  readonly heads = new Map<string, boolean>();
  readonly values = new Set<string>();

  constructor(value: unknown) {
    this.#add(value, []);
  }

  #add(value: unknown, words: string[]): void {
    if (Array.isArray(value)) for (const item of value.slice(0, 100)) this.#add(item, words);
    else if (isObject(value)) for (const key of Object.keys(value)) this.#add(value[key], wordsOf(key).map(singular));
    else {
      for (const word of words) this.words.add(word);
      this.heads.set(words.at(-1) ?? "", typeof value === "string" && Number.isNaN(Number(value)));
      this.values.add(String(value));
      for (const word of String(value).split(" ", 50)) this.values.add(word);
    }
  }

  isMentionedIn(text: string): boolean {
    const isOwn = (word: string): boolean =>
      word.length > 2 &&
      (this.words.has(singular(word.toLowerCase())) || (/^[A-Z]/.test(word) && this.values.has(word)));
    // Only in English would a doubt be noticed.
    return /\b(the|is|are|of|and|I)\b/i.test(text) && (text.match(/[\p{L}\d]+/gu) ?? []).some(isOwn);
  }

  isContradictedBy(text: string): boolean {
    return [...text.matchAll(ASSIGNMENT)].some(([, name = "", value = ""]) => {
      const holdsText = this.heads.get(singular(wordsOf(name).at(-1) ?? ""));
      const isKnown = this.values.has(value) || this.values.has(String(Number(value)));
      return holdsText === /^\p{Lu}/u.test(value) && !isKnown;
    });
  }
}

export const isNeutral = (text: string): boolean =>
  !WORDY.test(text.replace(NEUTRAL, "").replace(/[-=]>|[✅👍]/gu, ""));

export const lastSentence = (text: string): string =>
  text.split(SENTENCE_BREAK).findLast((part) => WORDY.test(part)) ?? "";

/** Whether the words before a payload offer it as the answer. */
export function offers(before: string, value: unknown, isName?: (name: string) => boolean): boolean {
  const sentence = lastSentence(before);
  if (!sentence) return true;
  if (WARNS.test(before)) return false;
  if (isNeutral(sentence) || isName?.(sentence.replace(NEUTRAL, "").replace(/[#*:]/g, ""))) return true;
  const isInsideSentence = /[^\s.:!*`：。][ \t*`]*$/.test(before);
  if (isInsideSentence || DOUBTS.test(sentence) || /[?<>❌🚫⚠]/u.test(sentence)) return false;
  // A finished sentence on the same subject is the working that led to the answer.
  const isWorking = (): boolean =>
    sentence.endsWith(".") && !RETRACTS.test(before) && new Subject(value).isMentionedIn(sentence);
  return OFFERS.test(sentence) || isWorking();
}

/** The first of the words after a payload that are not plainly an explanation or a courtesy. */
export function objection(after: string, value: unknown, strict: boolean): string | undefined {
  const says = (text: string): boolean => WORDY.test(text) || /\d/.test(text);
  if (!says(after)) return undefined;
  if (strict) return after;
  const subject = new Subject(value);
  const sentences = after.split(SENTENCE_BREAK);
  const isIdle = (text: string): boolean => (isNeutral(text) && !/\d/.test(text)) || COURTESY.test(text);
  const [restOfLine = ""] = sentences;
  if (/^[\s,`*]*\p{Ll}/u.test(restOfLine) && !isIdle(restOfLine)) return restOfLine;
  const doubted = sentences.find((it) => WARNS.test(it) || RETRACTS.test(it) || subject.isContradictedBy(it));
  if (doubted) return doubted;

  const paragraphs = after.split(/\n\s*\n/).filter((it) => !it.split(SENTENCE_BREAK).every(isIdle));
  const isExplanation = EXPLAINS.test(paragraphs[0] ?? "") || GIVES_REASON.test(after);
  return paragraphs.find((it) => !EXPLAINS.test(it) && !(isExplanation && subject.isMentionedIn(it)));
}

/** A comment that stands for something left out. */
const ELISION =
  /^\W*(\.\.\.|…|etc\b|more\b|and so on)|\b(\d+ more|rest of|omitted|truncated|(more|other|remaining) (item|entr|row|field))/i;
/** Beside a number, what may give its unit or scale, or another number. */
const MEASURES =
  /^\W*(in|en|per|x)\b|\b(in|per) \w+\W*$|[\d$€£¥]|[^\0-\u024f]|\b(thousand|million|billion|cent|dollar|euro|pound|lb|oz|[kmµ]?[gml]|cm|mile|inch|feet|[kmg]b|k|ms|second|minute|hour|day|week|month|year|usd|eur|gbp|celsius|fahrenheit)s?\b/i;
const BESIDE_NUMBER = /(?<=\d[ \t,]*)/y;

/** Whether a model's remark takes back or qualifies its answer. */
export const castsDoubt = (remark: string): boolean => WARNS.test(remark) || RETRACTS.test(remark);

/** Whether the comment from `start` to `end` may say more than the JSON does. */
export function changesMeaning(text: string, start: number, end: number, strict: boolean): boolean {
  const comment = text.slice(start, end);
  BESIDE_NUMBER.lastIndex = start;
  return (
    ELISION.test(comment) || castsDoubt(comment) || (BESIDE_NUMBER.test(text) && (strict || MEASURES.test(comment)))
  );
}
