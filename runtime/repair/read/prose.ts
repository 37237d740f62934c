// What the words around a payload say of it. They pass only on evidence that they offer or explain it; the lists of
// doubts then take back what that evidence let through. Beyond a few set phrases, both know only English.

import { isObject } from "../../json.ts";
import { singular, wordsOf } from "../names/words.ts";

const anyOf = (...phrases: string[]): RegExp => new RegExp(`\\b(?=\\w)(?:${phrases.join("|")})(?!\\w)`, "i");

/** Words that say nothing but "this is the answer". A sentence made only of these passes in any place. */
const NEUTRAL = /* @__PURE__ */ new RegExp(
  "(?<!\\p{L})(?:sure|ok|okay|certainly|absolutely|of course|alright|got it|happy to help|great|done|thanks|here|s|is|are|it|the|my|you go|" +
    "final|answer|results?|output|response|json|object|data|code|setting|for the request +I got|extracted|parsed|" +
    "tool call|action input|arguments|requested|you asked|below|so|and|as|item|const|assistant|therefore|thus|hence|" +
    "bien sûr|voici|voilà|l[ae]|résultat|réponse|demandée?|" +
    "claro|aqu[ií]|está|tienes|el|o|resultado|respuesta|resposta|solicitad[oa]|espero que te sirva|" +
    "gerne?|natürlich|hier|ist|das|die|ergebnis|antwort|ecco|il|risultato|конечно|вот|результат|ответ)(?!\\p{L})|" +
    "好的|当然|提取|抽出|以下|如下|这?是|[结結]果|答案|回答|输出|数据|です|[はがの]|결과|입니다|[-=]>|[✅👍]",
  "giu",
);
/** Only in English would a doubt be noticed. */
const ENGLISH = /* @__PURE__ */ anyOf("the|is|are|of|and|I|it|this|that|to|from|for|with|at|by|you|here|answer|output");
/** Sentences that present a thing, and the words that name it. */
const PRESENTS = /* @__PURE__ */ anyOf(
  "(?:here|below)(?:['’]s| is| are) (?:the|my|your|an?|some|several|multiple|two|three|\\d+)((?: (?!I )[\\w'-]+){1,3}?)" +
    "(?: you (?:asked for|requested|need))?(?=\\W*$| (?:in|as|for|of|with|using|based|extracted) )",
  "(?:based on.* )the((?: [\\w'-]+){1,3}) (?:is|are|would be)(?=:)",
  "the((?: [\\w'-]+){1,3}) (?:is|are) as follows",
);
const PREPARED = "(?:fill|extract|creat|generat|convert|pars|formatt|updat|correct|replac|prepar|structur|complet)ed";
/** Before a noun, these say no more than that the speaker made it. */
const AS_ASKED = /* @__PURE__ */ anyOf(PREPARED, "valid|full|complete|new|required|\\w+'s?");
/** The other forms in which a speaker gives something as their own answer. A further clause could set a condition. */
const OFFERS = /* @__PURE__ */ anyOf(
  "here['’]s what I found",
  "(let me|I['’]ll|I (will|can|would))( now| only)? (use|call|send|check|look|search|get|fetch|find|create|book|set|" +
    "make|add|update|run|return|provide|generate|extract|format|rate|score|suggest|assess|evaluate|help)(?!.*,)",
  /* @__PURE__ */ "I(['’]ve| have)? ".concat(PREPARED),
  "I['’]ve put together",
  "(answer|result|output|response|json|data) (is|would be)(?=:)",
  "^the user (wants|needs|asks|is asking)(?=.*\\.\\s*$)|(?<=, )so(?=:)|^then \\w+(?=:)",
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
/** Before the payload, a negation counts where it is about what is to be done, and not about what the sources say. */
const FORBIDS = /* @__PURE__ */ anyOf(
  "(should|must)( not|n['’]t| never)",
  "(I|we)(['’]m| am)? (can['’]t|cannot|unable to|not able to) (?!provide|determine|assess|evaluate|find)\\w+",
);
/** An explanation says what is. These say what ought to be. */
const DIRECTS = /* @__PURE__ */ anyOf("(must|needs? to|ha(s|ve) to|ought to) be");
/** A verb with no subject before it: `Send it to Bob`, `Note: use 500`. */
const IMPERATIVE =
  /^\W*(?:note\W+)?(?:please )?(?!(?:in|on|at|as|by|to|of|for|from|with|without|and|so|if|since|because|while|although|given|despite|all|both|only|\w+(?:ing|ly|ed|s))\b)[a-z]+ (?:it|them|the|this|\d+ (?:for|as))\b/i;
/** A sentence about the payload as a whole, which is held to the same doubts as one that leads up to it. */
const DESCRIBES =
  /^\W*(?:this|the above|the(?= (?:json|object|output|response|call|query|list) )) (?:\w+ ){0,2}(?:contains|sets|includes|represents|returns|follows|matches|shows|uses|lists)\b/i;
/** `- **zone**: the area to heat`. */
const GLOSSES = /^\W*(\w+)[*`"]*:[* ]+(?:the|an?) /i;
/** A line that only introduces code. */
const LEADS_TO_CODE =
  /^[#* ]{0,9}(?:(?:example )?usage|(?:you can |to |here['’]s how to )?(?:use|parse|load|apply|read|send) (?:it|this)(?: like (?:so|this)| with| as follows)?)?(?: ?in (?:python|\w+script|go|java|rust|bash))?[:*]{1,3}\s+(?=Code\.$)/gim;
const EXPLAINS = /* @__PURE__ */ anyOf(
  "(?<=^\\W{0,20})(explanation|reasoning|justification|rationale|assessment|usage|stats)",
  "(?<=^\\W{0,20})here(['’]s| is) (why|(the|my) (reasoning|breakdown))",
);
const GIVES_REASON = /* @__PURE__ */ anyOf(
  "(?<=^\\W{0,20})note(?=.* (indicate|represent|reflect)s? )|because|since|as it|therefore|based on|which (\\w+ )?(means|makes|answers)|making it|according to|this (suggests|helps)|I (used|chose|set|assumed)",
);
/** The whole of a sentence that only takes leave. */
const COURTESY =
  /^\W*(?:(?:please )?let me know|if you (?:need|have) any\w*|don['’]t hesitate|that['’]s all|(?:I )?hope (?:this|that|it) helps|(?:is there )?anything else|feel free)(?:\W+(?:if|you|your|d|would|like|need|needs|want|have|any|anything|there|s|is|are|else|other|more|further|additional|help|assistance|questions?|changes?|adjustments?|modifications?|clarification|details|information|this|that|it|meets|works|requirements|for|with|or|and|to|ask|reach out|let me know|feel free|please|just|I can|off|thanks))*\W*$/i;
/** A name with a value after it: `amount is 50`, `to=Ana`. */
const ASSIGNMENT =
  /\b(\w+)["'`*]{0,4}(?: (?:is|was|to|now|would be))*[\s:=*$"'`]+(-?\d+(?:\.\d+)?|true|false|(?<=is )(?:two|three|four|five|six|ten|\w+ty)\b|(?<=(?:is|to|=) ?["']?|: ?["'])\p{Lu}\p{L}+)/gu;

const SENTENCE_BREAK = /(?<=[.!?])\s+|[\n。！]/;
const LABEL = /^\s*#|[:：][\s*]*$/;
export const WORDY = /[\p{L}\p{So}?？<>…]|~~|\.\.\./u;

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

  isKeyWord(word: string): boolean {
    return this.#words.has(singular(word.toLowerCase()));
  }

  isOwn(word: string): boolean {
    return this.isKeyWord(word) || (/^[A-Z]/.test(word) && this.#values.has(word));
  }

  isMentionedIn(text: string): boolean {
    return ENGLISH.test(text) && (text.match(/[\p{L}\d]{3,}/gu) ?? []).some((word) => this.isOwn(word));
  }

  isContradictedBy(text: string): boolean {
    return [...text.matchAll(ASSIGNMENT)].some(([, name = "", value = ""]) => {
      const holdsText = this.#holdsText.get(singular(wordsOf(name).at(-1) ?? ""));
      return holdsText === /^\p{Lu}/u.test(value) && !this.#values.has(value) && !this.#values.has(`${Number(value)}`);
    });
  }
}

const isNeutral = (text: string): boolean => !WORDY.test(text.replace(NEUTRAL, ""));

const sentencesOf = (text: string): string[] => text.split(SENTENCE_BREAK).filter((part) => WORDY.test(part));

export const lastSentence = (text: string): string => sentencesOf(text).at(-1) ?? "";

/** Whether the words before a payload offer it as the answer. */
export function offers(before: string, value: unknown, isName?: (name: string) => boolean, strict = false): boolean {
  const sentences = sentencesOf(before);
  if (sentences.length === 0) return true;
  if (WARNS.test(before) || FORBIDS.test(before)) return false;
  const isPlain = (text: string): boolean =>
    isNeutral(text) || isName?.(text.replace(NEUTRAL, "").replace(/[#*:]/g, "")) === true;
  if (strict && !sentences.every((it) => isPlain(it) || onlyPresents(it, value))) return false;
  const at = sentences.findLastIndex((it) => !isPlain(it));
  const sentence = sentences[at];
  if (sentence === undefined) return true;
  // A plain `Answer:` offers the payload, unless it stands under another label or after words that cannot be read.
  if (at < sentences.length - 1) return LABEL.test(sentence) ? isOffer(sentence, value) : ENGLISH.test(before);
  const isInsideSentence = /[^\s.:!*`][ \t*`]*$/.test(before);
  return !isInsideSentence && isOffer(sentence, value);
}

/** Whether a sentence presents the payload and says nothing else: `Here is the payment for Ana:`. */
function onlyPresents(sentence: string, value: unknown): boolean {
  if (/\bbased on\b/i.test(sentence) || !PRESENTS.test(sentence) || !isOffer(sentence, value)) return false;
  const subject = new Subject(value);
  const rest = sentence.replace(PRESENTS, "").replace(/\b(?:in|for|of|with|required|format)\b/gi, "");
  return isNeutral(rest.replace(/\w+/g, (word) => (subject.isOwn(word) ? "" : word)));
}

function isOffer(sentence: string, value: unknown): boolean {
  if (DOUBTS.test(sentence) || /[?<>\p{So}]/u.test(sentence)) return false;
  const presented = PRESENTS.exec(sentence);
  if (!presented) return OFFERS.test(sentence);
  // Any noun may name the answer, but a word before it may set it apart: `the mock payment`.
  const words =
    presented
      .slice(1)
      .join("")
      .replace(NEUTRAL, "")
      .match(/[\w'-]+/g) ?? [];
  const qualifiers = words.slice(0, -1).filter((word) => !AS_ASKED.test(word));
  if (qualifiers.length === 0) return true;
  const subject = new Subject(value);
  return qualifiers.every((word) => subject.isOwn(word));
}

/** Whether a model's remark takes back or qualifies its answer. */
export const castsDoubt = (remark: string): boolean => WARNS.test(remark) || RETRACTS.test(remark);

/** Whether a remark gives one of an object's fields another value. */
export const contradicts = (remark: string, object: unknown): boolean => new Subject(object).isContradictedBy(remark);

/** The first of the words after a payload that are not plainly an explanation or a courtesy. */
export function objection(words: string, code: string, value: unknown, strict: boolean): string | undefined {
  if (!WORDY.test(words) && !/\d/.test(words)) return undefined;
  if (strict) return words;
  const subject = new Subject(value);
  const after = code ? words.replace(LEADS_TO_CODE, "") : words;
  const sentences = after.split(SENTENCE_BREAK);
  const isIdle = (text: string): boolean => (isNeutral(text) && !/\d/.test(text)) || COURTESY.test(text);
  const [restOfLine = ""] = sentences;
  if (/^[\s,`*]*\p{Ll}/u.test(restOfLine) && !isIdle(restOfLine)) return restOfLine;
  const isDoubt = (it: string): boolean =>
    castsDoubt(it) ||
    subject.isContradictedBy(it) ||
    (DESCRIBES.test(it) && DOUBTS.test(it)) ||
    (DIRECTS.test(it) && subject.isMentionedIn(it)) ||
    (IMPERATIVE.test(it) && !isIdle(it));
  const doubted = sentences.find(isDoubt) ?? code.split("\n").find((line) => subject.isContradictedBy(line));
  if (doubted) return doubted;

  const isGloss = (line: string): boolean => subject.isKeyWord(wordsOf(GLOSSES.exec(line)?.[1] ?? "").at(-1) ?? "");
  const explains = (text: string): boolean =>
    (EXPLAINS.test(text) && (ENGLISH.test(after) || !WORDY.test(text.replace(EXPLAINS, "")))) ||
    DESCRIBES.test(text) ||
    text.trim().split("\n").every(isGloss);
  const paragraphs = after.split(/\n\s*\n/).filter((it) => !it.split(SENTENCE_BREAK).every(isIdle));
  const isExplanation = explains(paragraphs[0] ?? "") || GIVES_REASON.test(after);
  return paragraphs.find((it) => !explains(it) && !(isExplanation && subject.isMentionedIn(it)));
}
