import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { rulesetAgent, stateHistory } from "../../../runtime/agent/rulesets.ts";
import type { Agent, Settlement } from "../../../runtime/agent/types.ts";
import type { Ruleset } from "../../../runtime/types.ts";
import { andThen, type Fate, Pipeline } from "../pipeline/pipeline.ts";
import { type CallRuling, Conversation } from "../sessions/conversation.ts";
import { Recording } from "../sessions/recording.ts";
import { memoryStore, type Store } from "../sessions/store.ts";
import { type Refusal, type Run, Runner, type ToolPipeline } from "./runner.ts";
import type { AgentGuard, AgentGuardOptions, CallVerdict, Execute, ToolGuard, ToolGuardOptions } from "./types.ts";

type Options = ToolGuardOptions | AgentGuardOptions;
type AnyExecute = Execute<never, never, unknown>;
type Wrapped = (args: unknown, ...rest: unknown[]) => Promise<unknown>;

/** Makes the guard for one conversation, where each tool brings its own ruleset. */
export function toolGuard(options?: ToolGuardOptions): ToolGuard;
/** Makes the guard for one conversation, under an agent policy. */
export function toolGuard<State, Tools>(options: AgentGuardOptions<State, Tools>): AgentGuard<Tools>;
export function toolGuard(options: Options = {}): AgentGuard | ToolGuard {
  const { session = randomUUID(), record } = options;
  const { agent = NO_TOOLS, shadow } = options as { agent?: Agent; shadow?: Agent };
  // A misspelt export is undefined, and must not pass for the absence of a policy.
  if (("agent" in options && options.agent?.kind !== "agent") || (shadow && shadow.kind !== "agent"))
    throw new TypeError("`agent` and `shadow` each take an agent that a policy declares");
  if (shadow && !options.agent) throw new TypeError("`shadow` goes with `agent`");
  if (typeof session !== "string" || session === "") throw new TypeError("`session` must be a string, and not empty");

  const store = options.store ?? (options.session === undefined ? undefined : defaultStore(agent));
  const recording = record === undefined ? undefined : new Recording(record, session);
  const conversation = new Conversation({ ...options, agent, shadow, session, store, recording });
  return options.agent ? agentGuard(conversation, session, options) : rulesetGuard(conversation, options);
}

const NO_TOOLS = /* @__PURE__ */ rulesetAgent("", () => undefined);

const defaultStores = new Map<string, Store>();

/** Guards that name the same agent and session share it, so that a guard for each request forgets nothing. */
function defaultStore({ name }: Agent): Store {
  const store = defaultStores.get(name) ?? memoryStore();
  defaultStores.set(name, store);
  return store;
}

function agentGuard(conversation: Conversation, session: string, options: Options): AgentGuard {
  const pipeline = pipelineOf(conversation, options);
  const wrap = wrapper(options);
  const verdictOf = ({ verdict }: CallRuling) => verdict as CallVerdict<never>;
  return {
    session,
    user: (text) => conversation.user(text),
    wrap(tool, execute) {
      if (typeof tool !== "string") throw new TypeError("a guard with an agent wraps a tool by its name");
      return wrap(pipeline, tool, execute, conversation.readsState(tool) ? "hold" : "none") as never;
    },
    admit: async (tool, args, given) => andThen(pipeline.admit({ tool, arguments: args, id: given?.id }), verdictOf),
    approve: async (id) => andThen(pipeline.approve({ id }), verdictOf),
    refuse: (id) => conversation.withdraw({ id }),
    withdraw: (id) => conversation.withdraw({ id, cleared: true }),
    settle: async (id, ending) => pipeline.settle({ id }, ending),
  };
}

function rulesetGuard(conversation: Conversation, options: Options): ToolGuard {
  const wrap = wrapper(options);
  const under = (rules: Pick<Ruleset<unknown, never>, "name" | "guard"> | "pass"): Conversation =>
    conversation.judgedBy(rulesetAgent("", () => rules));
  return {
    wrap(ruleset, execute, tool = ruleset?.name) {
      if (typeof ruleset?.guard !== "function")
        throw new TypeError("a guard without an agent wraps a tool in a ruleset");
      return wrap(pipelineOf(under(ruleset), options), tool, execute, "hold") as never;
    },
    pass(tool, execute) {
      const pipeline = new Pipeline(under("pass"));
      return (args, ...rest) => wrap(pipeline, tool, () => execute(args, ...rest), "wait")(args, ...rest) as never;
    },
    get history() {
      return [...stateHistory(conversation.session)];
    },
  };
}

function pipelineOf(conversation: Conversation, { onDecision }: Options): ToolPipeline {
  const decided = ({ verdict, asked, shadow }: CallRuling, fate: Fate): unknown =>
    onDecision?.({
      tool: verdict.tool,
      // An audit must show that the call needed its yes.
      verdict: asked ? { ...asked, stateHash: verdict.stateHash } : verdict,
      runs: fate === "runs",
      ...(shadow && { shadow }),
    });
  return new Pipeline(conversation, onDecision && { decided });
}

/** Gives the function that wraps the tools of one guard, which take turns with each other. */
function wrapper({ approve }: Options) {
  const runner = new Runner();
  const approver = approve && (({ verdict }: CallRuling) => approve({ tool: verdict.tool, verdict }));
  const caller = new AsyncLocalStorage<{ readonly tool: string }>();
  let holder: { readonly tool: string } | undefined;

  async function holding(tool: string, work: () => Promise<unknown>): Promise<unknown> {
    holder = { tool };
    try {
      return await caller.run(holder, work);
    } finally {
      holder = undefined;
      // While it is on, it slows every promise in the process.
      caller.disable();
    }
  }

  return (pipeline: ToolPipeline, tool: string, execute: AnyExecute, turn: Run["turn"]): Wrapped =>
    async (args, ...rest) => {
      // A call from inside the tool whose turn it is would wait for that tool to end, for ever.
      if (holder && turn !== "none" && caller.getStore() === holder)
        throw new Error(`${holder.tool} cannot call ${tool}: they take turns on one guard`);
      const ended = await runner.run(
        pipeline,
        { tool, arguments: args },
        {
          turn,
          approver,
          signal: abortSignalIn(rest[0]),
          async execute(value) {
            const work = () => finalResult(execute(value as never, ...(rest as never)));
            return { result: await (turn === "hold" ? holding(tool, work) : work()) };
          },
        },
      );
      return resultOf(ended as Refusal | Settlement);
    };
}

function resultOf(ended: Refusal | Settlement): unknown {
  if ("refused" in ended) return ended;
  if ("error" in ended) throw ended.error;
  return ended.result;
}

/** The `ai` package passes `{ abortSignal }` after the arguments, and MCP servers `{ signal }`. */
function abortSignalIn(context: unknown): AbortSignal | undefined {
  const { abortSignal, signal = abortSignal } = Object(context);
  return signal instanceof AbortSignal ? signal : undefined;
}

/** A tool that streams has not finished until its last value, which is its result. */
async function finalResult(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}
