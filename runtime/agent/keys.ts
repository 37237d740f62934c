import { type Json, type Kind, MAX_DEPTH } from "../json.ts";
import { writeCanonical } from "../values/canonical.ts";
import { Fraction } from "../values/fraction.ts";
import { kindOf } from "../values/kind.ts";

/**
 * The kind of value that keys have had at one place, and at each place inside it. `==` is an error where kinds differ
 * at any depth, so equal text means equal keys only while there has been one kind at each.
 */
export class KeyKinds {
  #kind: Kind | "mixed" | undefined;
  /** A list's items are all one place. */
  #inside: Map<string, KeyKinds> | undefined;

  get isMixed(): boolean {
    return this.#kind === "mixed" || [...(this.#inside?.values() ?? [])].some((place) => place.isMixed);
  }

  /** False if the value is not JSON. */
  add(value: unknown): boolean {
    const kind = jsonKind(value);
    if (!kind) return false;
    this.#kind = (this.#kind ?? kind) === kind ? kind : "mixed";
    if (kind !== "list" && kind !== "object") return true;
    const inside = this.#inside ?? new Map<string, KeyKinds>();
    this.#inside = inside;
    return partsOf(value as object).every(([name, part]) => {
      if (!inside.has(name)) inside.set(name, new KeyKinds());
      return inside.get(name)?.add(part);
    });
  }

  /** Whether the value is JSON that can be compared with every key so far. */
  admits(value: unknown, depth = 0): boolean {
    const kind = jsonKind(value);
    if (!kind || kind !== (this.#kind ?? kind) || depth >= MAX_DEPTH) return false;
    if (kind !== "list" && kind !== "object") return true;
    return partsOf(value as object).every(([name, part]) =>
      (this.#inside?.get(name) ?? UNSEEN).admits(part, depth + 1),
    );
  }
}

export const UNSEEN = /* @__PURE__ */ new KeyKinds();

const jsonKind = (value: unknown): Kind | undefined => (value instanceof Fraction ? undefined : kindOf(value));

const partsOf = (value: object): (readonly [string, unknown])[] =>
  Array.isArray(value) ? Array.from(value, (item) => ["", item] as const) : Object.entries(value);

/** The same for keys that are equal. */
export function nameOf(keys: readonly unknown[]): unknown {
  const [first] = keys;
  return keys.length > 1 || typeof first === "object" ? writeCanonical(keys as Json) : first;
}
