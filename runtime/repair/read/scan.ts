import type { Repair } from "../../contract/types.ts";
import { Fault } from "../../fault.ts";
import { CUT_OFF, type Cursor } from "./cursor.ts";
import { readLaidOut } from "./layout.ts";
import { readValue } from "./parse.ts";
import { isTag, nextLandmark, Tags } from "./tags.ts";

/** A value found in model output, and what was changed to read it. */
export interface Payload {
  readonly value: unknown;
  readonly repairs: Repair[];
}

export interface Found extends Payload {
  /** Where it stood in the prose. */
  readonly at: number;
  /** `fence`, `reasoning` or `prose`: what was taken from around it, if anything. */
  readonly frame: string;
}

/** Model output, parted into its JSON values and all else that it says. */
export interface Reply {
  /** One that shows a format, and is not JSON, has no value. */
  found: Found[];
  /** Without tags, fences, or reasoning that came before any JSON. A block of code after it is the one word `Code.` */
  prose: string;
  /** The blocks of code after the JSON. */
  code: string;
}

/** Other languages' labels stay in the prose, where nothing vouches for them. */
const FENCE = /(?:`{3,}|~{3,})(?:json\w*|js|ts|javascript|typescript|python|py|text)?(?![a-z])|.../iy;
const CODE =
  /```(?:python|py|js|ts|javascript|typescript|bash|sh|shell|java|go|rust|ruby|php|sql|c|cpp|csharp)\s+[^\s{["][\s\S]*?```/iy;
const WARNS_IN_CODE = /(#|\/\/) *(do not|don't|never|wrong|correct)/i;
/** How JSON starts, unlike `{name}`, `${HOME}` or `[see below]`. */
const PAYLOAD =
  /(?<!\$)[{｛]\{?(?:[\s\u200b]|\\n)*(?:["'“”„‘`}#]|\/[/*]|[\p{L}\d_$.-]{1,200}\s*[:：])|^\(["'(\d]|(?<![\w\]])\[\s*(?:["'“”‘{[(\]]|\/[/*]|# |https?:|(?:-?\.?\d[\d.]*(?:[eE][-+]?\d+)?|[Tt]rue|[Ff]alse|null|None)(?:\s*[,，\]]|\s*\n| +[/#]))/uy;
/** An object that shows a format, such as `{"id": <number>}`, with at most one more inside it. */
const TEMPLATE =
  /\{(?:\s*"\w+": *"(?:<[^<>"]*>|\.\.\.)",){0,50}\s*"?\w+"?: *\[?(?:<[^<>\n]+>|\.\.\.|true ?[|/]|(?:str|string|number|int|integer|float|bool|boolean)\b)(?:[^{}]|\{[^{}]*\}){0,2000}\}/y;
/** Such a tag offers what is in it, whatever came before. */
const OPENS_ANSWER = /^(?!.*end)[^/]*(answer|final|solution|_call)/i;
/** `[0, 10)`. */
const INTERVAL = /\[-?[\d.]+, ?-?[\d.]+\)/y;
const STRAY_CLOSERS = /(?:\s*[}\]])+/y;
const MORE_MEMBERS = /\s*(?:["'][^"'\n]*["']\s*:|,\s*(?:\w+\s*:|["'…]|\.\.\.|$))/y;

/** Reads model output in one pass. If any JSON in it is past repair, all fails: that may be the answer. */
export function scan(cursor: Cursor): Reply | Fault {
  try {
    return readReply(cursor);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    // Where a model leaves out the opening tag, only the closing one shows that this was a draft.
    const reasoningEnd = cursor.text.lastIndexOf("</think>");
    if (reasoningEnd < cursor.at || !cursor.sees(/<\/think>\r?\n/y, reasoningEnd)) return located(error, cursor);
    cursor.at = reasoningEnd + "</think>".length;
    return scan(cursor);
  }
}

function located({ cause }: Fault, cursor: Cursor): Fault {
  const { text, at } = cursor;
  if (cause === CUT_OFF || at >= text.length) return new Fault(CUT_OFF);
  const lines = text.slice(0, at).split("\n");
  const before = lines.at(-1) as string;
  const excerpt = before.slice(-20) + text.slice(at, at + 30).split("\n")[0];
  return new Fault(`${cause} at line ${lines.length}, column ${before.length + 1}, in ${cursor.cite(excerpt)}`);
}

function readReply(cursor: Cursor): Reply | Fault {
  const { text } = cursor;
  const reply: Reply = { found: [], prose: "", code: "" };
  const tags = new Tags(cursor.hints);
  let frame = "";
  let openInProse = 0;
  while (cursor.at < text.length) {
    const from = cursor.at;
    const mark = nextLandmark(text, from);
    const at = mark?.index ?? text.length;
    // Reasoning after the JSON may take it back.
    const isHeard = tags.hiddenBy === undefined || reply.found.length > 0;
    if (isHeard && at > from) reply.prose += text.slice(from, at).replaceAll("\r", "");
    cursor.at = at;
    if (!mark) break;
    const [sign] = mark;
    if (isTag(mark)) {
      if (tags.meet(mark)) Object.assign(reply, { found: [], prose: "", code: "" });
      if (tags.hiddenBy !== undefined && isHeard && reply.found.length > 0) reply.prose += `\n${tags.hiddenBy}:`;
      cursor.at += sign.length;
      reply.prose += tags.hiddenBy === undefined && OPENS_ANSWER.test(sign) ? "\nAnswer:\n" : "\n";
      frame = "reasoning";
    } else if (tags.hiddenBy !== undefined) {
      if (isHeard) reply.prose += sign;
      cursor.at += sign.length;
    } else if (sign.length > 1) {
      const code = cursor.take(CODE);
      if (code && reply.found.length > 0) {
        reply.prose += WARNS_IN_CODE.test(code) ? code : "\nCode.\n";
        reply.code += code;
      } else if ((code || cursor.take(FENCE)) && reply.prose) reply.prose += "\n";
      frame = "fence";
      openInProse = 0;
    } else if (sign === "{" && cursor.take(TEMPLATE)) {
      reply.found.push({ value: undefined, repairs: [], at: reply.prose.length, frame });
    } else if (cursor.sees(PAYLOAD) && (sign === "{" || !cursor.sees(INTERVAL))) {
      if (openInProse !== 0) cursor.fail("JSON starts inside other brackets");
      reply.found.push(readPayload(cursor, reply.prose.length, frame));
    } else {
      if (!cursor.sees(INTERVAL)) openInProse += sign === "}" || sign === "]" ? -1 : 1;
      reply.prose += sign;
      cursor.at++;
    }
  }
  if (tags.hiddenBy !== undefined && reply.found.length === 0)
    return new Fault(`the text ends inside ${cursor.cite(tags.hiddenBy)}, which is not known to hold an answer`);
  return openInProse > 0 ? new Fault(CUT_OFF) : reply;
}

function readPayload(cursor: Cursor, at: number, frame: string): Found {
  cursor.start(cursor.at);
  const { layout } = cursor.hints;
  // At the start of the text, this has been tried.
  const laidOut = cursor.at > 0 ? readLaidOut(layout, cursor.text, cursor.at) : undefined;
  if (layout && laidOut !== undefined) cursor.at = layout.lastIndex;
  const value = laidOut ?? readValue(cursor);
  if (cursor.at < cursor.text.length) {
    if (cursor.take(STRAY_CLOSERS)) cursor.note("extra_bracket");
    if (cursor.sees(MORE_MEMBERS)) cursor.fail("the JSON goes on after its closing bracket");
  }
  return { value, repairs: cursor.repairs, at, frame };
}
