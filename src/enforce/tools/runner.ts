import { AsyncLocalStorage } from "node:async_hooks";
import type { Ending, Settlement } from "../../../runtime/agent/types.ts";
import type { Approver, Fate, Pipeline } from "../pipeline/pipeline.ts";
import type { CallRuling, Ticket, ToolCall } from "../sessions/conversation.ts";

export type ToolPipeline<Call = ToolCall> = Pipeline<Call, CallRuling, Ticket, Ending, Settlement>;

/** What a refused call gives the model in place of a result. */
export interface Refusal {
  readonly refused: true;
  readonly feedback: string;
}

export interface Run {
  /** `hold`: no other call has a turn until this one has ended. `wait`: until it is admitted. */
  readonly turn: "hold" | "wait" | "none";
  readonly approver?: Approver<CallRuling> | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Gets the arguments that were judged. It gives nothing if the call has only been started. */
  execute(args: unknown, ticket: Ticket): Promise<Ending | undefined>;
}

const noTurn = (): void => {};

/** Takes one conversation's tool calls through the pipeline. Calls whose rules read state take turns, in order. */
export class Runner {
  #lastTurn: Promise<void> = Promise.resolve();

  /** It rejects if the host fails or the call is aborted. A call that is aborted as it runs stays counted. */
  async run<Call>(pipeline: ToolPipeline<Call>, call: Call, run: Run): Promise<Refusal | Settlement | undefined> {
    const { turn, approver, signal } = run;
    let endTurn = turn === "none" ? noTurn : await this.#takeTurn();
    // A person can take minutes to answer, and holds up nothing meanwhile.
    const ask: Approver<CallRuling> = async (question) => {
      endTurn();
      const answer = await approver?.(question, signal);
      if (answer === true && turn !== "none") endTurn = await this.#takeTurn();
      return answer;
    };
    try {
      signal?.throwIfAborted();
      const { ruling, fate } = await pipeline.clear(call, approver && ask, signal);
      if (fate === "runs" && signal?.aborted) await pipeline.withdraw(ruling);
      signal?.throwIfAborted();
      if (fate !== "runs") return refusal(ruling, fate);
      if (turn === "wait") endTurn();
      const ending = await run.execute(ruling.verdict.value, ruling).catch((error) => {
        signal?.throwIfAborted();
        return { error };
      });
      return ending && (await pipeline.settle(ruling, ending));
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
}

export function refusal({ verdict }: CallRuling, fate: Fate): Refusal {
  const why = fate === "unasked" ? "Nobody can be asked for approval" : "Approval was not given";
  return {
    refused: true,
    feedback: verdict.feedback + (fate === "denied" ? "" : `\n${why}, so the call did not run.`),
  };
}

interface OwnRun extends Pick<Run, "turn" | "signal"> {
  readonly tool: string;
  execute(args: unknown): Promise<Ending>;
}

export type TurnTaker = <Call>(pipeline: ToolPipeline<Call>, call: Call, run: OwnRun) => Promise<Refusal | Settlement>;

/** A runner for tools of this process, which may call each other. */
export function turnTaker(approver: Run["approver"]): TurnTaker {
  const runner = new Runner();
  const caller = new AsyncLocalStorage<OwnRun>();
  let holder: OwnRun | undefined;

  async function holding(run: OwnRun, args: unknown): Promise<Ending> {
    holder = run;
    try {
      return await caller.run(run, run.execute, args);
    } finally {
      holder = undefined;
      // While it is on, it slows every promise in the process.
      caller.disable();
    }
  }

  return (pipeline, call, run) => {
    const { tool, turn, signal } = run;
    // A call from inside the tool whose turn it is would wait for that tool to end, for ever.
    if (holder && turn !== "none" && caller.getStore() === holder)
      throw new Error(`${holder.tool} cannot call ${tool}: they take turns on one guard`);
    const execute = turn === "hold" ? (args: unknown) => holding(run, args) : run.execute;
    return runner.run(pipeline, call, { turn, approver, signal, execute }) as Promise<Refusal | Settlement>;
  };
}

/** A tool that streams has not finished until its last value, which is its result. */
export async function finalResult(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}
