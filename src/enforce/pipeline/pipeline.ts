import type { Outcome } from "../../../runtime/types.ts";

export type Awaitable<T> = T | Promise<T>;

/** A host's promise may be of another kind than ours, as a database's query is. */
export const isPending = <Value>(value: Awaitable<Value>): value is Promise<Value> =>
  typeof (value as Partial<Promise<Value>> | undefined)?.then === "function";

/** Like `await`, but it costs no turn of the queue where there is nothing to wait for. */
export const andThen = <Value, Result>(
  value: Awaitable<Value>,
  next: (value: Value) => Awaitable<Result>,
): Awaitable<Result> => (isPending(value) ? Promise.resolve(value).then(next) : next(value));

/** Like `try` and `catch` around an `await`, in the same way. */
export function orElse<Result>(work: () => Awaitable<Result>, recover: (error: unknown) => Result): Awaitable<Result> {
  try {
    const result = work();
    return isPending(result) ? Promise.resolve(result).catch(recover) : result;
  } catch (error) {
    return recover(error);
  }
}

/** What the pipeline needs to know of a judge's answer. */
export interface Judged {
  /** What the rules say. It stays `confirm` once a person has agreed. */
  readonly decision: Outcome;
  /** Whether the call may run: it is allowed, or every question about it has had its yes. */
  readonly cleared: boolean;
}

/** Decides calls. A `Ticket` is as much of a ruling as names its call. */
export interface Judge<Call, Ruling extends Judged & Ticket, Ticket = Ruling, Ending = void, Settled = void> {
  /** A call that is cleared counts from this moment, for every later one. */
  admit(call: Call): Awaitable<Ruling>;
  /** Judges again after a yes. The ruling may hold a new question. */
  approve(ticket: Ticket): Awaitable<Ruling>;
  /** A call that was cleared, or that waits for a yes, will not run after all. */
  withdraw?(ticket: Ticket & Pick<Judged, "cleared">): Awaitable<void>;
  settle(ticket: Ticket, ending: Ending): Awaitable<Settled>;
}

/** Puts a question to a person. Only `true` is a yes. */
export type Approver<Ruling> = (ruling: Ruling, signal?: AbortSignal) => unknown;

/** `waiting`: the host will ask by itself. `unasked`: there is nobody to ask. */
export type Fate = "runs" | "denied" | "waiting" | "unasked" | "declined" | "aborted";

export interface Recorder<Ruling, Ticket = Ruling, Settled = void> {
  /** Told before the call runs. If it throws, the call does not run. */
  decided?(ruling: Ruling, fate: Fate): unknown;
  settled?(ticket: Ticket, settled: Settled): unknown;
}

/** Takes a call from its judging to its outcome. Every way of enforcing a policy is an adapter on this. */
export class Pipeline<Call, Ruling extends Judged & Ticket, Ticket = Ruling, Ending = void, Settled = void> {
  readonly #judge: Judge<Call, Ruling, Ticket, Ending, Settled>;
  readonly #recorder: Recorder<Ruling, Ticket, Settled>;

  constructor(judge: Judge<Call, Ruling, Ticket, Ending, Settled>, recorder: Recorder<Ruling, Ticket, Settled> = {}) {
    this.#judge = judge;
    this.#recorder = recorder;
  }

  admit(call: Call): Awaitable<Ruling> {
    return this.recorded(this.#judge.admit(call));
  }

  approve(ticket: Ticket): Awaitable<Ruling> {
    return this.recorded(this.#judge.approve(ticket));
  }

  settle(ticket: Ticket, ending: Ending): Awaitable<Settled> {
    const settled = this.#judge.settle(ticket, ending);
    return this.#recorder.settled ? this.#recordSettled(ticket, settled) : settled;
  }

  /** `admit`, then `approve` for each yes, with one record of how it came out. The call may start if it `runs`. */
  async clear(call: Call, approver?: Approver<Ruling>, signal?: AbortSignal): Promise<{ ruling: Ruling; fate: Fate }> {
    let ruling = await this.#judge.admit(call);
    let fate = fateOf(ruling);
    try {
      while (fate === "waiting" && !signal?.aborted) {
        if (!approver) fate = "unasked";
        else if ((await approver(ruling, signal)) !== true) fate = "declined";
        else {
          ruling = await this.#judge.approve(ruling);
          fate = fateOf(ruling);
        }
      }
      if (signal?.aborted && (fate === "runs" || fate === "waiting")) fate = "aborted";
      await this.#recorder.decided?.(ruling, fate);
    } catch (error) {
      await this.withdraw(ruling);
      throw error;
    }
    if (fate !== "runs") await this.withdraw(ruling);
    return { ruling, fate };
  }

  /** For a call that will not start after all. */
  async withdraw(ruling: Ruling): Promise<void> {
    if (ruling.decision !== "deny") await this.#judge.withdraw?.(ruling);
  }

  /** Tells the recorder of a ruling. If that fails, the call is withdrawn. */
  recorded(ruling: Awaitable<Ruling>): Awaitable<Ruling> {
    return this.#recorder.decided ? this.#recordDecided(ruling) : ruling;
  }

  async #recordDecided(judged: Awaitable<Ruling>): Promise<Ruling> {
    const ruling = await judged;
    try {
      await this.#recorder.decided?.(ruling, fateOf(ruling));
    } catch (error) {
      await this.withdraw(ruling);
      throw error;
    }
    return ruling;
  }

  async #recordSettled(ticket: Ticket, settling: Awaitable<Settled>): Promise<Settled> {
    const settled = await settling;
    await this.#recorder.settled?.(ticket, settled);
    return settled;
  }
}

function fateOf({ decision, cleared }: Judged): Fate {
  if (cleared) return "runs";
  return decision === "confirm" ? "waiting" : "denied";
}
