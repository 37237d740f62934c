import { isObject } from "../json.ts";
import { isEmpty } from "../rules/operations.ts";

/** Rewrites one string of a result. `field` is the name of the nearest field that holds it. */
export type Redactor = (text: string, field: string) => string;

const startsWithError = (text: unknown): boolean => typeof text === "string" && /^\s*error(?![\w-])/i.test(text);

function hasError(value: unknown): boolean {
  if (!isObject(value)) return false;
  const { error } = value;
  return error instanceof Error || (error !== undefined && error !== null && error !== false && !isEmpty(error));
}

/** Whether a result says that its call failed, in one of the usual ways. It looks inside an MCP result too. */
export function isFailure(result: unknown): boolean {
  if (result instanceof Error || startsWithError(result)) return true;
  if (!isObject(result)) return false;
  const { isError, content, structuredContent } = result;
  if (isError === true || hasError(result) || hasError(structuredContent)) return true;
  return Array.isArray(content) && content[0]?.type === "text" && startsWithError(content[0].text);
}

/** A result as the JSON that a model would be sent. Throws if there is none. */
export function asSent(result: unknown): unknown {
  if (typeof result === "string") return result;
  return result instanceof Error ? String(result) : JSON.parse(JSON.stringify(result) ?? "null");
}

/** Redacts the strings and keys of JSON. */
export function redactAll(value: unknown, redactors: readonly Redactor[], field = ""): unknown {
  if (typeof value === "string") return redactors.reduce((text, redact) => redact(text, field), value);
  if (Array.isArray(value)) return value.map((item) => redactAll(item, redactors, field));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [redactAll(key, redactors), redactAll(item, redactors, key)]),
  );
}
