import type { Fault } from "../fault.ts";
import { equals } from "./equals.ts";
import { factsOf } from "./snapshot.ts";

/** A set pays for itself only on a list this long, after about this many scans. */
const MIN_INDEXED_LENGTH = 8;
const SCANS_BEFORE_INDEX = 8;

/** Answers `item in list`, for as long as the list does not change. */
export class Lookup {
  readonly #list: readonly unknown[];
  #scans = 0;
  /** The items before `#indexed`, which are all strings or all finite doubles, and so cannot cause a fault. */
  #index: Set<unknown> | undefined;
  #indexed = 0;
  #holdsStrings = false;

  constructor(list: readonly unknown[]) {
    this.#list = list;
  }

  /** Exactly `list.any(i => i == item)`, including where that is a fault. */
  has(item: unknown, itemNullable = false, listNullable = false): boolean | Fault {
    const index = this.#index;
    if (index !== undefined && this.#fitsIndex(item)) {
      if (index.has(item)) return true;
      return this.#indexed < this.#list.length && this.#scan(this.#indexed, item, itemNullable, listNullable);
    }
    if (this.#list.length >= MIN_INDEXED_LENGTH && ++this.#scans === SCANS_BEFORE_INDEX) this.#buildIndex();
    return this.#scan(0, item, itemNullable, listNullable);
  }

  #fitsIndex(value: unknown): boolean {
    return this.#holdsStrings ? typeof value === "string" : Number.isFinite(value);
  }

  #buildIndex(): void {
    this.#holdsStrings = typeof this.#list[0] === "string";
    this.#index = new Set();
    while (this.#fitsIndex(this.#list[this.#indexed])) this.#index.add(this.#list[this.#indexed++]);
  }

  #scan(start: number, item: unknown, itemNullable: boolean, listNullable: boolean): boolean | Fault {
    const list = this.#list;
    for (let position = start; position < list.length; position++) {
      const result = equals(list[position], item, listNullable, itemNullable);
      if (result !== false) return result;
    }
    return false;
  }
}

/** An anchored list keeps its lookup. Any other list may change, so it gets a new one each time. */
export function lookup(list: readonly unknown[]): Lookup {
  const facts = factsOf(list);
  if (!facts) return new Lookup(list);
  // Engines read a frozen list more slowly than a copy of it.
  facts.lookup ??= new Lookup([...list]);
  return facts.lookup;
}
