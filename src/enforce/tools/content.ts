// MCP, LangChain and Claude carry a tool's result as text or as content blocks, and rules read the value in them.
import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { type Redactor, redactAll } from "../../../runtime/agent/results.ts";
import type { Ending } from "../../../runtime/agent/types.ts";
import { isObject } from "../../../runtime/json.ts";

export function textIn(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  const texts = content.map((block) => block?.text ?? block?.resource?.text);
  return texts.filter((text) => typeof text === "string").join("\n");
}

/** Text that holds a JSON object or list stands for that. `42` may well be meant as text, so it stays text. */
export function valueIn(content: unknown): unknown {
  const text = textIn(content);
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** A handler that asks for input is called anew, so this call of it has not succeeded. */
export function endingOfMcp(result: Readonly<Record<string, unknown>>): Ending {
  const { content, structuredContent, isError, resultType } = result;
  const failed = isError === true || resultType === "input_required";
  return failed ? { error: textIn(content) } : { result: structuredContent ?? valueIn(content) };
}

export const mcpError = (text: string) => ({ content: [{ type: "text", text }], isError: true });

/** What a protocol acts on. Changed, the message would no longer be understood. */
const PROTOCOL_FIELDS = new Set(
  `type mimeType role method mode resultType requestState progressToken level audience
  status taskId createdAt lastUpdatedAt lastModified requestedSchema cacheScope`.split(/\s+/),
);

/** Redacts all that a message carries: text, JSON inside text, links, encoded text files and metadata. */
export function redactContent<Content>(content: Content, redactors: readonly Redactor[] | undefined): Content {
  if (!redactors?.length) return content;
  const all = [(text: string) => redactJsonText(text, redactors), ...redactors];

  function visit(value: unknown, field: string, holder: Readonly<Record<string, unknown>>): unknown {
    if (PROTOCOL_FIELDS.has(field) || (field === "data" && typeof holder.mimeType === "string")) return value;
    if (field === "blob" && typeof value === "string") return redactBase64(value, all);
    if (Array.isArray(value) && !isData(field)) return value.map((item) => visit(item, field, holder));
    if (!isObject(value) || isData(field)) return redactAll(value, all, field);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, key, value)]));
  }
  return visit(content, "", {}) as Content;
}

/** Under these, every name is the tool's own. */
const isData = (field: string): boolean => field === "structuredContent" || field === "data";

/** An escape can hide a match, and a secret may be known only by its field's name. */
function redactJsonText(text: string, redactors: readonly Redactor[]): string {
  const value = valueIn(text);
  if (value === text) return text;
  const redacted = redactAll(value, redactors);
  return isDeepStrictEqual(redacted, value) ? text : JSON.stringify(redacted);
}

function redactBase64(encoded: string, redactors: readonly Redactor[]): string {
  const bytes = Buffer.from(encoded, "base64");
  return isUtf8(bytes) ? Buffer.from(redactAll(bytes.toString(), redactors) as string).toString("base64") : encoded;
}
