import { sha256 } from "#sha256";
import type { Json } from "../json.ts";
import { layoutOf } from "./layout.ts";
import { snapshot } from "./snapshot.ts";

type Fields = Readonly<Record<string, Json>>;

/** From this length, the engine writes a list of scalars faster than a loop does. */
const MIN_NATIVE_LIST = 16;

/** From this length, the pieces of a text that is built up with `+` take too much memory. */
const MIN_JOINED_LIST = 100_000;

/** V8 keeps a wider object as a hash table, on which `Object.values` is slow. */
const MAX_COMPACT_KEYS = 16;

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff]/;
const isBare = (value: Json): boolean => typeof value === "string" && !NEEDS_ESCAPE.test(value);

const isScalar = (value: Json): boolean => typeof value !== "object" || value === null;

function writeList(list: readonly Json[]): string {
  if (list.length >= MIN_NATIVE_LIST && list.every(isScalar)) return JSON.stringify(list);
  if (list.length >= MIN_JOINED_LIST) return `[${list.map(writeCanonical).join()}]`;
  let text = "[";
  for (let index = 0; index < list.length; index++) {
    if (index > 0) text += ",";
    text += writeCanonical(list[index] as Json);
  }
  return `${text}]`;
}

function writeUnfamiliar(object: Fields, keys: readonly string[]): string {
  let text = "{";
  for (const key of keys.toSorted()) {
    if (text.length > 1) text += ",";
    text += `${writeCanonical(key)}:${writeCanonical(object[key] as Json)}`;
  }
  return `${text}}`;
}

function writeObject(object: Fields): string {
  const keys = Object.keys(object);
  const layout = keys.length > 0 && layoutOf(keys);
  if (!layout) return writeUnfamiliar(object, keys);
  const items = keys.length <= MAX_COMPACT_KEYS ? Object.values(object) : keys.map((key) => object[key]);
  let text = "";
  let inString = false;
  for (const { position, before } of layout) {
    const item = items[position] as Json;
    const bare = isBare(item);
    text += before[inString ? 1 : 0][bare ? 1 : 0];
    text += bare ? item : writeCanonical(item);
    inString = bare;
  }
  return text + (inString ? '"}' : "}");
}

/** RFC 8785 text for a value that `snapshot` has already checked. */
export function writeCanonical(value: Json): string {
  if (typeof value === "string") return isBare(value) ? `"${value}"` : JSON.stringify(value);
  if (typeof value !== "object" || value === null) return `${value}`;
  return Array.isArray(value) ? writeList(value) : writeObject(value as Fields);
}

/** RFC 8785 canonical JSON. What JSON cannot hold throws a TypeError, whose path starts with `name`. */
export const canonical = (value: unknown, name = "value"): string => writeCanonical(snapshot(value, name));

/** Ties a proposal to the state that it was checked against. */
export const computeSignature = (stateHash: string, proposal: unknown): string =>
  sha256(`${stateHash}:${canonical(proposal, "proposal")}`);
