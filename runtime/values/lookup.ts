import { Fault } from "../fault.ts";
import { equals } from "./equals.ts";
import { factsOf } from "./snapshot.ts";

/** An index pays for itself only on a list this long, after about this many scans. */
const MIN_INDEXED_LENGTH = 8;
const SCANS_BEFORE_INDEX = 8;

/** These bound the work at each character of a text. */
const MAX_WORDS = 500;
const MAX_WORD_LENGTH = 64;

function anyOf(words: readonly unknown[]): RegExp | undefined {
  const isWord = (word: unknown): word is string => typeof word === "string" && word.length <= MAX_WORD_LENGTH;
  const all = [...words];
  if (all.length > MAX_WORDS || !all.every(isWord)) return undefined;
  return new RegExp(all.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"));
}

/** Finds items in a list, for as long as the list does not change. */
export class Lookup {
  readonly #list: readonly unknown[];
  #scans = 0;
  /** The items before `#indexed`, and where each first is. They are all strings or all finite doubles, so none faults. */
  #members: Set<unknown> | undefined;
  #positions: Map<unknown, number> | undefined;
  #indexed = 0;
  #holdsStrings = false;
  #searches = 0;
  #anyItem: RegExp | undefined;

  constructor(list: readonly unknown[]) {
    this.#list = list;
  }

  /** The first position at which `list[position] == item`, or -1. A fault exactly where a scan would meet one. */
  position(item: unknown, itemNullable = false, listNullable = false): number | Fault {
    if (this.#positions === undefined && this.#isWorthIndexing()) {
      const entries = this.#indexable().map((each, position) => [each, position] as const);
      this.#positions = new Map(entries.reverse());
    }
    return this.#positions?.get(item) ?? this.#search(this.#positions !== undefined, item, itemNullable, listNullable);
  }

  /** Whether `position` would find the item. A set is smaller than a map, and so quicker. */
  has(item: unknown, itemNullable = false, listNullable = false): boolean | Fault {
    if (this.#members === undefined && this.#isWorthIndexing()) this.#members = new Set(this.#indexable());
    if (this.#members?.has(item)) return true;
    const position = this.#search(this.#members !== undefined, item, itemNullable, listNullable);
    return typeof position === "number" ? position !== -1 : position;
  }

  #isWorthIndexing(): boolean {
    return this.#list.length >= MIN_INDEXED_LENGTH && ++this.#scans >= SCANS_BEFORE_INDEX;
  }

  #search(missedIndex: boolean, item: unknown, itemNullable: boolean, listNullable: boolean): number | Fault {
    const list = this.#list;
    let position = missedIndex && this.#fitsIndex(item) ? this.#indexed : 0;
    for (; position < list.length; position++) {
      const other = list[position];
      if (typeof other !== "string" || typeof item !== "string")
        return this.#scan(position, item, itemNullable, listNullable);
      if (other === item) return position;
    }
    return -1;
  }

  /** False only if the list is all strings and the text contains none of them. One search tells that for them all. */
  mayOccurIn(text: string): boolean {
    if (this.#searches < SCANS_BEFORE_INDEX && ++this.#searches === SCANS_BEFORE_INDEX)
      this.#anyItem = anyOf(this.#list);
    return this.#anyItem?.test(text) ?? true;
  }

  #fitsIndex(value: unknown): boolean {
    return this.#holdsStrings ? typeof value === "string" : Number.isFinite(value);
  }

  #indexable(): unknown[] {
    const list = this.#list;
    this.#holdsStrings = typeof list[0] === "string";
    while (this.#fitsIndex(list[this.#indexed])) this.#indexed++;
    return list.slice(0, this.#indexed);
  }

  #scan(start: number, item: unknown, itemNullable: boolean, listNullable: boolean): number | Fault {
    const list = this.#list;
    for (let position = start; position < list.length; position++) {
      const result = equals(list[position], item, listNullable, itemNullable);
      if (result !== false) return result instanceof Fault ? result : position;
    }
    return -1;
  }
}

/** Engines read a frozen list several times more slowly than a copy of it. */
export function thaw<Item>(list: readonly Item[]): readonly Item[] {
  const facts = factsOf(list);
  if (!facts) return list;
  facts.thawed ??= [...list];
  return facts.thawed as readonly Item[];
}

/** An anchored list keeps its lookup. Any other list may change, so it gets a new one each time. */
export function lookup(list: readonly unknown[]): Lookup {
  const facts = factsOf(list);
  if (!facts) return new Lookup(list);
  facts.lookup ??= new Lookup(thaw(list));
  return facts.lookup;
}
