import { isObject, type Json } from "../json.ts";
import { put } from "../repair/objects.ts";
import { snapshot } from "../values/snapshot.ts";
import { sizeOf } from "./limits.ts";
import type { Keeps, Reading } from "./types.ts";

/** The part of a value that goes into the log. */
export interface Kept {
  /** Absent if nothing is kept. */
  readonly value?: Json;
  /** The fields that no rule reads. */
  readonly omitted?: readonly string[];
  /** What rules read but the log cannot hold, being too large or not JSON: some fields, or all of it. */
  readonly lost?: Reading;
}

function bothReadings(a: Reading | undefined, b: Reading | undefined): Reading | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  return a === true || b === true ? true : [...new Set([...a, ...b])];
}

export const bothKeeps = (a: Keeps, b: Keeps): Keeps => ({
  arguments: bothReadings(a.arguments, b.arguments),
  refused: bothReadings(a.refused, b.refused),
  result: bothReadings(a.result, b.result),
});

/** A copy that the host cannot change afterwards, or nothing if JSON cannot hold the value. */
export function copyOf(value: unknown): Json | undefined {
  if (typeof value === "string" || Number.isFinite(value)) return value as Json;
  try {
    return snapshot(value, "the value");
  } catch {
    return undefined;
  }
}

const NOTHING: Kept = {};

export function keep(value: unknown, reading: Reading | undefined, limit: number): Kept {
  if (reading === undefined) return NOTHING;
  if (!isObject(value)) {
    const copy = copyOf(value);
    return copy === undefined || sizeOf(copy) > limit ? { lost: true } : { value: copy };
  }
  const fields: Record<string, Json> = {};
  let omitted: string[] | undefined;
  let lost: string[] | undefined;
  let room = limit;
  for (const name of Object.keys(value)) {
    const field = value[name];
    if (field === undefined) continue;
    room -= sizeOf(name);
    if (room < 0) return { lost: true };
    if (reading !== true && !reading.includes(name)) {
      omitted ??= [];
      omitted.push(name);
      continue;
    }
    const copy = copyOf(field);
    const size = sizeOf(copy);
    if (copy === undefined || size > room) {
      lost ??= [];
      lost.push(name);
      continue;
    }
    room -= size;
    put(fields, name, copy);
  }
  return { value: fields, omitted, lost };
}
