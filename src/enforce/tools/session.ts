import { feedback } from "../../../runtime/feedback.ts";
import type { Verdict } from "../../../runtime/types.ts";
import type { Anchor } from "../../../runtime/values/index.ts";
import { type CallOutcome, History } from "./history.ts";

/** What a session needs of a verdict. `value` holds the arguments as they were judged. */
export type Judgement = Pick<Verdict, "decision" | "failed" | "errors"> & { readonly value?: unknown };

/** What a refused call gives the model in place of a result. */
export interface Refusal {
  readonly refused: true;
  readonly feedback: string;
}

export interface ToolCall<Result, Ruling extends Judgement> {
  readonly tool: string;
  readonly arguments: unknown;
  /** Whether later calls wait for this one to end. They always wait until it is in the history. */
  readonly exclusive: boolean;
  readonly signal?: AbortSignal;
  judge(state: () => Promise<Anchor<unknown>>): Promise<Ruling>;
  approve?(ruling: Ruling): boolean | Promise<boolean>;
  /** If this throws, the call does not run. */
  record?(ruling: Ruling, cleared: boolean): void | Promise<void>;
  run(args: unknown): Promise<Result>;
  outcomeOf?(result: Result): CallOutcome;
}

/** One agent's tool calls, judged one at a time, each knowing of all those before it. */
export class ToolSession {
  readonly history = new History();
  readonly #state: () => unknown;
  readonly #now: () => number;
  #lastTurn: Promise<void> = Promise.resolve();

  constructor(state: () => unknown = () => ({}), now: () => number = Date.now) {
    this.#state = state;
    this.#now = now;
  }

  async call<Result, Ruling extends Judgement>(call: ToolCall<Result, Ruling>): Promise<Result | Refusal> {
    const endTurn = await this.#takeTurn();
    try {
      call.signal?.throwIfAborted();
      const { ruling, cleared } = await this.#decide(call);
      await call.record?.(ruling, cleared);
      call.signal?.throwIfAborted();
      const end = this.history.add(call.tool, ruling.value ?? call.arguments, this.#now());
      if (!cleared) {
        end("refused");
        return refusal(ruling, call.approve !== undefined);
      }
      if (!call.exclusive) endTurn();
      try {
        const result = await call.run(ruling.value);
        end(call.outcomeOf?.(result) ?? "succeeded");
        return result;
      } catch (error) {
        if (!call.signal?.aborted) end("failed");
        throw error;
      }
    } finally {
      endTurn();
    }
  }

  #takeTurn(): Promise<() => void> {
    const previous = this.#lastTurn;
    return new Promise((start) => {
      this.#lastTurn = new Promise((end) => previous.then(() => start(end)));
    });
  }

  // A person can take minutes to answer, so an approved call is judged again on the state as it is by then.
  // A yes covers the rules and the arguments that were shown.
  async #decide<Ruling extends Judgement>(
    call: ToolCall<unknown, Ruling>,
  ): Promise<{ ruling: Ruling; cleared: boolean }> {
    const approved = new Set<string>();
    for (;;) {
      const ruling = await call.judge(async () => this.history.addTo(await this.#state(), this.#now()));
      if (ruling.decision !== "confirm") return { ruling, cleared: ruling.decision === "allow" };
      const questions = ruling.failed.map((rule) => JSON.stringify([rule, ruling.value]));
      if (approved.size > 0 && questions.every((question) => approved.has(question))) return { ruling, cleared: true };
      if ((await call.approve?.(ruling)) !== true) return { ruling, cleared: false };
      for (const question of questions) approved.add(question);
    }
  }
}

function refusal({ decision, errors }: Judgement, asked: boolean): Refusal {
  const why = asked ? "Approval was not given" : "Nobody can be asked for approval";
  const ending = decision === "confirm" ? `\n${why}, so the call did not run.` : "";
  return { refused: true, feedback: feedback(decision, errors) + ending };
}

/** The judgement on a call that no ruleset covers and the user has let through. */
export function passed(value: unknown): Judgement {
  return { decision: "allow", failed: [], errors: [], value };
}
