import { mayBeMeant, UNCLEAR_BACKSLASH } from "./backslashes.ts";
import { CUT_OFF, type Cursor } from "./cursor.ts";

const UNCLEAR_END = "it is unclear where a string ends";
const BACKSLASH = 92;

export const ESCAPED: Readonly<Record<string, string>> = {
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  "\\": "\\",
  "/": "/",
  '"': '"',
  "'": "'",
};

const APOSTROPHE = /(?<=\p{L})['’]\p{L}/uy;
const INCH_MARK = /(?<=\b\d+)(?:["”](?! *["'])|"")/y;
/** A quote that starts a quotation inside the string, as in `said "no"`, `href="/home"` and `他说"好"`. */
const OPENS = /(?<=[\s=([{:：>"'“‘—-]).(?!\/[/*] )[^\s,;:}\]，]|(?<=\p{sc=Han}).\p{sc=Han}/uy;
/** What follows a string's last quote: punctuation, a comment, a fence, or the next member with its comma missing. */
const ENDS = /.(?:(?:[\s\u200b]|\\n)*(?:[,}\]，｝］]|、\s*["“]|\/[/*]|#\s|```|$)|\s+(?:["'“‘]|[\w$]+\s*:))/y;
const ENDS_TUPLE = /.\s*\)/y;
/** Inside a quotation, these could as well be the JSON around it. */
const UNCLEAR = /.\s*(?:[:}]|,\s*["'“‘]|$)/y;
/** Python's long strings. With a line break first, it is unclear whether that and the indentation are meant. */
const TRIPLE = /("""|''')(?![\r\n"',}\]])/y;

/** The closing quote for an opening one, if it is a quote. */
export const closingQuote = (opener: string): string | undefined =>
  opener === '"' || opener === "'" || opener === "`" ? opener : CURLY[opener];

const CURLY: Readonly<Record<string, string>> = { "“": "”", "”": "”", "‘": "’", "„": "“" };

/** Reads a quoted string, keeping all that is inside it. `closer` ends the container, and is absent for a key. */
export function readString(cursor: Cursor, opener: string, closer?: string): string {
  const { text } = cursor;
  const start = cursor.at + 1;
  if (opener !== '"') cursor.note("quote_style");
  const quote = opener.charCodeAt(0);
  // Most strings hold nothing that needs thought.
  for (let at = start; at < text.length && quote < BACKSLASH; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH || code < 32) break;
    if (code !== quote) continue;
    const next = text[at + 1];
    if (closer !== undefined && next !== "," && next !== closer && !(next === "\n" && text[at + 2] === '"')) break;
    cursor.at = at + 1;
    return text.slice(start, at);
  }
  const triple = text[start] === opener && cursor.take(TRIPLE);
  if (triple) cursor.note("quote_style");
  else cursor.at++;
  return readContent(cursor, triple || opener, closer);
}

/** An unescaped quote is content only where it is an apostrophe, an inch mark or one of a pair. */
function readContent(cursor: Cursor, opener: string, closer: string | undefined): string {
  const { text } = cursor;
  const [open, close] = [opener.charCodeAt(0), (closingQuote(opener) ?? opener).charCodeAt(0)];
  const quotations = new Quotations(cursor);
  let content = "";
  let from = cursor.at;
  let decoded = false;
  let kept = false;
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < 32) cursor.note("raw_whitespace");
    if (code !== BACKSLASH && code !== open && code !== close) continue;
    cursor.at = at;
    if (code === BACKSLASH) {
      const meaning = readEscape(cursor);
      if (meaning === undefined) kept = true;
      else decoded ||= !closingQuote(meaning) && text[at + 1] !== "u";
      // In "a\nb \d", either both backslashes are escapes or neither is.
      if (kept && decoded) cursor.fail(UNCLEAR_BACKSLASH);
      content += text.slice(from, at) + (meaning ?? "\\");
      from = cursor.at;
      at = from - 1;
    } else if (opener.length > 1 ? text.startsWith(opener, at) : closer === undefined || quotations.ends(closer)) {
      content += text.slice(from, at);
      if (opener === "`" && content.includes("${")) cursor.fail("a string has a part that is not filled in");
      cursor.at += opener.length;
      return content;
    }
  }
  return cursor.fail(CUT_OFF);
}

/** Follows the unescaped quotes within one string. */
class Quotations {
  readonly #cursor: Cursor;
  #isOpen = false;
  /** The string holds code such as `{"k": 1}`, whose quotes look like those around it until its brackets close. */
  #isCode = false;
  #brackets = 0;
  #countedTo: number;

  constructor(cursor: Cursor) {
    this.#cursor = cursor;
    this.#countedTo = cursor.at;
  }

  /** Whether the quote at the cursor ends the string. If not, it is taken as content or refused. */
  ends(closer: string): boolean {
    const cursor = this.#cursor;
    const inCode = this.#isCode && this.#isInBrackets();
    const next = cursor.text[cursor.at + 1];
    if (!this.#isOpen && (next === "," || next === closer)) return !inCode || cursor.fail(UNCLEAR_END);
    const opens = !this.#isOpen && (inCode || cursor.sees(OPENS));
    if (!this.#isOpen && !opens && (cursor.sees(ENDS) || (closer === ")" && cursor.sees(ENDS_TUPLE)))) return true;
    cursor.note("unescaped_quote");
    if (cursor.text[cursor.at] !== '"' && cursor.sees(APOSTROPHE)) return false;
    if (!opens && cursor.sees(UNCLEAR)) {
      this.#isCode = (this.#isOpen && this.#isInBrackets()) || cursor.fail(UNCLEAR_END);
    }
    if (!opens && !this.#isOpen && !cursor.sees(INCH_MARK)) cursor.fail(UNCLEAR_END);
    this.#isOpen = opens;
    return false;
  }

  #isInBrackets(): boolean {
    const { text, at } = this.#cursor;
    for (const character of text.slice(this.#countedTo, at)) {
      if ("([{".includes(character)) this.#brackets++;
      else if (")]}".includes(character)) this.#brackets--;
    }
    this.#countedTo = at;
    return this.#brackets > 0;
  }
}

/** Surer than `mayBeMeant`: a command of LaTeX with its argument or in a formula, or a string that is all one path. */
const IS_LATEX = /\\[a-z]+\{|(?<=(?:\$|\\[([])[^\n"]{0,80})\\[a-z]+[^\n$"]{0,80}(?:(?<! )\$(?![\w{(])|\\[)\]])/y;
const IS_PATH = /(?<=["'][A-Za-z]:(?:[\w\\.$()-]| [A-Z\d(]){0,260})(?:[\w\\.$()-]| [A-Z\d(]){1,260}["']/y;

/** Consumes an escape and gives its meaning, or consumes only the backslash when it is part of the text. */
function readEscape(cursor: Cursor): string | undefined {
  const { text, at } = cursor;
  const letter = text.charAt(at + 1);
  const isMeant = mayBeMeant(text, at);
  if (isMeant && !cursor.sees(IS_LATEX) && !cursor.sees(IS_PATH)) cursor.fail(UNCLEAR_BACKSLASH);
  const code = cursor.take(/\\u[\da-fA-F]{4}/y);
  if (code) return String.fromCharCode(Number.parseInt(code.slice(2), 16));
  if (cursor.sees(/\\(?:[xuU][\da-fA-F{]{2}|[0\n\r])/y)) cursor.fail("a string has an escape that JSON does not have");
  const meaning = isMeant ? undefined : closingQuote(letter) ? letter : ESCAPED[letter];
  if (meaning === undefined || letter === "'") cursor.note("backslash");
  cursor.at += meaning === undefined ? 1 : 2;
  return meaning;
}
