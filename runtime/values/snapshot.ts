import { isProxy } from "#proxy";
import { Fault } from "../fault.ts";
import { isObject, type Json, MAX_DEPTH, MAX_PARTS, MAX_SIZE, unanchored, VALUE_SIZE } from "../json.ts";
import { Fraction } from "./fraction.ts";
import { conversion, describe } from "./kind.ts";
import type { Lookup } from "./lookup.ts";
import { show, showThrown } from "./show.ts";

/** What is known of a list or object in a snapshot. It stays true, because the part cannot change. */
interface Facts {
  readonly size: number;
  /** Levels of nesting, counting its own. */
  readonly height: number;
  lookup: Lookup | undefined;
  thawed: readonly unknown[] | undefined;
  shown: string | undefined;
  /** The last validator that accepted it. */
  passed: object | undefined;
}

class Adopter {
  constructor(part: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is what lets a subclass mark any object.
    return part;
  }
}

/** A private field on the part itself: as hidden as a WeakMap entry, and several times cheaper to add. */
class Mark extends Adopter {
  readonly #facts: Facts;

  constructor(part: object, size: number, height: number) {
    super(part);
    this.#facts = { size, height, lookup: undefined, thawed: undefined, shown: undefined, passed: undefined };
  }

  static read(part: object): Facts | undefined {
    return #facts in part ? part.#facts : undefined;
  }
}

/** Undefined unless the list or object is part of a snapshot. */
export const factsOf = (part: object): Facts | undefined => Mark.read(part);

/** Lets a list of an adopted state keep its index. Its size and height are given as the least that they can be. */
export function markConstant(list: readonly unknown[]): void {
  new Mark(list, list.length * VALUE_SIZE, 1);
}

/** Parts this large are copied once however often they occur, so a graph that doubles at each level fails fast. */
const REMEMBERED_SIZE = 65_536;
const MAX_PATH_SHOWN = 12;

// An engine describes each new list of keys in a few hundred bytes a key, unless it is wide enough for a hash table.
const MAX_LAYOUT_KEYS = 250_000;
const MAX_LAYOUT_WIDTH = 128;
/** Counting takes time, and so few parts cannot fill the memory. */
const UNCOUNTED_PARTS = 50_000;

const workDone = /* @__PURE__ */ new WeakMap<object, WeakMap<object, unknown>>();

export const isLargePart = (value: unknown): value is object =>
  typeof value === "object" && value !== null && (Mark.read(value)?.size ?? 0) >= REMEMBERED_SIZE;

/** `work(part)`, done once. A state that is new only around an anchored part then costs nothing for that part. */
export function oncePerPart(work: (part: object) => unknown, part: object): unknown {
  const results = workDone.get(part) ?? new WeakMap();
  if (!results.has(work)) workDone.set(part, results.set(work, work(part)));
  return results.get(work);
}

/** `check(row)`, unless it is known to pass. This is lighter than `oncePerPart`, for the many rows of a table. */
export function checkRow(check: (row: unknown) => boolean, row: unknown): boolean {
  const facts = typeof row === "object" && row !== null ? Mark.read(row) : undefined;
  if (facts?.passed === check) return true;
  const passes = check(row);
  if (facts && passes) facts.passed = check;
  return passes;
}

const step = (key: string | number): string =>
  typeof key === "string" && /^[A-Za-z_]\w{0,80}$/.test(key)
    ? `.${key}`
    : `[${show([key]).slice(1).replace(/]$/, "")}]`;

/** A field that is not enumerable is still a field. A method is not. */
const hiddenFields = (source: Record<string, unknown>): object =>
  Object.fromEntries(
    Object.getOwnPropertyNames(source)
      .filter((key) => !Object.prototype.propertyIsEnumerable.call(source, key) && typeof source[key] !== "function")
      .map((key) => [key, source[key]]),
  );

class Copier {
  readonly #name: string;
  /** A smaller part is neither frozen nor marked. */
  readonly #leastSealed: number;
  readonly #path: (string | number)[] = [];
  #remembered: Map<object, object> | undefined;
  #size = 0;
  #parts = 0;
  #deepest = 0;
  #layouts: Set<string> | undefined;
  #layoutKeys = 0;

  constructor(name: string, leastSealed = 0) {
    this.#name = name;
    this.#leastSealed = leastSealed;
  }

  copy(value: unknown, depth: number): unknown {
    this.#size += typeof value === "string" ? VALUE_SIZE + value.length : VALUE_SIZE;
    if (this.#size > MAX_SIZE) this.#refuseSize(depth);
    if (typeof value === "object" && value !== null) {
      const held = unanchored(value);
      return held === value ? this.#copyPart(value, depth) : this.copy(held, depth);
    }
    if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value) || value === null)
      return value;
    return this.#refuseKind(value, depth);
  }

  #copyPart(source: object, depth: number): object {
    const reusable = this.#remembered?.get(source) ?? source;
    const facts = Mark.read(reusable);
    const bottom = depth + (facts?.height ?? 1);
    if (bottom > MAX_DEPTH) this.#refuse(`is circular or nested more than ${MAX_DEPTH} levels deep`, depth);
    const deepestBefore = Math.max(this.#deepest, bottom);
    if (facts) {
      this.#deepest = deepestBefore;
      this.#size += facts.size;
      if (this.#size > MAX_SIZE) this.#refuseSize(depth);
      return reusable;
    }
    if (++this.#parts > MAX_PARTS) this.#refuse(`takes it past the limit of ${MAX_PARTS} lists and objects`, depth);
    // What a proxy lists need not be all that it gives.
    if (isProxy(source)) this.#refuse(`is a Proxy, which is not plain data: ${conversion(source)}`, depth);
    const sizeBefore = this.#size;
    this.#deepest = bottom;
    const part = Array.isArray(source) ? this.#copyList(source, depth) : this.#copyObject(source, depth);
    const size = this.#size - sizeBefore;
    const height = this.#deepest - depth;
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    if (size < this.#leastSealed) return part;
    new Mark(part, size, height);
    if (size >= REMEMBERED_SIZE) this.#remembered = (this.#remembered ?? new Map()).set(source, part);
    return Object.freeze(part);
  }

  #copyList(source: readonly unknown[], depth: number): unknown[] {
    const list: unknown[] = [];
    for (let index = 0; index < source.length; index++) {
      this.#path[depth] = index;
      list.push(this.copy(source[index], depth + 1));
    }
    return list;
  }

  #copyObject(source: object, depth: number): object {
    if (!isObject(source)) return this.#refuseKind(source, depth);
    const object: Record<string, unknown> = {};
    let listed = 0;
    for (const key in source) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: in this form, V8 makes the test and the read nearly free.
      if (!Object.prototype.hasOwnProperty.call(source, key)) continue;
      listed++;
      const item = source[key];
      if (item === undefined) continue;
      this.#path[depth] = key;
      this.#size += key.length;
      const value = this.copy(item, depth + 1);
      if (key === "__proto__") Object.defineProperty(object, key, { value, enumerable: true });
      else object[key] = value;
    }
    const names = Object.getOwnPropertyNames(source);
    if (this.#parts > UNCOUNTED_PARTS && names.length <= MAX_LAYOUT_WIDTH) this.#countLayout(names, depth);
    if (names.length <= listed) return object;
    return { ...object, ...this.#copyObject(hiddenFields(source), depth) };
  }

  #countLayout(names: readonly string[], depth: number): void {
    this.#layouts ??= new Set();
    const known = this.#layouts.size;
    if (this.#layouts.add(names.join()).size > known) this.#layoutKeys += names.length;
    if (this.#layoutKeys > MAX_LAYOUT_KEYS)
      this.#refuse(
        `takes it past the limit of ${MAX_LAYOUT_KEYS} keys in objects that are each unlike any other`,
        depth,
      );
  }

  #refuseKind(value: unknown, depth: number): never {
    if (value instanceof Fraction) this.#refuse("is a number with too many digits, which JSON cannot hold", depth);
    const what = value === undefined ? "undefined" : describe(value);
    return this.#refuse(`is ${what}, which is not plain data: ${conversion(value)}`, depth);
  }

  #refuseSize(depth: number): never {
    return this.#refuse(`takes it past the size limit of ${MAX_SIZE / 1e6} MB`, depth);
  }

  #refuse(problem: string, depth: number): never {
    const path = this.#path.slice(0, Math.min(depth, MAX_PATH_SHOWN)).map(step).join("");
    throw new TypeError(`${this.#name}${path}${depth > MAX_PATH_SHOWN ? "…" : ""} ${problem}`);
  }
}

/**
 * A deep-frozen copy that shares the parts of earlier snapshots and leaves out `undefined` properties.
 * What JSON cannot hold throws a TypeError, whose path starts with `name`.
 */
export const snapshot = (value: unknown, name: string): Json => new Copier(name).copy(value, 0) as Json;

/** Sealing a part takes longer than copying it. It pays from about this size, where a list's index is worth keeping. */
const WORTH_SEALING = 1024;

/** Like `snapshot`, for a copy of a state that the host never sees, and so need not be frozen. */
export const privateCopy = (state: unknown): Json => new Copier("state", WORTH_SEALING).copy(state, 0) as Json;

/** An argument for an extern function: frozen, so that the host cannot change what later rules see. */
export function toPlain(value: unknown): unknown | Fault {
  if (typeof value === "string" || Number.isFinite(value)) return value;
  try {
    return snapshot(value, "the argument");
  } catch (error) {
    return new Fault("an argument is not plain data, or has too many digits", showThrown(error));
  }
}
