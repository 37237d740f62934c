import { pathText } from "../../contract/path.ts";
import { type Json, MAX_DEPTH, TOO_DEEP } from "../../json.ts";
import { put, same } from "../objects.ts";
import type { Cursor } from "./cursor.ts";
import { isUnsafe, UNSAFE_NUMBER } from "./numbers.ts";
import { isQuote, readString } from "./strings.ts";

const LEFT_OUT = "something is left out";
const NUMBER = /[-+]?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?(?=[\s,}\])]|\/[/*]|$)/iy;
const LITERAL = /(?:true|false|null|True|False|None|TRUE|FALSE|NULL)(?=\s|[,}\])]|\/[/*]|$)/y;
const BARE_KEY = /[\p{L}\d_$][\p{L}\d_$.-]{0,200}/uy;
const BARE_WORDS = /\p{L}[\p{L}\d_-]{0,80}(?: \p{L}{1,80}){0,4}(?=[ \t]*[,}\]\r\n]| +(?:\/\/|#))/uy;
/** Bare words that stand for a missing value, a choice, a type or a constant, and so are not text. */
const NOT_TEXT =
  /(^| )(nan|inf|infinity|undefined|nil|null|none|na|true|false|str|string|text|int|integer|float|number|bool|boolean|object|array|list|any|value|todo|tbd|unknown|missing|not|etc|more|others|and|or)\b/i;
const VARIABLE = /_|^\p{Ll}+\p{Lu}/u;

/** Reads one value at the cursor. `closer` ends the list or object that holds it. */
export function readValue(cursor: Cursor, closer = "", key?: string | number, depth = 0): Json {
  const first = cursor.peek();
  if (isQuote(first)) return readString(cursor, closer);
  if (first !== "{" && first !== "[" && first !== "(") return readBare(cursor);
  if (depth >= MAX_DEPTH) cursor.fail(TOO_DEEP);

  const outer = cursor.scope;
  let path: string | undefined;
  cursor.scope = {
    path: () => (path ??= key === undefined ? "" : pathText([key], outer.path())),
    isList: first !== "{",
    inObject: first === "{" || outer.inObject,
    noted: [],
  };
  cursor.at++;
  const value = first === "{" ? readObject(cursor, depth + 1) : readList(cursor, first === "[" ? "]" : ")", depth + 1);
  cursor.at++;
  cursor.scope = outer;
  return value;
}

function readObject(cursor: Cursor, depth: number): Json {
  const object: Record<string, Json> = {};
  for (let more = cursor.peek() !== "}"; more; more = hasMore(cursor, "}")) {
    const key = readKey(cursor);
    const value = readValue(cursor, "}", key, depth);
    if (Object.hasOwn(object, key)) {
      if (!same(object[key], value)) cursor.fail(`${pathText([key], cursor.scope.path())} has two different values`);
      cursor.note("repeated_key");
    }
    put(object, key, value);
  }
  return object;
}

function readKey(cursor: Cursor): string {
  const quoted = isQuote(cursor.peek());
  const key = quoted ? readString(cursor) : (cursor.take(BARE_KEY) ?? cursor.fail("expected a key"));
  if (!quoted) cursor.note("bare_key");
  if (cursor.peek() !== ":") cursor.fail("expected a colon");
  cursor.at++;
  return key;
}

function readList(cursor: Cursor, closer: string, depth: number): Json {
  const list: Json[] = [];
  for (let more = cursor.peek() !== closer; more; more = hasMore(cursor, closer)) {
    const item = readValue(cursor, closer, list.length, depth);
    // `[1 250]` and `[1 -2]` may each be one number, and `(5)` is how accountants write -5.
    if (typeof item === "number" && cursor.sees(/[ \u00a0]+[-+\d]/y)) cursor.fail("expected a comma");
    if (list.push(item) === 1 && closer === ")" && cursor.peek() !== ",") cursor.fail("expected a comma");
  }
  if (closer === ")") cursor.note("python_literal");
  return list;
}

/** Moves past the comma after a member, and says whether another member follows. */
function hasMore(cursor: Cursor, closer: string): boolean {
  const next = cursor.peek();
  if (next === closer) return false;
  if (next !== ",") {
    // A bare word straight after a value may be its unit, or more of the same text.
    if (closer !== "}" && cursor.sees(BARE_WORDS) && !cursor.sees(LITERAL)) cursor.fail("expected a comma");
    cursor.note("missing_comma");
    return true;
  }
  cursor.at++;
  const hadComment = cursor.scope.noted.includes("comment");
  if (cursor.peek() !== closer) return true;
  // Whatever it says, a list's only comment stands where the next item should be: `[1, 2, /* snip */]`.
  if (closer !== "}" && !hadComment && cursor.scope.noted.includes("comment")) cursor.fail(LEFT_OUT);
  cursor.note("trailing_comma");
  return false;
}

function readBare(cursor: Cursor): Json {
  const numeral = cursor.take(NUMBER);
  if (numeral) {
    if (isUnsafe(numeral)) cursor.fail(UNSAFE_NUMBER);
    if (/^(\+|-?\.)/.test(numeral)) cursor.note("number_style");
    return Number(numeral);
  }
  const literal = cursor.take(LITERAL);
  if (literal) {
    if (literal < "a") cursor.note("python_literal");
    return /^n/i.test(literal) ? null : /^t/i.test(literal);
  }
  const start = cursor.at;
  // Outside an object, brackets around words are prose: `[[Page]]`.
  const words = cursor.scope.inObject && cursor.take(BARE_WORDS);
  if (words && (!(NOT_TEXT.test(words) || VARIABLE.test(words)) || cursor.isMember?.(words))) {
    cursor.note("bare_string");
    return words;
  }
  cursor.at = start;
  return cursor.fail(cursor.sees(/\.\.\.|…/y) ? LEFT_OUT : "expected a JSON value");
}
