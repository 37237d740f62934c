import { Fault } from "../../fault.ts";
import { isObject, type Json } from "../../json.ts";
import { isPartOf, keysWithin, same } from "../objects.ts";
import { hasMeantBackslash } from "./backslashes.ts";
import { Cursor, type Hints } from "./cursor.ts";
import { readLaidOut } from "./layout.ts";
import { readValue } from "./parse.ts";
import { lastSentence, objection, offers } from "./prose.ts";
import { type Found, type Payload, type Reply, scan } from "./scan.ts";
import { parseStrict } from "./strict.ts";

const NO_JSON = "the text holds no JSON";
const SEVERAL = "the text holds several different JSON values; send exactly one";

/** How far back the words before a payload are read. */
const REACH = 400;
const BETWEEN_ITEMS = /^(?:[\s\d,.:)*#-]|and|next|item|second|third)*$/i;
const NUMBERED = /^[\s#*]*(\p{L}+) \d+[\s:.*]*$/u;
const NAMES_FORMAT = /\b(format|schema|template):\s*$/i;
const EMPHASIS = /^(\*\*|`)(.+)\1$/;
const SHORT_TEXT = 2000;
/** A line without its comma, a trailing comma, or a comment. */
const DAMAGED_LINE = /\n(?:(?<=[^\s,:[{]\r?\n) *"|(?<=,\r?\n) *[}\]])| \/\/ /;
/** JSON whose every quote is escaped, as if it were inside a string. */
const ESCAPED_WHOLE = /^(?:\s*```\w*\s)?(?:[\s{[]|\\n)+\\"/;
const SCALAR = /^\s*(?:```\w*\s+|(?:final )?answer: +)?((?:"|['“‘](?=.*\w)).*["'”’]|[-+.\w]*\w)\s*(?:```\s*)?$/is;
/** A value that only says what belongs in its place: `"string"`, `"int (0-5)"`, `"<city>"`, `"..."`. */
const PLACEHOLDER = /^(<[^<>]*>|\.\.\.|…|(str|string|int|integer|number|float|bool|boolean)( ?\(.*\))?)$/i;

/** The one answer in model output. With `strict`, words may only present it, and none may follow it. */
export function readAnswer(text: string, hints: Hints = {}, strict = false): Payload | Fault {
  const laidOut = readLaidOut(hints.layout, text, 0);
  if (laidOut !== undefined && hints.layout?.lastIndex === text.length) return { value: laidOut, repairs: [] };
  const valid = mayBeValid(text) ? parseStrict(text) : undefined;
  if (valid !== undefined && !(valid instanceof Fault) && !hasMeantBackslash(text))
    return { value: valid, repairs: [] };
  if (text.includes("\\") && ESCAPED_WHOLE.test(text)) return readEscaped(text, hints, strict);
  // A string may have JSON inside it, so this comes before the search for brackets.
  const whole = text[0] === "{" ? undefined : readScalar(text, hints);
  const cursor = new Cursor(text, hints, strict);
  const reply = whole ?? scan(cursor);
  if (!("found" in reply)) return reply;
  if (reply.found.length > 0) return choose(reply, cursor);
  const word = reply.prose.trim().replace(EMPHASIS, "$2");
  if (hints.isMember?.(word)) return framed({ value: word, repairs: [] }, "bare_string");
  return readScalar(word, hints) ?? new Fault(NO_JSON);
}

/** A failed `JSON.parse` costs more than reading a short text, so damage that shows at a glance skips it. */
function mayBeValid(text: string): boolean {
  if (!/^\s*(?:\{\s*["}]|[["\d-]|true|false|null)/.test(text)) return false;
  if (text.length > SHORT_TEXT) return true;
  const opensQuotation = /\w "/.test(text);
  return !opensQuotation && text[text.length - 2] !== "," && !(text.includes("\n") && DAMAGED_LINE.test(text));
}

function readEscaped(text: string, hints: Hints, strict: boolean): Payload | Fault {
  const unescaped = parseStrict(`"${text.replace(/\r?\n/g, "\\n")}"`);
  if (typeof unescaped !== "string")
    return new Fault("only some of the quotes are escaped; escape none but those in strings");
  const payload = readAnswer(unescaped, hints, strict);
  return payload instanceof Fault ? payload : framed(payload, "stringified_json");
}

/** A string, number or literal is an answer only when it is all that is said. */
function readScalar(text: string, hints: Hints): Payload | Fault | undefined {
  const scalar = SCALAR.exec(text)?.[1];
  if (scalar === undefined) return undefined;
  const cursor = new Cursor(scalar, { secrets: hints.secrets }, true);
  try {
    cursor.start(0);
    const payload = { value: readValue(cursor), repairs: cursor.repairs };
    // In `"a" or "b"`, the inner quotes are not content.
    if (cursor.peek() || payload.repairs.some(({ strategy }) => strategy === "unescaped_quote")) return undefined;
    return framed(payload, scalar === text.trim() ? "" : "fence");
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return /^["\d-]/.test(scalar) && !hints.isMember?.(scalar)
      ? new Fault(`${error.cause}, in ${cursor.cite(scalar)}`)
      : undefined;
  }
}

const framed = ({ value, repairs }: Payload, strategy: string): Payload => ({
  value,
  repairs: strategy ? [{ path: "", strategy, confidence: 1 }, ...repairs] : repairs,
});

export const isSchemaEcho = (value: unknown): boolean =>
  isObject(value) && value.type === "object" && (isObject(value.properties) || Array.isArray(value.required));

function isAllPlaceholders(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "string" && PLACEHOLDER.test(value);
  const members = Object.values(value);
  return members.length > 0 && members.every(isAllPlaceholders);
}

/** Parts the payloads into those given as the answer and those only mentioned. An echoed template is neither. */
function sortPayloads({ found, prose }: Reply, { hints, strict }: Cursor): { answers: Found[]; mentions: Found[] } {
  const answers: Found[] = [];
  const mentions: Found[] = [];
  let leadStart = 0;
  for (const [index, payload] of found.entries()) {
    const { value, at } = payload;
    const previous = answers.at(-1);
    if (previous) {
      // After one answer, only another that is set beside it, as in a list, is given too.
      const isBeside = previous === found[index - 1] && isBetweenItems(prose.slice(previous.at, at), value);
      (isBeside ? answers : mentions).push(payload);
      continue;
    }
    const lead = leadOf(payload, prose, leadStart);
    const isOffered =
      offers(lead, value, hints.isName, strict) || (hints.wantsList === true && isNumbered(lead, value));
    const isEcho = (found.length > 1 && isSchemaEcho(value)) || isAllPlaceholders(value);
    // An object may be one line of a list, where to pass over it would lose an item.
    const isTemplate = value === undefined || (isEcho && !(hints.wantsList && isObject(value)));
    if (isTemplate || (!isOffered && NAMES_FORMAT.test(lead))) leadStart = at;
    else (isOffered ? answers : mentions).push(payload);
  }
  return { answers, mentions };
}

/** Whether a heading counts an item by one of its own keys, as `Task 2` does and `Option 2` does not. */
function isNumbered(heading: string, item: unknown): boolean {
  const name = NUMBERED.exec(heading)?.[1];
  return name !== undefined && keysWithin(item).includes(name.toLowerCase());
}

const isBetweenItems = (text: string, next: unknown): boolean => BETWEEN_ITEMS.test(text) || isNumbered(text, next);

const leadOf = ({ at }: Found, prose: string, start = 0): string => prose.slice(Math.max(start, at - REACH), at);

/** Finds the payload that the reply gives as its answer, and makes sure that nothing else in it says otherwise. */
function choose(reply: Reply, cursor: Cursor): Payload | Fault {
  const { found, prose } = reply;
  const { hints, strict } = cursor;
  const [only] = found;
  if (found.length === 1 && only?.value !== undefined && !prose.trim()) return framed(only, only.frame);
  const { answers, mentions } = sortPayloads(reply, cursor);
  const [first] = answers;
  if (!first) {
    const last = mentions.at(-1);
    if (!last) return new Fault("the JSON only shows a format; send the values");
    const lead = cursor.cite(lastSentence(leadOf(last, prose)));
    return new Fault(`${lead} does not give the JSON as the answer; send only the JSON`);
  }

  const values = answers.map(({ value }) => value);
  const isList = hints.wantsList && values.length > 1 && values.every(isObject);
  const answer = isList ? framed({ value: values, repairs: answers.flatMap((it) => it.repairs) }, "json_lines") : first;
  const isRival = rivalTest(answer.value);
  if (!isList && values.some((value) => !same(value, first.value))) return new Fault(SEVERAL);
  const isSecondAnswer = (it: Found): boolean =>
    strict ||
    (isObject(it.value) && !same(it.value, first.value) && offers(lastSentence(leadOf(it, prose, first.at)), it.value));
  if (mentions.some((it) => isRival(it.value) || (it.at >= first.at && isSecondAnswer(it)))) return new Fault(SEVERAL);

  const words = objection(prose.slice((answers.at(-1) as Found).at), reply.code, answer.value, strict);
  if (words) return new Fault(`${cursor.cite(words)} follows the JSON, and may change it; send only the JSON`);
  return framed(answer, prose.trim() && first.frame !== "fence" ? "prose" : first.frame);
}

/** Tells whether a value that is only mentioned could be another attempt at the answer. */
function rivalTest(answer: unknown): (value: unknown) => boolean {
  let keys: Set<string> | undefined;
  return (value) => {
    if (same(value, answer)) return false;
    if (Array.isArray(value) && Array.isArray(answer) && typeof value[0] === typeof answer[0]) return true;
    // The request, quoted back, may be part of the answer.
    if (isObject(value) && isObject(answer) && isPartOf(value, answer)) return false;
    keys ??= new Set(keysWithin(answer)).add("error");
    return keysWithin(value).some((key) => keys?.has(key));
  };
}

/** Reads the JSON in model output, mending its syntax. Throws a `SyntaxError` rather than guess. */
export function repairJson(text: string): Json {
  if (typeof text !== "string") throw new TypeError("repairJson takes a string");
  const payload = readAnswer(text);
  if (payload instanceof Fault) throw new SyntaxError(`Cannot repair JSON: ${payload.cause}`);
  return payload.value as Json;
}
