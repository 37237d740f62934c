import type { Repair } from "../../contract/types.ts";
import { Fault } from "../../fault.ts";
import type { Json } from "../../json.ts";
import { same } from "../objects.ts";
import { CUT_OFF, Cursor } from "./cursor.ts";
import { UNSAFE_NUMBER } from "./numbers.ts";
import { readValue } from "./parse.ts";
import { parseStrict } from "./strict.ts";

/** A value found in model output, and what was changed to read it. */
export interface Payload {
  readonly value: unknown;
  readonly repairs: Repair[];
  /** Such as `{}` or `[1]` within a sentence: never the answer, though it may cast doubt on one. */
  readonly aside?: boolean;
}

export const NO_JSON = "the text holds no JSON";
export const SEVERAL = "the text holds several different JSON values; send exactly one";

/** More JSON values than this in one text are data, not an answer with something beside it. */
const MAX_PAYLOADS = 50;

const SHORT_TEXT = 2000;
const LINE_LACKS_COMMA = /\n(?<=[^\s,:[{]\r?\n) *"/;
const LANDMARK =
  /(?:<\|?|\[(?=\/?think\]))(\/|end_of_)?(?:begin_of_)?(think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis)(?: [^<>]{1,80}|\|)?[>\]]|[{}[\]]|```(json)?/gi;
/** A block of code in another language, which is passed over if there is a block of JSON. */
const CODE = /```[\w+#]+\s+[^\s{["][\s\S]*?```/iy;
/** The start of an object that shows a format, such as `{"id": <number>}`. */
const TEMPLATE = /\{\s*"?\w+"?: *(?:<[\w ]+>|string|number|int|integer|float|bool|boolean)\s*[,}]/y;
/** How JSON starts, unlike `{name}`, `${HOME}` or `[see below]`. */
const PAYLOAD =
  /(?<!\$)\{\s*(?:["'“”‘}#]|\/[/*]|[\p{L}\d_$.-]{1,200}\s*:)|(?<![\w\]])\[\s*(?:["'“”‘{[\]]|\/[/*]|# |(?:-?\.?\d[\d.]*(?:[eE][-+]?\d+)?|[Tt]rue|[Ff]alse|null|None)(?:\s*[,\]]|\s*\n| +[/#]))/uy;
const SLIGHT = /\{\s*\}|\[\s*\d*\s*\]/y;
const STARTS_LINE = /(?<=(?:^|[\n:>`])[ \t]*)/y;
const ENDS_LINE = /[ \t]*(?:[\r\n`]|$)/y;
const MORE_MEMBERS = /\s*(?:["'][^"'\n]*["']\s*:|,\s*(?:\w+\s*:|["'…]|\.\.\.|$))/y;
const LONE_SCALAR = /\s*(?:```\w*\s+)?(".*"|-?\d[\d.eE+-]*|true|false|null)\s*(?:```\s*)?$/y;

/** The JSON values in model output, in one pass. If one is past repair, all fail: it may be the answer. */
export function findPayloads(text: string, isMember?: (word: string) => boolean): Payload[] | Fault {
  const strict = mayBeValid(text) ? parseStrict(text) : undefined;
  if (strict !== undefined && !(strict instanceof Fault)) return [{ value: strict, repairs: [] }];
  try {
    return scan(new Cursor(text, isMember));
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}

/** A failed `JSON.parse` costs more than reading a short text, so damage that shows at a glance skips it. */
function mayBeValid(text: string): boolean {
  if (text.length > SHORT_TEXT) return true;
  if (text.includes("\n") && LINE_LACKS_COMMA.test(text)) return false;
  if (text.startsWith('{"') && text.endsWith("}") && text.charAt(text.length - 2) > " ") return !text.endsWith(",}");
  return /^\s*(?:\{\s*["}]|[["\d-]|true|false|null)/.test(text) && !/,\s*[}\]]\s*$/.test(text.slice(-12));
}

function scan(cursor: Cursor): Payload[] {
  let payloads: Payload[] = [];
  const hasJsonFence = /```json/i.test(cursor.text);
  let openInProse = 0;
  let sawReasoning = false;
  let scalar = loneScalar(cursor);
  for (let mark = nextLandmark(cursor); mark && !scalar; mark = nextLandmark(cursor)) {
    const [found, closing, tag, json] = mark;
    if (tag) {
      // Some models leave out the opening tag: then all that came before was reasoning.
      if (closing) payloads = [];
      else if (!cursor.take(new RegExp(`[^]*?(/|end_of_)${tag}\\|?[>\\]]`, "iy")))
        throw new Fault("the text ends inside the reasoning");
      if (closing) cursor.at += found.length;
      if (payloads.length === 0 && !sawReasoning) scalar = loneScalar(cursor);
      sawReasoning = true;
      openInProse = 0;
    } else if (found[0] === "`") {
      if (json) openInProse = 0;
      if (json || !hasJsonFence || !cursor.take(CODE)) cursor.at += found.length;
    } else if (cursor.sees(PAYLOAD) && !cursor.sees(TEMPLATE)) {
      if (openInProse > 0) cursor.fail("JSON starts inside other brackets");
      if (payloads.push(readPayload(cursor)) > MAX_PAYLOADS) throw new Fault(SEVERAL);
    } else {
      openInProse += found === "{" || found === "[" ? 1 : -1;
      if (openInProse < 0) cursor.fail("a bracket closes nothing");
      cursor.at++;
    }
  }
  if (openInProse > 0) throw new Fault(CUT_OFF);
  return scalar ? [scalar] : payloads;
}

function nextLandmark(cursor: Cursor): RegExpExecArray | null {
  LANDMARK.lastIndex = cursor.at;
  const mark = LANDMARK.exec(cursor.text);
  if (mark) cursor.at = mark.index;
  return mark;
}

function readPayload(cursor: Cursor): Payload {
  const start = cursor.at;
  cursor.repairs = [];
  const slight = cursor.sees(SLIGHT);
  const value = readValue(cursor);
  const aside = slight && !(cursor.sees(STARTS_LINE, start) && cursor.sees(ENDS_LINE));
  if (!aside && cursor.sees(MORE_MEMBERS)) cursor.fail("the JSON goes on after its closing bracket");
  if (start > 0 || cursor.at < cursor.text.length) noteSurroundings(cursor, start);
  return { value, repairs: cursor.repairs, aside };
}

function noteSurroundings(cursor: Cursor, start: number): void {
  const fenced = cursor.sees(/(?<=```\w*\s*)/y, start);
  if (!fenced && cursor.sees(/(?<=^\s*)/y, start) && cursor.sees(/\s*$/y)) return;
  const strategy = fenced ? "fence" : cursor.sees(/(?<=<\/\w+>\s*)/y, start) ? "reasoning" : "prose";
  cursor.repairs.unshift({ path: "", strategy, confidence: 1 });
}

/** A string, number or literal is a payload only when it is the whole answer. */
function loneScalar(cursor: Cursor): Payload | undefined {
  LONE_SCALAR.lastIndex = cursor.at;
  const scalar = LONE_SCALAR.exec(cursor.text)?.[1];
  if (scalar === undefined) return undefined;
  const value = parseStrict(scalar);
  if (value instanceof Fault && value.cause === UNSAFE_NUMBER) throw value;
  return value instanceof Fault ? undefined : { value, repairs: [{ path: "", strategy: "fence", confidence: 1 }] };
}

/** The one value in a text, when there is no contract to choose by. */
export function onlyPayload(text: string): Payload | Fault {
  const payloads = findPayloads(text);
  if (payloads instanceof Fault) return payloads;
  const first = payloads.find(({ aside }) => !aside);
  if (!first) return new Fault(NO_JSON);
  const isRival = ({ value, aside }: Payload): boolean =>
    (!aside || Array.isArray(first.value)) && !same(value, first.value);
  return payloads.some(isRival) ? new Fault(SEVERAL) : first;
}

/** Reads the JSON in model output, mending its syntax. Throws a `SyntaxError` rather than guess. */
export function repairJson(text: string): Json {
  if (typeof text !== "string") throw new TypeError("repairJson takes a string");
  const payload = onlyPayload(text);
  if (payload instanceof Fault) throw new SyntaxError(`Cannot repair JSON: ${payload.cause}`);
  return payload.value as Json;
}
