import { put } from "../repair/objects.ts";
import { show } from "../values/show.ts";
import { MAX_EVENTS, MAX_SESSION_SIZE, sizeOf } from "./limits.ts";
import type { AskEvent, CallEvent, PastCall, SessionEvent, SettleEvent } from "./types.ts";

class Unrecorded {
  get [Symbol.toStringTag](): string {
    return "ValueLeftOutOfTheLog";
  }
}

/** Stands for what the log left out. It is no JSON value, so a rule that reads it fails closed, even under `has`. */
export const UNRECORDED: unknown = /* @__PURE__ */ new Unrecorded();

export class UnknownCall extends Error {
  override readonly name = "UnknownCall";

  constructor(id: string, wanted: string) {
    super(`No call with the id ${show(id)} is ${wanted}`);
  }
}

/** Under an id that is in use, one call's yes or result would be taken for another's. */
export function requireUnused(session: Session, id: string): void {
  if (session.running(id) || session.waiting.has(id))
    throw new Error(`the id ${show(id)} already names a call that waits or runs`);
}

/** A no that comes after another's yes must not take a running call off the count. */
export function requireWaiting(session: Session, id: string): void {
  if (!session.waiting.has(id)) throw new UnknownCall(id, "waiting for approval");
}

function restore(kept: unknown, omitted: SettleEvent["omitted"]): unknown {
  if (omitted === undefined) return kept;
  if (omitted === true) return UNRECORDED;
  // Several times quicker than a spread, and so are later reads of the copy.
  const whole: Record<string, unknown> = {};
  for (const name in kept as object) put(whole, name, (kept as typeof whole)[name]);
  for (const name of omitted) put(whole, name, UNRECORDED);
  return whole;
}

const isText = (value: unknown): boolean => typeof value === "string";
const isList = (value: unknown): boolean => value === undefined || Array.isArray(value);

function isWellFormed(event: SessionEvent): boolean {
  if (!Number.isFinite(event.at)) return false;
  switch (event.type) {
    case "user":
      return event.text === undefined || isText(event.text);
    case "ask":
      return isText(event.id) && isText(event.tool) && Array.isArray(event.rules);
    case "admit":
    case "refuse":
      return isText(event.id) && isText(event.tool) && isList(event.marks) && isList(event.omitted);
    case "settle":
      return isText(event.id) && ["succeeded", "failed", "refused"].includes(event.outcome) && isList(event.trusts);
  }
}

/**
 * What a log's events add up to. It knows nothing of any policy, so several agents can share it. Applying an event
 * only files it; what a rule needs beyond that is worked out when it first asks, and then kept up.
 */
export class Session {
  /** Admitted and refused calls, oldest first. A call that settles is replaced. */
  readonly calls: PastCall[] = [];
  /** @internal The position of the call that each event added or replaced. */
  readonly changes: number[] = [];
  /** @internal */
  readonly messages: { readonly text: unknown; readonly at: number }[] = [];
  /** @internal When each label was last set. */
  readonly marks = new Map<string, number>();
  /** @internal */
  readonly vouchings: { readonly values: readonly (string | number)[]; readonly at: number }[] = [];
  readonly #waiting = new Map<string, AskEvent>();
  readonly #running = new Map<string, number>();
  #derived: WeakMap<object, unknown> | undefined;
  #length = 0;
  #size = 0;
  #latest = -Infinity;

  constructor(events: Iterable<SessionEvent> = []) {
    for (const event of events) this.apply(event);
  }

  /** How many events have been applied. */
  get length(): number {
    return this.#length;
  }

  get isFull(): boolean {
    return this.#length >= MAX_EVENTS || this.#size >= MAX_SESSION_SIZE;
  }

  /** The calls that await approval, by id. */
  get waiting(): ReadonlyMap<string, AskEvent> {
    return this.#waiting;
  }

  /** The admitted call with this id, unless it has settled. */
  running(id: string): PastCall | undefined {
    const position = this.#running.get(id);
    return position === undefined ? undefined : this.calls[position];
  }

  /** Throws, and changes nothing, if the event cannot be read: skipping it could lose a mark. */
  apply(event: SessionEvent): void {
    if (event?.v !== 1 || !isWellFormed(event)) {
      const problem = event?.v > 1 ? "was written by a newer version of shieldlang" : "is malformed";
      throw new TypeError(`Event ${this.#length + 1} of the session ${problem}`);
    }
    this.#length++;
    // Writers' clocks may disagree. Time never runs backwards in a session, so a window is always its last part.
    const at = Math.max(this.#latest, event.at);
    this.#latest = at;
    if (event.type === "user") {
      this.messages.push({ text: event.text ?? UNRECORDED, at });
      this.#size += sizeOf(event.text);
    } else if (event.type === "ask") {
      this.#stopWaiting(event.id);
      this.#waiting.set(event.id, event);
      this.#size += sizeOf(event.arguments);
    } else if (event.type === "settle") {
      this.#settle(event, at);
    } else {
      this.#enter(event, at);
    }
  }

  /** @internal What `make` gives, made once for this session and key. */
  derived<Key extends object, Value>(key: Key, make: (session: Session, key: Key) => Value): Value {
    this.#derived ??= new WeakMap();
    let value = this.#derived.get(key) as Value | undefined;
    if (value === undefined) {
      value = make(this, key);
      this.#derived?.set(key, value);
    }
    return value;
  }

  /** @internal QuickJS keeps what a weak map holds for as long as the key lives, and that refers to this session. */
  dropDerived(): void {
    this.#derived = undefined;
  }

  #stopWaiting(id: string): void {
    const waiting = this.#waiting.get(id);
    if (waiting) this.#size -= sizeOf(waiting.arguments);
    this.#waiting.delete(id);
  }

  #enter({ type, id, tool, arguments: kept, omitted, marks }: CallEvent, at: number): void {
    const position = this.calls.length;
    const args = kept === undefined ? UNRECORDED : restore(kept, omitted);
    this.calls.push({ tool, arguments: args, outcome: type === "admit" ? "running" : "refused", at });
    this.changes.push(position);
    if (this.#waiting.size > 0) this.#stopWaiting(id);
    if (type === "admit") this.#running.set(id, position);
    if (marks) for (const label of marks) this.marks.set(label, at);
    this.#size += sizeOf(kept);
  }

  #settle({ id, outcome, result: kept, omitted, trusts }: SettleEvent, now: number): void {
    const position = this.#running.get(id);
    if (position === undefined) return;
    this.#running.delete(id);
    const { tool, arguments: args, at } = this.calls[position] as PastCall;
    const result = restore(kept, omitted);
    this.calls[position] =
      result === undefined ? { tool, arguments: args, outcome, at } : { tool, arguments: args, outcome, at, result };
    this.changes.push(position);
    if (trusts) this.vouchings.push({ values: trusts, at: now });
    this.#size += sizeOf(kept) + sizeOf(trusts);
  }
}
