import { pathText } from "../../contract/path.ts";
import { isObject, type Json, MAX_DEPTH, TOO_DEEP } from "../../json.ts";
import { put, same } from "../objects.ts";
import { type Cursor, pathOf } from "./cursor.ts";
import { INEXACT_NUMBER, keepsDigits } from "./strict.ts";
import { closingQuote, readString } from "./strings.ts";

const LEFT_OUT = "something is left out";
const NO_COMMA = "expected a comma";
const ZERO = 48;
const LAST_CAPITAL = 90;
const NUMBER =
  /[-+−]?(?:(?:0|[1-9](?:_?\d)*)(?:\.(?:_?\d)*)?|\.\d+)(?:e[-+]?\d+)?(?=[\s\u200b,}\])，｝］]|\/[/*]|\\n|$)/iy;
const LITERAL = /(?:true|false|null|True|False|Null|None|TRUE|FALSE|NULL)(?=[\s\u200b,}\])，｝］]|\/[/*]|\\n|$)/y;
const BARE_KEY = /[\p{L}\d_$][\p{L}\d_$.-]{0,200}/uy;
const BARE_WORDS = /\p{L}[\p{L}\d_-]{0,80}(?: \p{L}{1,80}){0,4}(?=[ \t]*[,}\]\r\n，｝]| +(?:\/\/|#))/uy;
/** A URL, an e-mail address, a date or a UUID: text by its form. A comma ends it only if more JSON plainly follows. */
const BARE_TOKEN =
  /(?:https?:\/\/|[\w.+-]+@\w|\d{4}-\d\d-\d\d|[\da-f]{8}-[\da-f]{4}-)[^\s,"'{}[\]]*(?=\s*[}\]\r\n]|,(?:[\s"']|\w+:))/iy;
/** Bare words that stand for a missing value, a choice, a type or a constant, and so are not text. */
const NOT_TEXT =
  /(^| )(nan|inf|infinity|undefined|nil|null|none|na|true|false|str|string|text|int|integer|float|number|bool|boolean|object|array|list|any|value|todo|tbd|unknown|missing|not|etc|more|others|and|or)\b/i;
const VARIABLE = /_|^\p{Ll}+\p{Lu}/u;
/** Python joins `'a' 'b'`, and a space beside the gap shows that one text goes on. */
const ONE_TEXT = /(?<='\s*)['"]|(?<= "\s*)['"]|['"] /y;
/** The model closed its fence, so it was not cut off. After a digit or a comma, someone else may have. */
const CLOSING_FENCE = /(?<![\d,\s])\s*```/y;

/** Reads one value at the cursor. `step` is its key or index. */
export function readValue(cursor: Cursor, step?: string | number): Json {
  const first = cursor.peek();
  const outer = cursor.scope;
  if (first === '"' || first === "'") return readString(cursor, first, outer.closer);
  const closer = first === "{" ? "}" : first === "[" ? "]" : first === "(" ? ")" : "";
  if (!closer) return readScalar(cursor, first, step);
  if (outer.depth >= MAX_DEPTH) cursor.fail(TOO_DEEP);
  cursor.scope = { outer, step, closer, depth: outer.depth + 1, path: undefined, noted: undefined };
  cursor.at++;
  const value = closer === "}" ? readObject(cursor) : readList(cursor, closer);
  cursor.scope = outer;
  return value;
}

function readObject(cursor: Cursor): Json {
  const object: Record<string, Json> = {};
  let next = cursor.peek();
  if (next === "{") return readDoubled(cursor);
  if (next === "}") next = close(cursor);
  while (next !== CLOSED) {
    const key = readKey(cursor, next);
    const value = readValue(cursor, key);
    if (object[key] !== undefined && Object.hasOwn(object, key)) {
      if (!same(object[key], value)) cursor.fail(`${pathText([key], pathOf(cursor.scope))} has two different values`);
      cursor.note("repeated_key");
    }
    put(object, key, value);
    next = nextMember(cursor, value);
  }
  return object;
}

/** `{{"a": 1}}`, as a prompt's format string shows it. */
function readDoubled(cursor: Cursor): Json {
  cursor.note("extra_bracket");
  const object = readValue(cursor);
  if (cursor.peek() !== "}") cursor.fail("expected a key");
  cursor.at++;
  return object;
}

function readKey(cursor: Cursor, first: string): string {
  const quoted = closingQuote(first);
  const key = quoted ? readString(cursor, first) : (cursor.take(BARE_KEY) ?? cursor.fail("expected a key"));
  if (!quoted) cursor.note("bare_key");
  if (cursor.peek() === ":") cursor.at++;
  else if (cursor.take(/=>|=(?![=~])/y)) cursor.note("punctuation");
  else cursor.fail("expected a colon");
  return reuse(key);
}

const recentKeys: string[] = [];

/** The same key as last time, if it is one: an engine must look a new string up before it can name a property. */
function reuse(key: string): string {
  const slot = (key.length * 7 + key.charCodeAt(0)) & 63;
  const recent = recentKeys[slot];
  if (recent === key) return recent;
  recentKeys[slot] = key;
  return key;
}

function readList(cursor: Cursor, closer: string): Json {
  const list: Json[] = [];
  if (closer === ")") cursor.note("python_literal");
  let next = cursor.peek() === closer ? close(cursor) : "";
  while (next !== CLOSED) {
    const item = readValue(cursor, list.length);
    // `[1 250]` and `[1 -2]` may each be one number, and `(5)` is how accountants write -5.
    if (typeof item === "number" && cursor.sees(/[^\S\r\n]+[-+\d]/y)) cursor.fail(NO_COMMA);
    if (list.push(item) === 1 && closer === ")" && cursor.peek() !== ",") cursor.fail(NO_COMMA);
    next = nextMember(cursor, item);
  }
  return list;
}

/** Given in place of the next member's first character. */
const CLOSED = "closed";

function close(cursor: Cursor): string {
  cursor.at++;
  return CLOSED;
}

/** Moves past the comma after a member, and gives the first character of the next; or moves past the closer. */
function nextMember(cursor: Cursor, last: Json): string {
  const { closer } = cursor.scope;
  const end = cursor.at;
  let next = cursor.peek();
  if (next === ",") {
    const hadComment = closer !== "}" && cursor.scope.noted?.includes("comment");
    cursor.at++;
    next = cursor.peek();
    if (next !== closer) return next;
    // Whatever it says, a list's only comment stands where the next item should be: `[1, 2, /* snip */]`.
    if (closer !== "}" && !hadComment && cursor.scope.noted?.includes("comment")) cursor.fail(LEFT_OUT);
    cursor.note("trailing_comma");
  } else if (next !== closer) {
    if (
      (next !== "" && next === cursor.scope.outer?.closer) ||
      (closer === "}" && next === "`" && cursor.sees(CLOSING_FENCE, end))
    ) {
      return supplyCloser(cursor, last, end);
    }
    // A bare word straight after an item may be its unit, or more of the same text.
    const goesOn = closer !== "}" && typeof last === "string" && cursor.sees(ONE_TEXT);
    if (goesOn || (closer !== "}" && cursor.sees(BARE_WORDS) && !cursor.sees(LITERAL))) cursor.fail(NO_COMMA);
    cursor.note("missing_comma");
    return next;
  }
  return close(cursor);
}

/** Closes a list or object that was left open, unless the closer could as well be missing from its last member. */
function supplyCloser(cursor: Cursor, last: Json, end: number): string {
  for (let inner: unknown = last; cursor.scope.closer === "}" && isObject(inner); inner = Object.values(inner)[0]) {
    if (Object.keys(inner).length > 1 && !cursor.hints.fixesPlaces) cursor.fail("it is unclear where a } is missing");
  }
  cursor.note("missing_closer");
  cursor.at = end;
  return CLOSED;
}

function readScalar(cursor: Cursor, first: string, step?: string | number): Json {
  const plain = readPlainNumber(cursor);
  if (plain !== undefined) return plain;
  if (cursor.sees(LITERAL)) {
    if (cursor.text.charCodeAt(cursor.at) <= LAST_CAPITAL) cursor.note("python_literal");
    cursor.at = LITERAL.lastIndex;
    return first === "n" || first === "N" ? null : first === "t" || first === "T";
  }
  if (closingQuote(first)) return readString(cursor, first, cursor.scope.closer);
  const start = cursor.at;
  const written = cursor.take(NUMBER);
  const numeral = written?.replaceAll("_", "").replace("−", "-");
  if (numeral && keepsDigits(numeral)) {
    if (numeral !== written || /^\+|^-?\.|\.$/.test(numeral)) cursor.note("number_style");
    return Number(numeral);
  }
  const text = !numeral && (cursor.take(BARE_TOKEN) ?? readWords(cursor, step));
  if (text) {
    cursor.note("bare_string");
    return text;
  }
  cursor.at = start;
  return cursor.fail(numeral ? INEXACT_NUMBER : cursor.sees(/\.\.\.|…/y) ? LEFT_OUT : "expected a JSON value");
}

/** Most numbers are short and unsigned. Both sides of the division are exact, so it rounds as `Number` would. */
function readPlainNumber(cursor: Cursor): number | undefined {
  const { text, at: start } = cursor;
  let digits = 0;
  let scale = 0;
  let at = start;
  for (; at < text.length; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit >= 0 && digit <= 9) {
      digits = digits * 10 + digit;
      scale *= 10;
    } else if (scale === 0 && at > start && text[at] === ".") scale = 1;
    else break;
  }
  const next = text[at];
  const isPadded = text[start] === "0" && at > start + 1 && text[start + 1] !== ".";
  const isWhole = next === "," || next === "}" || next === "]" || next === "\n";
  if (!isWhole || at === start || at > start + 15 || scale === 1 || isPadded) return undefined;
  cursor.at = at;
  return scale === 0 ? digits : digits / scale;
}

function readWords(cursor: Cursor, step?: string | number): string | undefined {
  const words = cursor.take(BARE_WORDS);
  if (!words || cursor.hints.isMember?.(words)) return words;
  // Outside an object, brackets around words are prose: `[[Page]]`. In `Issue #12`, the mark starts no comment.
  let inObject = false;
  for (let scope = cursor.scope; scope.outer; scope = scope.outer) inObject ||= scope.closer === "}";
  const isText = inObject && words !== step && !NOT_TEXT.test(words) && !VARIABLE.test(words);
  return isText && !cursor.sees(/ +[#/]/y) ? words : undefined;
}
