import stringify from "fast-json-stable-stringify";
import { sha256 } from "../../runtime/values/index.ts";
import type { Declaration, Declarations } from "./program.ts";

/** Changes whenever the same IR would come to mean something else. */
const HASH_VERSION = 1;

/** Keys of an IR node that say where it stands or explain it, and not what it means. */
const INCIDENTAL = new Set(["span", "doc", "id", "patterned"]);
/** Keys that hold the author's own JSON, in which `ref` and `span` are ordinary names. */
const VERBATIM = new Set(["default", "schema"]);

/**
 * The declaration, then all that it refers to, without layout or comments. References are numbered in the order
 * they are met, so file names and unrelated declarations do not matter.
 */
function closureOf(declarations: Declarations, id: string): { ids: string[]; closure: unknown[] } {
  const positions = new Map([[id, 0]]);
  const position = (ref: string): number => {
    if (!positions.has(ref)) positions.set(ref, positions.size);
    return positions.get(ref) as number;
  };
  const meaning = (node: unknown): unknown => {
    if (typeof node !== "object" || node === null) return node;
    if (Array.isArray(node)) return node.map(meaning);
    const kept: Record<string, unknown> = Object.create(null);
    for (const [key, value] of Object.entries(node)) {
      if (INCIDENTAL.has(key)) continue;
      if (key === "ref") kept[key] = position(value);
      else kept[key] = VERBATIM.has(key) ? value : meaning(value);
    }
    return kept;
  };
  // A Map's iterator also visits the entries that are added on the way.
  const closure = Array.from(positions.keys(), (ref) => meaning(declarations.declaration(ref)));
  return { ids: [...positions.keys()], closure };
}

export const policyHash = (declarations: Declarations, id: string): string =>
  sha256(stringify({ version: HASH_VERSION, closure: closureOf(declarations, id).closure }));

/** The declaration and all that it refers to. */
export const reachedFrom = (declarations: Declarations, id: string): Declaration[] =>
  closureOf(declarations, id).ids.map((each) => declarations.declaration(each));

/** No declaration has this id, since it is not a name. */
const PART = "(part)";

/** A hash of a part of the IR and all that it refers to, which layout and comments do not change. */
export function meaningOf(part: object, declarations: Declarations): string {
  return policyHash(
    { declaration: (id) => (id === PART ? (part as Declaration) : declarations.declaration(id)) },
    PART,
  );
}
