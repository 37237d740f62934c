import { randomUUID } from "node:crypto";
import { rulesetAgent, stateHistory } from "../../../runtime/agent/rulesets.ts";
import type { Agent, AgentVerdict, Ending, Settlement, ToolFacts } from "../../../runtime/agent/types.ts";
import { isObject } from "../../../runtime/json.ts";
import type { Ruleset } from "../../../runtime/types.ts";
import { andThen, Pipeline, type Recorder } from "../pipeline/pipeline.ts";
import { type CallRuling, Conversation, type Ticket } from "../sessions/conversation.ts";
import { Recording } from "../sessions/recording.ts";
import { memoryStore, type Store } from "../sessions/store.ts";
import { endingOfMcp, mcpError, redactContent } from "./content.ts";
import { Gate } from "./gate.ts";
import { finalResult, type Run, type ToolPipeline, type TurnTaker, turnTaker } from "./runner.ts";
import type { AgentGuard, AgentGuardOptions, Execute, ToolGuard, ToolGuardOptions } from "./types.ts";

type Options = ToolGuardOptions | AgentGuardOptions;
type AnyExecute = Execute<never, never, unknown>;

/** Makes the guard for one conversation, where each tool brings its own ruleset. */
export function toolGuard(options?: ToolGuardOptions): ToolGuard;
/** Makes the guard for one conversation, under an agent policy. */
export function toolGuard<State, Tools, Rule extends string = string>(
  options: AgentGuardOptions<State, Tools, Rule>,
): AgentGuard<Tools, Rule>;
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
  const recorder = recorderOf(options);
  const pipeline = new Pipeline(conversation, recorder);
  const approver = approverOf(options);
  const run = turnTaker(approver);
  const verdictOf = ({ verdict }: CallRuling) => verdict as AgentVerdict<never>;
  const agent = options.agent as Agent;
  return {
    session,
    user: (text) => conversation.user(text),
    wrap(tool, execute) {
      if (typeof tool !== "string") throw new TypeError("a guard with an agent wraps a tool by its name");
      const { readsState, redactors } = agent.tool(tool);
      return wrapped(run, pipeline, { tool, turn: readsState ? "hold" : "none", redactors }, execute) as never;
    },
    admit: async (tool, args, given) => andThen(pipeline.admit({ tool, arguments: args, id: given?.id }), verdictOf),
    approve: async (id) => andThen(pipeline.approve({ id }), verdictOf),
    refuse: (id) => conversation.withdraw({ id }),
    withdraw: (id) => conversation.withdraw({ id, cleared: true }),
    settle: async (id, ending) => pipeline.settle({ id }, ending),
    "~gate": new Gate({ agent, conversation, recorder, run, approver }),
  };
}

function rulesetGuard(conversation: Conversation, options: Options): ToolGuard {
  const run = turnTaker(approverOf(options));
  const under = (rules: Pick<Ruleset, "name" | "guard"> | "pass"): Conversation =>
    conversation.judgedBy(rulesetAgent("", () => rules));
  return {
    wrap(ruleset, execute, tool = ruleset?.name) {
      if (typeof ruleset?.guard !== "function")
        throw new TypeError("a guard without an agent wraps a tool in a ruleset");
      return wrapped(run, new Pipeline(under(ruleset), recorderOf(options)), { tool, turn: "hold" }, execute) as never;
    },
    pass(tool, execute) {
      const pipeline = new Pipeline(under("pass"));
      return (args, ...rest) =>
        wrapped(run, pipeline, { tool, turn: "wait" }, () => execute(args, ...rest))(args, ...rest) as never;
    },
    get history() {
      return [...stateHistory(conversation.session)];
    },
  };
}

function recorderOf({ onDecision }: Options): Recorder<CallRuling, Ticket, Settlement> {
  if (!onDecision) return {};
  return {
    decided: ({ verdict, asked, shadow }, fate) =>
      onDecision({
        tool: verdict.tool,
        // An audit must show that the call needed its yes.
        verdict: asked ? { ...asked, stateHash: verdict.stateHash } : verdict,
        runs: fate === "runs",
        ...(shadow && { shadow }),
      }),
  };
}

const approverOf = ({ approve }: Options): Run["approver"] =>
  approve && (({ verdict }) => approve({ tool: verdict.tool, verdict }));

type Wrapping = { readonly tool: string } & Pick<Run, "turn"> & Pick<ToolFacts, "redactors">;

function wrapped(run: TurnTaker, pipeline: ToolPipeline, { tool, turn, redactors }: Wrapping, work: AnyExecute) {
  return async (args: unknown, ...rest: unknown[]): Promise<unknown> => {
    // The `ai` package passes `{ abortSignal }` after the arguments, MCP's SDK 1 `{ signal }` and its SDK 2 `{ mcpReq }`.
    const { abortSignal, mcpReq, signal = abortSignal ?? mcpReq?.signal, sendNotification } = Object(rest[0]);
    const isMcpHandler = Boolean(mcpReq ?? sendNotification);
    let output: unknown;
    async function execute(value: unknown): Promise<Ending> {
      output = await finalResult(work(value as never, ...(rest as never)));
      return isMcpHandler && isObject(output) ? endingOfMcp(output) : { result: output };
    }
    const how = { tool, turn, signal: signal instanceof AbortSignal ? signal : undefined, execute };
    const ended = await run(pipeline, { tool, arguments: args }, how);
    if ("refused" in ended) return isMcpHandler ? { ...ended, ...mcpError(ended.feedback) } : ended;
    if (isMcpHandler && ended.withheld) return mcpError(String(ended.result));
    if (isMcpHandler && isObject(output)) return redactContent(output, redactors);
    if ("error" in ended) throw ended.error;
    return ended.result;
  };
}
