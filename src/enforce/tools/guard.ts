import { AsyncLocalStorage } from "node:async_hooks";
import type { GuardResult, Ruleset } from "../../../runtime/types.ts";
import type { PastCall } from "./history.ts";
import { passed, type Refusal, ToolSession } from "./session.ts";

export interface JudgedCall {
  readonly tool: string;
  /** `verdict.value` holds the repaired arguments, and `verdict.errors` the reasons. */
  readonly verdict: GuardResult;
}

export interface ToolGuardOptions {
  /** Gives the current state. It is called anew for each tool call. */
  readonly state?: () => object | Promise<object>;
  /** Asked about a call that needs confirmation. Only `true` lets it run. */
  readonly approve?: (call: JudgedCall) => boolean | Promise<boolean>;
  /** Told of each verdict before the call runs. If it throws, the call does not run. */
  readonly onDecision?: (call: JudgedCall & { readonly runs: boolean }) => void | Promise<void>;
  readonly now?: () => number;
}

type Execute<Args, Rest extends unknown[], Result> = (
  args: Args,
  ...rest: Rest
) => Result | PromiseLike<Result> | AsyncIterable<Result>;

export interface ToolGuard {
  /** Guards a tool's `execute`. In the history, the tool has the ruleset's name unless it is given another. */
  wrap<Proposal, Args extends Proposal, Rest extends unknown[], Result>(
    ruleset: Pick<Ruleset<Proposal, never>, "name" | "guard">,
    execute: Execute<Args, Rest, Result>,
    tool?: string,
  ): (args: unknown, ...rest: Rest) => Promise<Result | Refusal>;
  /** For a tool that has no rules of its own, but that other rules need to see in the history. */
  pass<Args, Rest extends unknown[], Result>(
    tool: string,
    execute: Execute<Args, Rest, Result>,
  ): (args: Args, ...rest: Rest) => Promise<Result>;
  readonly history: readonly PastCall[];
}

/** Makes the guard for one conversation. All the tools that it wraps share one history and one queue. */
export function toolGuard({ state, approve, onDecision, now }: ToolGuardOptions = {}): ToolGuard {
  const session = new ToolSession(state, now);
  const caller = new AsyncLocalStorage<{ readonly tool: string }>();
  let running: { readonly tool: string } | undefined;

  // A call from inside a guarded tool would wait for that tool to end, for ever.
  function refuseNesting(tool: string): void {
    const outer = caller.getStore();
    if (outer && outer === running) throw new Error(`${outer.tool} cannot call ${tool}: they take turns on one guard`);
  }

  return {
    wrap:
      (ruleset, execute, tool = ruleset.name) =>
      async (args, ...rest) => {
        refuseNesting(tool);
        return session.call({
          tool,
          arguments: args,
          exclusive: true,
          signal: abortSignalIn(rest[0]),
          judge: async (current) => ruleset.guard(args, (await current()) as never),
          approve: approve && ((verdict) => approve({ tool, verdict })),
          record: (verdict, runs) => onDecision?.({ tool, verdict, runs }),
          async run(value) {
            running = { tool };
            try {
              return await caller.run(running, () => finalResult(execute(value as never, ...rest)));
            } finally {
              running = undefined;
            }
          },
        });
      },

    pass:
      (tool, execute) =>
      async (args, ...rest) => {
        refuseNesting(tool);
        const signal = abortSignalIn(rest[0]);
        const run = () => finalResult(execute(args, ...rest));
        return session.call({
          tool,
          arguments: args,
          exclusive: false,
          signal,
          judge: async () => passed(args),
          run,
        }) as ReturnType<typeof run>;
      },

    get history() {
      return session.history.calls;
    },
  };
}

/** The `ai` package passes `{ abortSignal }` after the arguments, and MCP servers `{ signal }`. */
function abortSignalIn(context: unknown): AbortSignal | undefined {
  const { abortSignal, signal = abortSignal } = Object(context);
  return signal instanceof AbortSignal ? signal : undefined;
}

/** A tool that streams has not finished until its last value, which is its result. */
async function finalResult<Result>(output: Result | PromiseLike<Result> | AsyncIterable<Result>): Promise<Result> {
  if (!(Symbol.asyncIterator in Object(output))) return output as Result | PromiseLike<Result>;
  let last: Result | undefined;
  for await (last of output as AsyncIterable<Result>);
  return last as Result;
}
