import { sha256 } from "#sha256";
import { ANCHOR, type Json } from "../json.ts";
import { writeCanonical } from "./canonical.ts";
import { factsOf, privateCopy, snapshot } from "./snapshot.ts";

type Prepare<T, Result> = (value: T) => Result;

/** Putting off the hash in one verdict takes about as long as hashing this much of a state. */
const SIZE_PER_VERDICT = 50;

class AsItIs<T> {
  readonly value: T;

  constructor(value: T) {
    this.value = value;
  }
}

/** Whether two copies that a snapshot has checked hold the same, in the same order. */
function isSameCopy(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
  if (Array.isArray(a) || Array.isArray(b))
    return (
      Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => isSameCopy(item, b[at]))
    );
  const keys = Object.keys(b);
  let at = 0;
  for (const key in a) if (key !== keys[at++] || !isSameCopy(a[key as never], b[key as never])) return false;
  return at === keys.length;
}

/** Ground truth that cannot change, so whatever is worked out from it can be kept. */
export class Anchor<T = unknown> {
  /** A deep-frozen copy of the state. */
  readonly value: T;
  /** @internal */
  declare readonly [ANCHOR]: T;
  #hash: string | undefined;
  #verdicts = 0;
  #base: Anchor | undefined;
  #lastPrepare: object | undefined;
  #lastResult: unknown;
  #results: WeakMap<object, unknown> | undefined;

  constructor(state: T) {
    const isInternal = state instanceof AsItIs;
    this.value = isInternal ? state.value : (snapshot(state, "state") as T);
    // A getter with a computed name would keep this class, and hashing with it, in bundles that never use it.
    this[ANCHOR] = this.value;
    if (isInternal) return;
    // As an own property, it makes a spread or a clone of the anchor fail, where it would pass for `{ value }`.
    this.toJSON = Anchor.prototype.toJSON;
    Object.freeze(this);
  }

  /** @internal For rules that hand no part of the state to the host. A small state that has not changed gives `last`. */
  static private(state: unknown, last: Anchor | undefined): Anchor {
    const copy = privateCopy(state);
    return last && isSameCopy(copy, last.value) ? last : new Anchor<unknown>(new AsItIs(copy));
  }

  /** @internal For JSON within the limits, that nothing will change. It is not copied. */
  static adopt(state: unknown, hash: string): Anchor {
    const adopted = new Anchor<unknown>(new AsItIs(state));
    adopted.#hash = hash;
    return adopted;
  }

  /** @internal `base` with a `now` and a `history`, for one verdict. It is neither copied nor hashed. */
  static extend(base: Anchor, added: { readonly now: number; readonly history: readonly unknown[] }): Anchor {
    const extended = new Anchor<unknown>(new AsItIs({ ...(base.value as object), ...added }));
    extended.#hash = "";
    extended.#base = base;
    return extended;
  }

  /** @internal */
  static baseOf(state: Anchor): Anchor | undefined {
    return state.#base;
  }

  /** The hex SHA-256 of the state's RFC 8785 canonical JSON. */
  get hash(): string {
    this.#hash ??= sha256(writeCanonical(this.value as Json));
    return this.#hash;
  }

  /** @internal Whether the hash is at hand, or has been put off in so many verdicts that it would have been cheaper. */
  static isWorthHashing(state: Anchor): boolean {
    if (state.#hash !== undefined) return true;
    const { value } = state;
    const size = typeof value === "object" && value !== null ? factsOf(value)?.size : undefined;
    return state.#verdicts++ * SIZE_PER_VERDICT > (size ?? 0);
  }

  toJSON(): T {
    return this.value;
  }

  /** @internal */
  static is(value: unknown): value is Anchor {
    // The first test keeps plain states from the second, which an engine would then slow down for every ruleset.
    return value instanceof Anchor && #hash in value;
  }

  /** @internal */
  static prepared<T, Result>(state: Anchor<T>, prepare: Prepare<T, Result>): Result {
    if (state.#lastPrepare !== prepare) state.#switchTo(prepare);
    return state.#lastResult as Result;
  }

  #switchTo(prepare: Prepare<T, unknown>): void {
    const result = this.#results?.has(prepare) ? this.#results.get(prepare) : prepare(this.value);
    // Most anchors meet one ruleset, and never need the map.
    if (this.#lastPrepare) {
      this.#results ??= new WeakMap();
      if (!this.#results.has(this.#lastPrepare)) this.#results.set(this.#lastPrepare, this.#lastResult);
    }
    this.#lastPrepare = prepare;
    this.#lastResult = result;
  }
}

export const isAnchor = (value: unknown): value is Anchor => Anchor.is(value);

/** Freezes a copy of the state. What JSON cannot hold throws a TypeError that names its path. */
export const anchor = <T>(state: T | Anchor<T>): Anchor<T> =>
  Anchor.is(state) ? (state as Anchor<T>) : new Anchor(state as T);

/** `prepare(state.value)`, computed once for each anchor and function. */
export const prepared = <T, Result>(state: Anchor<T>, prepare: Prepare<T, Result>): Result =>
  Anchor.prepared(state, prepare);
