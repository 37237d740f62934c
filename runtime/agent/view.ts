import { Fault } from "../fault.ts";
import { add, compare, subtract } from "../values/exact.ts";
import { type Exact, isNumber } from "../values/fraction.ts";
import { KeyKinds, nameOf, UNSEEN } from "./keys.ts";
import { fitsAny } from "./patterns.ts";
import type { Session } from "./session.ts";
import type { PastCall } from "./types.ts";

export type Source = "calls" | "succeeded" | "refused" | "messages";

/** Adds the item's keys to `keys` and gives its value. Gives nothing if a filter leaves it out. */
type Row = (item: unknown, keys: unknown[]) => unknown;

/** A list that rules read from the session, with the filters, keys and mapping that depend on an item alone. */
export interface ViewDefinition {
  readonly source: Source;
  readonly tools: readonly string[];
  readonly row?: Row;
  /** For a list that is flattened: `row` gives a list, and this runs for each of its parts. */
  readonly part?: Row;
  /** What is wanted of the values, which must be numbers, or else that the distinct values of the one key be counted. */
  readonly purpose?: "sum" | "min" | "max" | "distinct";
}

export function isSelected({ tool, outcome }: PastCall, source: Source, tools: readonly string[]): boolean {
  return (source === "calls" ? outcome !== "refused" : outcome === source) && fitsAny(tool, tools);
}

/** The values that share their keys, in the session's order. Nearly every change is at or near the end. */
class Bucket {
  readonly values: unknown[] = [];
  readonly #positions: number[] = [];
  /** The total of the first so many values, as far as it has been worked out. */
  readonly #totals: (Exact | Fault)[] = [0];
  /** As in a Fenwick tree: the extreme of the `n & -n` values that end with the nth, as far as it has been worked out. */
  readonly #extremes: Exact[] = [];

  /** The position of the last value. */
  get last(): number | undefined {
    return this.#positions[this.#positions.length - 1];
  }

  /** How many values come before this position of the session. */
  before(position: number): number {
    const positions = this.#positions;
    let [low, high] = [0, positions.length];
    if (position === 0 || high === 0) return 0;
    if ((positions[high - 1] as number) < position) return high;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((positions[middle] as number) < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  put(position: number, value: unknown): void {
    const index = this.before(position);
    if (index === this.values.length) {
      this.#positions.push(position);
      this.values.push(value);
      return;
    }
    if (this.#positions[index] !== position) {
      this.#positions.splice(index, 0, position);
      this.values.splice(index, 0, value);
    } else if (this.values[index] === value) {
      return;
    }
    this.values[index] = value;
    this.#forgetFrom(index);
  }

  remove(position: number): void {
    const index = this.before(position);
    this.#positions.splice(index, 1);
    this.values.splice(index, 1);
    this.#forgetFrom(index);
  }

  totalFrom(start: number): Exact | Fault {
    const totals = this.#totals;
    while (totals.length <= this.values.length) {
      const last = totals[totals.length - 1] as Exact | Fault;
      totals.push(last instanceof Fault ? last : add(last, this.values[totals.length - 1] as Exact));
    }
    const all = totals[this.values.length] as Exact | Fault;
    return start === 0 || all instanceof Fault ? all : subtract(all, totals[start] as Exact);
  }

  /** A bucket is only ever asked in one direction. */
  extremeFrom(start: number, direction: 1 | -1): Exact | undefined {
    for (let end = this.#extremes.length + 1; end <= this.values.length; end++)
      this.#extremes.push(this.#extreme(end - (end & -end), end, direction));
    return start < this.values.length ? this.#extreme(start, this.values.length, direction) : undefined;
  }

  #extreme(start: number, end: number, direction: 1 | -1): Exact {
    let best = this.values[end - 1] as Exact;
    for (let left = end - 1; left > start; ) {
      const span = left - (left & -left) >= start ? left & -left : 1;
      const value = (span > 1 ? this.#extremes[left - 1] : this.values[left - 1]) as Exact;
      if (compare(value, best) === direction) best = value;
      left -= span;
    }
    return best;
  }

  #forgetFrom(index: number): void {
    if (this.#extremes.length > index) this.#extremes.length = index;
    if (this.#totals.length > index + 1) this.#totals.length = index + 1;
  }
}

/** The values in a window that have the keys that were asked for. */
export class Matches {
  readonly #bucket: Bucket;
  readonly #start: number;

  constructor(bucket: Bucket, start: number) {
    this.#bucket = bucket;
    this.#start = start;
  }

  count(): number {
    return this.#bucket.values.length - this.#start;
  }

  /** It is only read, and only until the next event, so it need not be a copy. */
  values(): readonly unknown[] {
    return this.#start === 0 ? this.#bucket.values : this.#bucket.values.slice(this.#start);
  }

  /** A list of only the smallest or the largest value, if there is any. */
  extremes(purpose: "min" | "max"): Exact[] {
    const best = this.#bucket.extremeFrom(this.#start, purpose === "max" ? 1 : -1);
    return best === undefined ? [] : [best];
  }

  /** Nothing if the total has too many digits. */
  total(): Exact | undefined {
    const total = this.#bucket.totalFrom(this.#start);
    return total instanceof Fault ? undefined : total;
  }
}

/** Where an item is filed, or each of its parts. Those share out the room between its position and the next. */
type Filing = Bucket | undefined | (Bucket | undefined)[];

const NOT_A_LIST = /* @__PURE__ */ new Fault("only lists can be flattened");

const MAX_EVENTS_FILED_AT_FIRST = 200;

const EMPTY = /* @__PURE__ */ new Bucket();

/**
 * A definition applied to one session, and kept up as events arrive. It answers only where a scan would meet no
 * error. Anywhere else it declines, and generated code runs the scan, which so decides every error.
 */
export class View {
  readonly #session: Session;
  readonly #definition: ViewDefinition;
  readonly #buckets = new Map<unknown, Bucket>();
  /** The items that could not be filed. */
  readonly #odd = new Bucket();
  /** For counting distinct keys: the last position of each. */
  readonly #latest = new Bucket();
  readonly #keyKinds: KeyKinds[] = [];
  /** Where each running call is filed, since it will change. */
  readonly #running = new Map<number, Filing>();
  #searches = 0;
  #changesSeen = 0;
  #itemsSeen = 0;

  constructor(session: Session, definition: ViewDefinition) {
    this.#session = session;
    this.#definition = definition;
  }

  /** `first` is the position in the session at which the window starts. */
  search(first: number, keys: readonly unknown[]): Matches | undefined {
    // A process that opens a long log to ask once, as the hook does, is better off with a scan.
    const isFirst = this.#searches++ === 0;
    if (isFirst && this.#session.length > MAX_EVENTS_FILED_AT_FIRST) return undefined;
    this.#catchUp();
    if (this.#odd.before(first) < this.#odd.values.length) return undefined;
    if (this.#definition.purpose === "distinct")
      return this.#keyKinds[0]?.isMixed ? undefined : new Matches(this.#latest, this.#latest.before(first));
    for (let slot = 0; slot < keys.length; slot++) {
      if (!(this.#keyKinds[slot] ?? UNSEEN).admits(keys[slot])) return undefined;
    }
    const bucket = this.#buckets.get(nameOf(keys)) ?? EMPTY;
    return new Matches(bucket, bucket.before(first));
  }

  #catchUp(): void {
    const { messages, changes, calls } = this.#session;
    const { source, tools } = this.#definition;
    if (source === "messages") {
      for (; this.#itemsSeen < messages.length; this.#itemsSeen++)
        this.#file(this.#itemsSeen, messages[this.#itemsSeen]?.text);
      return;
    }
    for (; this.#changesSeen < changes.length; this.#changesSeen++) {
      const position = changes[this.#changesSeen] as number;
      const isNew = position === this.#itemsSeen;
      // It had already settled when it was first seen.
      if (!isNew && !this.#running.has(position)) continue;
      const call = calls[position] as PastCall;
      const old = isNew ? undefined : this.#running.get(position);
      if (Array.isArray(old))
        for (const [at, bucket] of old.entries()) if (bucket) this.#unfile(position + at / old.length, bucket);
      const filing = isSelected(call, source, tools) ? this.#file(position, call) : undefined;
      if (isNew) {
        this.#itemsSeen++;
        if (call.outcome === "running") this.#running.set(position, filing);
      } else {
        if (old instanceof Bucket && old !== filing) this.#unfile(position, old);
        this.#running.delete(position);
      }
    }
  }

  #file(position: number, item: unknown): Filing {
    const { row, part } = this.#definition;
    const keys: unknown[] = [];
    const value = row ? row(item, keys) : item;
    if (!part) return this.#put(position, value, keys);
    if (!Array.isArray(value)) return [this.#put(position, value === undefined ? undefined : NOT_A_LIST, keys)];
    if (value.length === 0) return [this.#put(position, undefined, keys)];
    return value.map((each, at) => {
      const allKeys = [...keys];
      return this.#put(position + at / value.length, part(each, allKeys), allKeys);
    });
  }

  #put(position: number, value: unknown, keys: readonly unknown[]): Bucket | undefined {
    const { purpose } = this.#definition;
    const wantsNumbers = purpose !== undefined && purpose !== "distinct";
    let isOdd = value instanceof Fault || (wantsNumbers && value !== undefined && !isNumber(value));
    // A scan compares the keys of an item that a later filter leaves out, too.
    for (let slot = 0; slot < keys.length; slot++) {
      this.#keyKinds[slot] ??= new KeyKinds();
      if (!this.#keyKinds[slot]?.add(keys[slot])) isOdd = true;
    }
    if (value === undefined && !isOdd) return undefined;
    const bucket = isOdd ? this.#odd : this.#bucketFor(nameOf(keys));
    const lastBefore = bucket.last;
    bucket.put(position, value);
    this.#followLast(bucket, lastBefore);
    return bucket;
  }

  #unfile(position: number, bucket: Bucket): void {
    const lastBefore = bucket.last;
    bucket.remove(position);
    this.#followLast(bucket, lastBefore);
  }

  #followLast(bucket: Bucket, before: number | undefined): void {
    const { last } = bucket;
    if (this.#definition.purpose !== "distinct" || bucket === this.#odd || last === before) return;
    // A call that has moved to another key has already taken over its position.
    if (before !== undefined && this.#latest.values[this.#latest.before(before)] === bucket)
      this.#latest.remove(before);
    if (last !== undefined) this.#latest.put(last, bucket);
  }

  #bucketFor(name: unknown): Bucket {
    let bucket = this.#buckets.get(name);
    if (!bucket) {
      bucket = new Bucket();
      this.#buckets.set(name, bucket);
    }
    return bucket;
  }
}
