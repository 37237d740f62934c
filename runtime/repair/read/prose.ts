// What the words around a payload say of it. They pass only on evidence that they offer or explain it; the lists of
// doubts then take back what that evidence let through. Beyond a few set phrases, both know only English.

import { isObject } from "../../json.ts";
import { singular, wordsOf } from "../names/words.ts";

const anyOf = (...phrases: string[]): RegExp => new RegExp(`\\b(?=\\w)(?:${phrases.join("|")})(?!\\w)`, "i");

/** Words that say nothing but "this is the answer". A sentence made only of these passes in any place. */
const NEUTRAL = /* @__PURE__ */ new RegExp(
  "(?<!\\p{L})(?:sure|ok|okay|certainly|absolutely|of course|alright|got it|happy to help|great|done|thanks|here|s|is|are|it|the|my|you go|" +
    "final|answer|results?|output|response|json|object|data|code|setting|for the request +I got|extracted|parsed|" +
    "tool call|action input|arguments|requested|you asked|below|so|and|as|item|const|" +
    "bien sûr|voici|voilà|l[ae]|résultat|réponse|demandée?|" +
    "claro|aqu[ií]|está|tienes|el|o|resultado|respuesta|resposta|solicitado|" +
    "gerne|hier|ist|das|die|ergebnis|antwort|ecco|il|risultato|вот|результат|ответ)(?!\\p{L})|" +
    "好的|以下|如下|这?是|[结結]果|答案|回答|输出|数据|です|[はがの]|결과|입니다|[-=]>|[✅👍]",
  "giu",
);
/** The forms of sentence in which a speaker gives something as their own answer. */
const OFFERS = /* @__PURE__ */ anyOf(
  "(here|below)(['’]s| is| are) (the|my|your|an?|some|several|multiple|two|three|\\d+)( (?!I )[\\w'-]+){1,3}" +
    "(?=\\W*$| (in|as|for|of|with|using|based|extracted|you (asked|requested|need)) ?)",
  "here['’]s what I found",
  "(let me|I['’]ll|I (will|can|would))( now| only)? (use|call|send|check|look|search|get|fetch|find|create|book|set|" +
    "make|add|update|run|return|provide|generate|extract|format|rate|score|suggest|assess|evaluate|help)",
  "I(['’]ve| have)? (fill|extract|creat|generat|convert|pars|formatt|updat|correct|replac|prepar)ed|I['’]ve put together",
  "(answer|result|output|response|json|data) (is|would be)(?=:)|based on.* (is|are|be)(?=:)|as follows",
  "^the user (wants|needs|asks|is asking)|^(therefore|thus|hence)|(so|then)( \\w+)?(?=:)",
);
/** In the sentence that leads up to the payload, these make it something other than the speaker's answer. */
const DOUBTS = /* @__PURE__ */ anyOf(
  "no|not|\\w+n['’]t|never|cannot|avoid|if|whether|unless|once|could|might|maybe|or|like|such as|samples?",
  "you (?!asked|requested|need|want|can)\\w+|your (request|message)(?=\\W*$)|(was|were) \\w+|received|input|original",
  "old|previous\\w*|earlier|last|bad|invalid|wrong|incorrect|unsafe|dangerous|malicious|suspicious|attack\\w*",
  "forbidden|fail\\w*|error|refus\\w+|declin\\w+|reject\\w*|block\\w*|denied|ignor\\w+|cancel\\w*|options|alternative",
  "(?<!\\b(in|into|to|with|using|matching)\\b.*)(format|schema|template|structure)",
);
/** Near the payload, these say that it is not real or is not to be used. */
const WARNS = /* @__PURE__ */ anyOf(
  "examples?|sample (data|values|output)|placeholders?|dummy|hypothetical|fictional|fake|made[ -]up|guess\\w*",
  "illustrat\\w+ (only|purposes)|(a|first|rough) draft|draft(?=:)|replace (with|this|me)",
  "(?<=(^|[.!:,*#/\\n-] ?|please |but ))(do not|don['’]t|never)(?! hesitate)|(I|we) (won['’]t|will not|must|refuse|decline)",
);
/** After the payload, these take it back. */
const RETRACTS = /* @__PURE__ */ anyOf(
  "correct(ion|ed)|actually(?=[,:])|(?<=[.!\\n] ?|^\\W{0,9})(actually|but|or|edit|update|change)|wait|oops|sorry",
  "apolog\\w+|instead|(I|we) mean\\w*|mistake\\w*|typo|wrong|ignore|disregard|scratch|second thought|todo",
  "should (be|have|read)|make (it|that)|only (if|after|when)|unless|pending|cancel\\w*|reject\\w*|denied|declin\\w+",
  "blocked|stopped|withheld|on hold|(is|are) in (?!the|an?|its)\\w+(?=\\W*$|,)|in (thousands|millions|cents)",
  // A negation passes only where it is plainly about what the sources say.
  "(no|not|never|cannot|unable|\\w+n['’]t)(?! (\\w+ ){0,3}(only|provid|mention|contain|give|state|specif|address|" +
    "answer|includ|say|list|relat|relevan|inform|enough|avail|explicit|direct|clear|found|eviden|detail|" +
    "determin|reflect|present|exact|faithful|errors|hesitate|extra))",
  "(I|we)(['’]m| am)? (can['’]t|cannot|unable)",
);
const EXPLAINS = /* @__PURE__ */ anyOf(
  "(?<=^\\W{0,20})(explanation|reasoning|justification|rationale|assessment|usage|stats)",
  "(?<=^\\W{0,20})here(['’]s| is) (why|(the|my) (reasoning|breakdown))|(?<=^\\W{0,20})(you can |to )?(use|parse|load) (it|this)",
  "(?<=^\\W{0,20})(this|the above|the) (json |object |output |response |call |query |list )?" +
    "(contains|sets|includes|represents|returns|follows|matches|shows|uses|lists)",
);
const GIVES_REASON = /* @__PURE__ */ anyOf(
  "(?<=^\\W{0,20})note|because|since|as it|therefore|based on|which (\\w+ )?(means|makes|answers)|making it|this (suggests|helps)|I (used|chose|set|assumed)",
);
const COURTESY =
  /^\W*((please )?let me know(?! if I)|if you (need|have) any|don['’]t hesitate|that['’]s all|(I )?hope (this|that|it) helps|(is there )?anything else|feel free)/i;
/** A name with a value after it: `amount is 50`, `to=Ana`. */
const ASSIGNMENT =
  /\b(\w+)["'`*]*(?: (?:is|was|to|now))*[\s:=*$"'`]+(-?\d+(?:\.\d+)?|true|false|(?<=is )(?:two|three|four|five|six|ten|\w+ty)\b|(?<=(?:is|to|=) ?["']?)\p{Lu}\p{L}+)/gu;

const SENTENCE_BREAK = /(?<=[.!?])\s+|[\n。！]/;
const WORDY = /[\p{L}\p{So}?？<>…]|~~|\.\.\./u;

/** The words of a payload's keys, and its values as text. */
class Subject {
  readonly #words = new Set<string>();
  /** By the last word of a key, which says what it is: whether it holds text. */
  readonly #holdsText = new Map<string | undefined, boolean>();
  readonly #values = new Set<string>();

  constructor(value: unknown) {
    this.#add(value, []);
  }

  #add(value: unknown, words: string[]): void {
    if (Array.isArray(value)) for (const item of value.slice(0, 100)) this.#add(item, words);
    else if (isObject(value)) for (const key of Object.keys(value)) this.#add(value[key], wordsOf(key).map(singular));
    else {
      for (const word of words) this.#words.add(word);
      this.#holdsText.set(words.at(-1), typeof value === "string" && Number.isNaN(Number(value)));
      for (const word of String(value).split(" ", 50)) this.#values.add(word);
    }
  }

  isMentionedIn(text: string): boolean {
    const isOwn = (word: string): boolean =>
      this.#words.has(singular(word.toLowerCase())) || (/^[A-Z]/.test(word) && this.#values.has(word));
    // Only in English would a doubt be noticed.
    return /\b(the|is|are|of|and|I)\b/i.test(text) && (text.match(/[\p{L}\d]{3,}/gu) ?? []).some(isOwn);
  }

  isContradictedBy(text: string): boolean {
    return [...text.matchAll(ASSIGNMENT)].some(([, name = "", value = ""]) => {
      const holdsText = this.#holdsText.get(singular(wordsOf(name).at(-1) ?? ""));
      return holdsText === /^\p{Lu}/u.test(value) && !this.#values.has(value) && !this.#values.has(`${Number(value)}`);
    });
  }
}

const isNeutral = (text: string): boolean => !WORDY.test(text.replace(NEUTRAL, ""));

export const lastSentence = (text: string): string =>
  text.split(SENTENCE_BREAK).findLast((part) => WORDY.test(part)) ?? "";

/** Whether the words before a payload offer it as the answer. */
export function offers(before: string, isName?: (name: string) => boolean): boolean {
  const sentence = lastSentence(before);
  if (!sentence) return true;
  if (WARNS.test(before)) return false;
  if (isNeutral(sentence) || isName?.(sentence.replace(NEUTRAL, "").replace(/[#*:]/g, ""))) return true;
  const isInsideSentence = /[^\s.:!*`][ \t*`]*$/.test(before);
  return !isInsideSentence && OFFERS.test(sentence) && !DOUBTS.test(sentence) && !/[?<>\p{So}]/u.test(sentence);
}

/** Whether a model's remark takes back or qualifies its answer. */
export const castsDoubt = (remark: string): boolean => WARNS.test(remark) || RETRACTS.test(remark);

/** The first of the words after a payload that are not plainly an explanation or a courtesy. */
export function objection(after: string, value: unknown, strict: boolean): string | undefined {
  if (!WORDY.test(after) && !/\d/.test(after)) return undefined;
  if (strict) return after;
  const subject = new Subject(value);
  const sentences = after.split(SENTENCE_BREAK);
  const isIdle = (text: string): boolean => (isNeutral(text) && !/\d/.test(text)) || COURTESY.test(text);
  const [restOfLine = ""] = sentences;
  if (/^[\s,`*]*\p{Ll}/u.test(restOfLine) && !isIdle(restOfLine)) return restOfLine;
  const doubted = sentences.find((it) => castsDoubt(it) || subject.isContradictedBy(it));
  if (doubted) return doubted;

  const paragraphs = after.split(/\n\s*\n/).filter((it) => !it.split(SENTENCE_BREAK).every(isIdle));
  const isExplanation = EXPLAINS.test(paragraphs[0] ?? "") || GIVES_REASON.test(after);
  return paragraphs.find((it) => !EXPLAINS.test(it) && !(isExplanation && subject.isMentionedIn(it)));
}

/** A comment that stands for something left out. */
const ELISION =
  /^\W*(\.\.\.|…|etc\b|more\b|and so on)|\b(\d+ more|rest of|omitted|truncated|(more|other|remaining) (item|entr|row|field))/i;
/** What may give a number's unit or scale, or another number. */
const MEASURES =
  /^\W*(in|en|per|x\d*)\b|\b(in|per) \w+\W*$|\b\d|[$€£¥]|[^\0-\u024f]|\b(thousand|[mb]illion|cent|dollar|euro|pound|lb|oz|[kmc]?[gml]|mile|inch|feet|[kmg]b|k|second|minute|hour|day|week|month|year|celsius|fahrenheit)s?\b/i;
const CURRENCY = /\b[A-Z]{3}\b/;
const AFTER_NUMBER = /(?<=(?:(\w+)["']?: ?|[\s:,[])["']?-?[\d._]+["']?[ \t,]*)/y;
const BEFORE_NUMBER = /(?<=[\n{:] *)(?:(?:\/\/|#)(?! *"\w+":).*\s*\S+: *|\/\*[^*]*\*\/ *)"?-?\d/y;

/** Whether the comment at a position may say more than the JSON does. With `strict`, any on a number may. */
export function changesMeaning(comment: string, text: string, at: number, strict: boolean): boolean {
  if (ELISION.test(comment) || castsDoubt(comment)) return true;
  const measures = (words: string): boolean => strict || MEASURES.test(words) || CURRENCY.test(words);
  if (!measures(comment)) return false;
  AFTER_NUMBER.lastIndex = BEFORE_NUMBER.lastIndex = at;
  const match = AFTER_NUMBER.exec(text) ?? BEFORE_NUMBER.exec(text);
  // A unit that the key gives too is no news: `days: 3 // in days`.
  const named = wordsOf(match?.[1] ?? "");
  return (
    match !== null && measures(comment.replace(/\b(?:in )?(\w+)/g, (all, word) => (named.includes(word) ? "" : all)))
  );
}
