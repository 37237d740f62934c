// MCP, LangChain and Claude carry a tool's result as text or as content blocks, and rules read the value in them.
import { isUtf8 } from "node:buffer";
import { isFailure, type Redactor, redactAll, textIn, valueIn } from "../../../runtime/agent/results.ts";
import type { Ending } from "../../../runtime/agent/types.ts";
import { isObject } from "../../../runtime/json.ts";

/** A handler that asks for input is called anew, so this call of it has not succeeded. */
export function endingOfMcp(result: Readonly<Record<string, unknown>>): Ending {
  const { content, structuredContent, isError, resultType } = result;
  const failed = isError === true || resultType === "input_required";
  if (failed) return { error: textIn(content) };
  const value = valueIn(content);
  // Python's servers wrap plain text as `{ result }`, which would hide that it tells of an error.
  return { result: isFailure(value) ? value : (structuredContent ?? value) };
}

export const mcpError = (text: string) => ({ content: [{ type: "text", text }], isError: true });

/** What a protocol acts on. Changed, the message would no longer be understood. */
const PROTOCOL_FIELDS = new Set(
  "mimeType requestState progressToken taskId createdAt lastUpdatedAt lastModified requestedSchema ttl pollInterval".split(
    " ",
  ),
);

/** These hold one of a protocol's own words, but a tool may use the same names for anything. */
const WORD_FIELDS = new Set("type role method mode resultType level audience status cacheScope".split(" "));

const isProtocol = (field: string, value: unknown): boolean =>
  PROTOCOL_FIELDS.has(field) || (WORD_FIELDS.has(field) && typeof value === "string" && /^[a-z_/]{1,30}$/i.test(value));

/** Redacts all that a message carries: text, JSON inside text, links, encoded text files and metadata. */
export function redactContent<Content>(content: Content, redactors: readonly Redactor[] | undefined): Content {
  if (!redactors?.length) return content;
  const visit = (value: unknown, field: string, holder: Readonly<Record<string, unknown>>): unknown => {
    if (isProtocol(field, value)) return value;
    const isEncoded = field === "blob" || (field === "data" && typeof holder.mimeType === "string");
    if (isEncoded && typeof value === "string") return redactBase64(value, redactors);
    // A host may refuse a message in which a number has become text, and show the original.
    if (typeof value === "number" && !isData(field)) return redactAll(value, redactors, field) === value ? value : 0;
    if (Array.isArray(value) && !isData(field)) return value.map((item) => visit(item, field, holder));
    if (!isObject(value) || isData(field)) return redactAll(value, redactors, field);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, key, value)]));
  };
  return visit(content, "", {}) as Content;
}

/** Under these, every name is the tool's own. */
const isData = (field: string): boolean => field === "structuredContent" || field === "data";

function redactBase64(encoded: string, redactors: readonly Redactor[]): string {
  const bytes = Buffer.from(encoded, "base64");
  return isUtf8(bytes) ? Buffer.from(redactAll(bytes.toString(), redactors) as string).toString("base64") : encoded;
}
