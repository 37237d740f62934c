import type { SessionEvent } from "../../../runtime/agent/types.ts";
import type { Awaitable } from "../pipeline/pipeline.ts";

/** Keeps an append-only log of events for each session. An id is any string, and only ever data. */
export interface Store {
  /** Does no I/O. */
  open(session: string): SessionLog;
}

/**
 * One reader's place in a session's log. It is used one step at a time.
 * A method that throws leaves the place as it was, and the call is refused.
 */
export interface SessionLog {
  /** The events that this reader has neither read nor appended. */
  read(): Awaitable<News>;
  /** Adds events, all or none, and durably. False, with nothing added, if the log has changed since `read`. */
  append(events: readonly SessionEvent[]): Awaitable<boolean>;
}

export interface News {
  readonly events: readonly SessionEvent[];
  /** The log that was being read has expired, and `events` start a new one. */
  readonly restarted: boolean;
}

export interface StoreOptions {
  /** A session that has had no event for this long is dropped, whole. 30 days by default. */
  readonly expireAfterMs?: number | undefined;
}

export const HOUR_MS = 3_600_000;

/** Says which sessions are over, and when to look for them. */
export class Expiry {
  readonly afterMs: number;
  #nextSweep = 0;

  constructor({ expireAfterMs = 30 * 24 * HOUR_MS }: StoreOptions) {
    if (!(expireAfterMs > 0)) throw new RangeError("expireAfterMs must be a number above 0");
    this.afterMs = expireAfterMs;
  }

  isOver(lastEventAt: number, now = Date.now()): boolean {
    return now - lastEventAt > this.afterMs;
  }

  /** True at most once an hour, unless sessions are shorter than that. */
  isTimeToSweep(): boolean {
    if (Date.now() < this.#nextSweep) return false;
    this.#nextSweep = Date.now() + Math.min(HOUR_MS, this.afterMs);
    return true;
  }
}

interface MemoryLog {
  readonly events: SessionEvent[];
  lastEventAt: number;
}

const NO_NEWS: News = { events: [], restarted: false };

/** Shares sessions between the guards of one process. */
export function memoryStore(options: StoreOptions = {}): Store {
  const expiry = new Expiry(options);
  const logs = new Map<string, MemoryLog>();

  function current(session: string, now: number): MemoryLog {
    const known = logs.get(session);
    if (known && !expiry.isOver(known.lastEventAt, now)) return known;
    if (expiry.isTimeToSweep()) {
      for (const [id, { lastEventAt }] of logs) if (expiry.isOver(lastEventAt)) logs.delete(id);
    }
    const log = { events: [], lastEventAt: now };
    logs.set(session, log);
    return log;
  }

  return {
    open(session) {
      let log: MemoryLog | undefined;
      let seen = 0;
      let readAt = 0;
      return {
        read() {
          readAt = Date.now();
          const latest = current(session, readAt);
          if (latest === log && seen === log.events.length) return NO_NEWS;
          const restarted = log !== undefined && log !== latest;
          const events = latest.events.slice(restarted ? 0 : seen);
          log = latest;
          seen = latest.events.length;
          return { events, restarted };
        },
        append(events) {
          if (!log || log !== logs.get(session) || log.events.length !== seen) return false;
          for (const event of events) seen = log.events.push(event);
          log.lastEventAt = readAt;
          return true;
        },
      };
    },
  };
}
