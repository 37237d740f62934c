import { isObject, parseOr } from "../json.ts";
import { isEmpty } from "../rules/operations.ts";

/** Rewrites one string of a result. `field` is the name of the nearest field that holds it. */
export type Redactor = (text: string, field: string) => string;

const tagOf = (value: unknown): string => Object.prototype.toString.call(value);

/** A test runner or a sandbox has an `Error` class of its own. */
const isError = (value: unknown): boolean => value instanceof Error || tagOf(value) === "[object Error]";

function hasError(value: unknown): boolean {
  const { error } = Object(value);
  if (error === undefined || error === null || error === false || typeof error === "function") return false;
  return isError(error) || !isEmpty(error);
}

/** Text such as `String(error)` gives, or the JSON of a failure. */
function tellsOfFailure(text: string): boolean {
  if (/^\s*(?:error(?![\w-])|[a-z]{1,40}error:)/i.test(text)) return true;
  try {
    return /^\s*\{/.test(text) && /"(?:error|isError)"/.test(text) && isFailure(JSON.parse(text));
  } catch {
    return false;
  }
}

function showsFailure(result: unknown): boolean {
  if (typeof result === "string") return tellsOfFailure(result);
  const fields = Object(result);
  if (isError(result) || fields.isError === true || hasError(result) || hasError(fields.structuredContent)) return true;
  if (tagOf(result) === "[object Response]") return !fields.ok;
  const block = (Array.isArray(result) ? result : fields.content)?.[0];
  return block?.type === "text" && typeof block.text === "string" && tellsOfFailure(block.text);
}

/** Whether a result says that its call failed, in one of the usual ways: in itself, as JSON, or in MCP's content. */
export function isFailure(result: unknown): boolean {
  const fields = Object(result);
  const hasOwnJson = typeof fields.toJSON === "function" && !ArrayBuffer.isView(result);
  return showsFailure(result) || (hasOwnJson && showsFailure(fields.toJSON()));
}

export function textIn(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  const texts = content.map((block) => block?.text ?? block?.resource?.text);
  return texts.filter((text) => typeof text === "string").join("\n");
}

/** The value that a tool wrote out as text or content blocks. `42` may well be meant as text, so it stays text. */
export function valueIn(content: unknown): unknown {
  if (isObject(content)) return content;
  const text = textIn(content);
  return /^\s*[[{"]/.test(text) ? parseOr(text, text) : text;
}

/** A result as the JSON that a model would be sent. Throws if there is none. */
export function asSent(result: unknown): unknown {
  if (typeof result === "string") return result;
  return isError(result) ? String(result) : JSON.parse(JSON.stringify(result) ?? "null");
}

/** A log's `[INFO]` is no list. */
const LOOKS_LIKE_JSON = /^\s*(?:["{]|\[\s*(?:[-\d"[{]|true|false|null))/;

/** A string in JSON text, which may be cut off, with what follows it if it is a key; or a number. */
const JSON_SCALAR = /"([^"\\]*(?:\\.[^"\\]*)*)(?:"(\s*:)?)?|(?=[-\d])(?<=[:,[]\s*)-?\d[\d.eE+-]*(?=\s*[,}\]])/gs;

/** An escape can hide a match, and a secret may be known only by its key. The rest of the text stays as it is written. */
function redactJsonText(text: string, redactors: readonly Redactor[]): string {
  let key = "";
  return text.replace(JSON_SCALAR, (written, body?: string, colon?: string) => {
    const string = body === undefined ? written : unescaped(body);
    const redacted = redactText(string, redactors, colon ? "" : key);
    if (colon) key = string;
    return redacted === string ? written : JSON.stringify(redacted) + (colon ?? "");
  });
}

function unescaped(body: string): string {
  try {
    return body.includes("\\") ? JSON.parse(`"${body}"`) : body;
  } catch {
    return body;
  }
}

function redactText(text: string, redactors: readonly Redactor[], field: string): string {
  const inner = LOOKS_LIKE_JSON.test(text) ? redactJsonText(text, redactors) : text;
  return redactors.reduce((rest, redact) => redact(rest, field), inner);
}

/** Redacts the strings, keys and numbers of JSON. A number with a match becomes a string. */
export function redactAll(value: unknown, redactors: readonly Redactor[], field = ""): unknown {
  if (typeof value === "string") return redactText(value, redactors, field);
  if (typeof value === "number") {
    const redacted = redactText(String(value), redactors, field);
    return redacted === String(value) ? value : redacted;
  }
  if (Array.isArray(value)) return value.map((item) => redactAll(item, redactors, field));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [redactAll(key, redactors), redactAll(item, redactors, key)]),
  );
}
