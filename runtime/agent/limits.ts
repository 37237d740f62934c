import { VALUE_SIZE } from "../json.ts";

/** How much one event may keep of a message, of arguments, of a result or of trusted values. */
export const MAX_KEPT_SIZE = 4_000_000;

/** A refused call costs a model nothing to repeat, so less is kept of it. */
export const MAX_REFUSED_SIZE = 16_000;

/** A call that awaits approval is kept whole. */
export const MAX_WAITING_SIZE = 64_000_000;

/** A session that has reached either of these admits no more calls. */
export const MAX_EVENTS = 1_000_000;
export const MAX_SESSION_SIZE = 256_000_000;

export const MAX_TOOL_NAME = 1_000;

/** Measures JSON as state is measured: one for each character of a string or key, and a little for each value. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return VALUE_SIZE + value.length;
  if (typeof value !== "object" || value === null) return VALUE_SIZE;
  let size = VALUE_SIZE;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else for (const key in value) size += key.length + sizeOf((value as Record<string, unknown>)[key]);
  return size;
}
