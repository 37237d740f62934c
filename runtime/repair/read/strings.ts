import type { Cursor } from "./cursor.ts";

/** By opening quote: a run of characters that need no attention. */
const PLAIN: Readonly<Record<string, RegExp>> = {
  '"': /[^"\\\n\r\t]*/y,
  "'": /[^'\\\n\r\t]*/y,
  "“": /[^“”\\\n\r\t]*/y,
  "”": /[^“”\\\n\r\t]*/y,
  "‘": /[^‘’\\\n\r\t]*/y,
};

const ESCAPED: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", "\\": "\\" };

const APOSTROPHE = /(?<=\p{L})['’]\p{L}/uy;
const INCH_MARK = /(?<=\d)["”](?! *["'])|(?<=\d)""/y;
/** A quote that starts a quotation inside the string, as in `said "no"` and `href="/home"`. */
const OPENS = /(?<=[\s=([{:>"'“‘—-]).(?!\/[/*] )[^\s,;:}\]]/y;
/** What follows a string's last quote: punctuation, a comment, or the next member with its comma missing. */
const ENDS = /.(?:\s*(?:[,}\]]|\/[/*]|#\s|$)|\s+(?:["'“‘]|[\w$]+\s*:))/y;
const ENDS_TUPLE = /.\s*\)/y;
/** Inside a quotation, these could as well be the JSON around it. */
const UNCLEAR = /.\s*(?:[:}]|,\s*["'“‘]|$)/y;

export const isQuote = (character: string): boolean => PLAIN[character] !== undefined;

/**
 * Reads a quoted string, keeping all that is inside it. `closer` ends the container, and is absent for a key. An
 * unescaped quote is content only where it is an apostrophe, an inch mark or one of a pair.
 */
export function readString(cursor: Cursor, closer?: string): string {
  const { text } = cursor;
  const opener = text.charAt(cursor.at++);
  const plain = PLAIN[opener] as RegExp;
  if (opener !== '"') cursor.note("quote_style");
  let content = "";
  let inQuotation = false;
  let decoded = false;
  let stray = false;
  for (;;) {
    content += cursor.take(plain);
    const character = text.charAt(cursor.at);
    if (character === "") cursor.fail("");
    if (character === "\\") {
      const meaning = readEscape(cursor);
      if (meaning === undefined) stray = true;
      else decoded ||= !isQuote(meaning);
      // In "C:\new\dir", either both backslashes are escapes or neither is.
      if (stray && decoded) cursor.fail("a string has a backslash that is not escaped");
      content += meaning ?? "\\";
      continue;
    }
    if (character < " ") {
      cursor.note("raw_whitespace");
    } else if (closer === undefined || (!inQuotation && endsString(cursor, closer))) {
      cursor.at++;
      return content;
    } else {
      inQuotation = readInnerQuote(cursor, inQuotation);
    }
    content += character;
    cursor.at++;
  }
}

function endsString(cursor: Cursor, closer: string): boolean {
  const next = cursor.text.charAt(cursor.at + 1);
  return (
    next === "," ||
    next === closer ||
    (!cursor.sees(OPENS) && (cursor.sees(ENDS) || (closer === ")" && cursor.sees(ENDS_TUPLE))))
  );
}

/** Accepts a quote as content, and says whether a quotation is open after it. */
function readInnerQuote(cursor: Cursor, inQuotation: boolean): boolean {
  cursor.note("unescaped_quote");
  if (cursor.sees(APOSTROPHE)) return inQuotation;
  const opens = !inQuotation && cursor.sees(OPENS);
  if (!opens && (cursor.sees(UNCLEAR) || !(inQuotation || cursor.sees(INCH_MARK)))) {
    cursor.at++;
    cursor.fail("it is unclear where a string ends");
  }
  return opens;
}

/** Consumes an escape and gives its meaning, or consumes only the backslash when it has none. */
function readEscape(cursor: Cursor): string | undefined {
  const letter = cursor.text.charAt(++cursor.at);
  const code = cursor.take(/u[\da-fA-F]{4}/y);
  if (code) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
  if (cursor.sees(/[xuU][\da-fA-F{]{2}|[0\n\r]/y)) cursor.fail("a string has an escape that JSON does not have");
  const meaning = letter === "/" || isQuote(letter) ? letter : ESCAPED[letter];
  if (meaning === undefined || letter === "'") cursor.note("backslash");
  if (meaning !== undefined) cursor.at++;
  return meaning;
}
