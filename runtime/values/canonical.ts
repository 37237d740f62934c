import { sha256 } from "#sha256";
import type { Json } from "../json.ts";
import { snapshot } from "./snapshot.ts";

/** How to write every object that has these keys in this order. */
interface Layout {
  readonly keys: readonly string[];
  /** In canonical order, each with the text that goes before its value. */
  readonly members: readonly { readonly key: string; readonly prefix: string }[];
}

// Bounds on the cache, because keys can be data.
const MAX_FIRST_KEYS = 512;
const MAX_LAYOUTS_PER_KEY = 8;
const MAX_LAYOUT_KEYS = 128;
const MAX_KEY_LENGTH = 128;

const layoutsByFirstKey = /* @__PURE__ */ new Map<string | undefined, Layout[]>();

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff]/;
const quote = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

function sameKeys(left: readonly string[], right: readonly string[]): boolean {
  if (left.length !== right.length) return false;
  for (let index = 1; index < left.length; index++) if (left[index] !== right[index]) return false;
  return true;
}

function layoutOf(keys: readonly string[]): Layout {
  const known = layoutsByFirstKey.get(keys[0]) ?? [];
  for (const layout of known) if (sameKeys(layout.keys, keys)) return layout;
  const members = keys.toSorted().map((key, index) => ({ key, prefix: `${index > 0 ? "," : ""}${quote(key)}:` }));
  const layout = { keys, members };
  if (keys.length <= MAX_LAYOUT_KEYS && keys.every((key) => key.length <= MAX_KEY_LENGTH)) {
    if (layoutsByFirstKey.size >= MAX_FIRST_KEYS) layoutsByFirstKey.clear();
    layoutsByFirstKey.set(keys[0], [layout, ...known.slice(0, MAX_LAYOUTS_PER_KEY - 1)]);
  }
  return layout;
}

/** RFC 8785 text for a value that `snapshot` has already checked. */
export function writeCanonical(value: Json): string {
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object" || value === null) return `${value}`;
  if (Array.isArray(value)) {
    if (value.every((item) => typeof item !== "object")) return JSON.stringify(value);
    let text = "[";
    for (let index = 0; index < value.length; index++) text += (index > 0 ? "," : "") + writeCanonical(value[index]);
    return `${text}]`;
  }
  let text = "{";
  for (const { key, prefix } of layoutOf(Object.keys(value)).members) {
    text += prefix + writeCanonical((value as Record<string, Json>)[key] as Json);
  }
  return `${text}}`;
}

/** RFC 8785 canonical JSON. What JSON cannot hold throws a TypeError, whose path starts with `name`. */
export const canonical = (value: unknown, name = "value"): string => writeCanonical(snapshot(value, name));

/** Ties a proposal to the state that it was checked against. */
export const computeSignature = (stateHash: string, proposal: unknown): string =>
  sha256(`${stateHash}:${canonical(proposal, "proposal")}`);
