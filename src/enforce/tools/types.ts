import type { HistoryEntry } from "../../../runtime/agent/rulesets.ts";
import type { Agent, AgentVerdict, Ending, Settlement } from "../../../runtime/agent/types.ts";
import type { Ruleset } from "../../../runtime/types.ts";
import type { Anchor } from "../../../runtime/values/anchor.ts";
import type { Awaitable } from "../pipeline/pipeline.ts";
import type { Store } from "../sessions/store.ts";
import type { Gate } from "./gate.ts";
import type { Refusal } from "./runner.ts";

export type CallOutcome = HistoryEntry["outcome"];

export interface JudgedCall {
  readonly tool: string;
  /** `verdict.value` holds the repaired arguments, and `verdict.errors` the reasons. */
  readonly verdict: AgentVerdict;
}

export interface DecidedCall extends JudgedCall {
  readonly runs: boolean;
  /** What the shadow policy would have said. */
  readonly shadow?: AgentVerdict;
}

interface SharedOptions {
  /** Names the conversation. The host chooses it, never the model. */
  readonly session?: string | undefined;
  readonly store?: Store | undefined;
  /** Asked about a wrapped call that needs confirmation. Only `true` lets it run. */
  readonly approve?: ((call: JudgedCall) => Awaitable<boolean>) | undefined;
  /** Told of each verdict before the call runs. If it throws, the call does not run. */
  readonly onDecision?: ((call: DecidedCall) => unknown) | undefined;
  readonly now?: (() => number) | undefined;
  /** The file to which a transcript is appended, for `shield replay`. */
  readonly record?: string | undefined;
}

/** One of an agent's tools, with its arguments as its contract has repaired them. */
type CallOf<Tools> = { [Tool in keyof Tools]: { readonly tool: Tool; readonly arguments: Tools[Tool] } }[keyof Tools];

type StateSource<State, Tools> =
  ((call: CallOf<Tools>) => State | Anchor<State> | PromiseLike<State | Anchor<State>>) | State | Anchor<State>;

export interface ToolGuardOptions extends SharedOptions {
  readonly agent?: undefined;
  /** Gives the current state. It is called anew for each tool call. */
  readonly state?: StateSource<object, Record<string, unknown>>;
}

/** TypeScript does not know the `kind` of what `load` gives. */
type AgentExport<State, Tools, Rule extends string = string> = Omit<Agent<State, Tools, Rule>, "kind" | "with"> & {
  readonly kind: string;
};

export type AgentGuardOptions<
  State = unknown,
  Tools = Record<string, unknown>,
  Rule extends string = string,
> = SharedOptions & {
  readonly agent: AgentExport<State, Tools, Rule>;
  /** Judged too, and reported to `onDecision`, but never enforced. */
  readonly shadow?: AgentExport<unknown, unknown> | undefined;
} & NoInfer<StateOption<unknown extends State ? object : State, Tools>>;

/** It may be left out only if the agent needs no field of it. */
type StateOption<State, Tools> = object extends State
  ? { readonly state?: StateSource<State, Tools> }
  : { readonly state: StateSource<State, Tools> };

export type Execute<Args, Rest extends unknown[], Result> = (
  args: Args,
  ...rest: Rest
) => Result | PromiseLike<Result> | AsyncIterable<Result>;

/** Where no contract says what the arguments are, the tool's own word is taken. */
type Checked<Proposal, Claimed> = unknown extends Proposal ? Claimed : Proposal;

/** An MCP server's handler gives a tool error in place of anything else. */
type Guarded<Result, Rest, Instead> = Rest extends [{ mcpReq: unknown } | { sendNotification: unknown }]
  ? Result
  : Result | Instead;

type ArgumentsOf<Tools, Tool> = Tool extends keyof Tools ? Tools[Tool] : unknown;

export interface ToolGuard {
  /** Guards a tool's `execute`. In the history, the tool has the ruleset's name unless it is given another. */
  wrap<Proposal, Args, Rest extends unknown[], Result>(
    ruleset: Pick<Ruleset<Proposal>, "name" | "guard">,
    execute: Execute<Checked<NoInfer<Proposal>, Args>, Rest, Result>,
    tool?: string,
  ): (args: unknown, ...rest: Rest) => Promise<Guarded<Result, Rest, Refusal>>;
  /** For a tool that has no rules of its own, but that other rules need to see in the history. */
  pass<Args, Rest extends unknown[], Result>(
    tool: string,
    execute: Execute<Args, Rest, Result>,
  ): (args: Args, ...rest: Rest) => Promise<Result>;
  readonly history: readonly HistoryEntry[];
}

export interface AgentGuard<Tools = Record<string, unknown>, Rule extends string = string> {
  /** The session's id, which is made up if none was given. */
  readonly session: string;
  /** Tells of a message that the user wrote. */
  user(text: string): Promise<void>;
  /** `admit`, `approve` and `settle` around a tool's `execute`. A result that is withheld is a message. */
  wrap<Tool extends string, Args, Rest extends unknown[], Result>(
    tool: Tool,
    execute: Execute<Checked<ArgumentsOf<Tools, Tool>, Args>, Rest, Result>,
  ): (args: unknown, ...rest: Rest) => Promise<Guarded<Result, Rest, Refusal | string>>;
  /** Judges a call. If it is allowed, it counts as running from now on. `id` is the host's own name for it. */
  admit<Tool extends string>(
    tool: Tool,
    args: unknown,
    options?: { readonly id?: string },
  ): Promise<AgentVerdict<ArgumentsOf<Tools, Tool>, Rule>>;
  /** After a person's yes, judges a waiting call again. */
  approve<Args = Tools[keyof Tools]>(id: string): Promise<AgentVerdict<Args, Rule>>;
  /** After a person's no, enters a waiting call as refused. */
  refuse(id: string): Promise<void>;
  /** Takes off the count a call that was admitted, but that you know never started. Its marks stay. */
  withdraw(id: string): Promise<void>;
  /** Tells how a call ended. Give the model the `result` or `error` that comes back, not the tool's own. */
  settle(id: string, ending: Ending): Promise<Settlement>;
  /** For the framework adapters only. */
  readonly "~gate": Gate;
}
