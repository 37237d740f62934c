import type { Contract, RepairOptions } from "../contract/types.ts";
import type { Json } from "../json.ts";

import type { Externs, GuardResult, RuleResult, Supplied } from "../types.ts";
import type { Anchor } from "../values/anchor.ts";
import type { Redactor } from "./results.ts";
import type { Session } from "./session.ts";

export type CallOutcome = "running" | "succeeded" | "failed" | "refused";

/** A call as rules see it. */
export interface PastCall {
  readonly tool: string;
  readonly arguments: unknown;
  readonly outcome: CallOutcome;
  /** When it was admitted or refused, in milliseconds since 1970. */
  readonly at: number;
  readonly result?: unknown;
}

interface Stamped<Type> {
  /** The version of the log's format. */
  readonly v: 1;
  readonly type: Type;
  readonly at: number;
}

/** `text` is absent if no rule reads it. */
export interface UserEvent extends Stamped<"user"> {
  readonly text?: string;
}

/** A call awaits approval. Its arguments are whole, because another process may be the one to run it. */
export interface AskEvent extends Stamped<"ask"> {
  readonly id: string;
  readonly tool: string;
  readonly arguments: Json;
  /** The rules that a yes covers. */
  readonly rules: readonly string[];
}

/** `arguments` is absent if no rule reads it, and `omitted` names the fields that were left out of it. */
export interface CallEvent extends Stamped<"admit" | "refuse"> {
  readonly id: string;
  readonly tool: string;
  readonly arguments?: Json;
  readonly omitted?: readonly string[];
  readonly marks?: readonly string[];
}

/** `refused` is for an admitted call that was then not run. `omitted` is `true` if all of a result was left out. */
export interface SettleEvent extends Stamped<"settle"> {
  readonly id: string;
  readonly outcome: Exclude<CallOutcome, "running">;
  readonly result?: Json;
  readonly omitted?: readonly string[] | true;
  readonly trusts?: readonly (string | number)[];
}

/** One line of a session's log. Plain JSON. */
export type SessionEvent = UserEvent | AskEvent | CallEvent | SettleEvent;

/** An answer holds only once its events have been appended to the log that it was worked out from. */
export interface Answered<Answer> {
  readonly answer: Answer;
  readonly events: readonly SessionEvent[];
}

/** A value that a failing rule read. It may come from state, so it is for people and not for the model. */
export interface ValueRead {
  readonly rule: string;
  readonly label: string;
  readonly text: string;
}

export type AgentVerdict<Arguments = unknown, Rule extends string = string> = GuardResult<Arguments, Rule> & {
  /** Names the call to `approve`, `refuse` and `settle`. */
  readonly id: string;
  readonly tool: string;
  /** Only with `explain`. */
  readonly values?: readonly ValueRead[];
};

export interface Settlement {
  readonly outcome: "succeeded" | "failed";
  /** What the model may see: the result after redaction, or why it is withheld. Absent if `error` is there. */
  readonly result?: unknown;
  /** What was thrown. If redaction changed its message, a new `Error` with that message. */
  readonly error?: unknown;
  /** `result` is a message in place of the tool's result. */
  readonly withheld: boolean;
  /** The `after` rules that withheld it. */
  readonly failed: readonly string[];
  readonly warnings: readonly string[];
  readonly results: readonly RuleResult[];
  /** Why a rule could not be evaluated. It is for the host, and not for the model. */
  readonly details?: readonly string[];
}

export interface Moment {
  /** Milliseconds since 1970. */
  readonly now: number;
  /** Other agents that read this log. What their rules read is kept too. */
  readonly readers?: readonly Pick<Agent, "tool" | "readsMessages">[];
}

export interface Judging<State> extends Moment {
  /** Not needed for a tool whose rules do not read it. */
  readonly state?: State | Anchor<State>;
  /** Enters the call as admitted whatever the verdict, because it did happen. */
  readonly assume?: boolean;
  /** Fills the verdict's `values`. */
  readonly explain?: boolean;
  readonly repair?: RepairOptions;
}

export interface Proposed {
  readonly tool: string;
  readonly arguments: unknown;
  /** The host's own name for the call. By default, its place in the log. */
  readonly id?: string;
}

/** What is read of a value: all of it, or some of its fields. */
export type Reading = true | readonly string[];

/** What later rules read of a call, and so what the log keeps. `refused` is for the arguments of a refused one. */
export interface Keeps {
  readonly arguments?: Reading;
  readonly refused?: Reading;
  readonly result?: Reading;
}

export interface ToolFacts {
  /** Whether a block names it. */
  readonly listed: boolean;
  /** False if every call of it is denied. */
  readonly possible: boolean;
  readonly readsState: boolean;
  readonly contract?: Contract;
  readonly keeps: Keeps;
  /** What `redact` does to its results, for a host whose results come wrapped in more than `settle` is given. */
  readonly redactors?: readonly Redactor[];
}

/**
 * Each step is pure: it changes nothing, and gives the events to append. `Tools` maps a tool's name to its
 * arguments' type. A step that is given an `id` throws an `UnknownCall` unless that call is waiting for it.
 */
export interface Agent<State = unknown, Tools = Record<string, unknown>, Rule extends string = string, Host = Externs> {
  readonly kind: "agent";
  readonly name: string;
  readonly policyHash: string;
  readonly readsMessages: boolean;
  /** For type inference only. */
  readonly "~types"?: { readonly state: State; readonly tools: Tools; readonly rules: Rule };
  tool(name: string): ToolFacts;
  user(session: Session, message: Moment & { readonly text: string }): Answered<undefined>;
  /** `allow` enters the call as running, `confirm` as awaiting approval, and `deny` as refused. */
  admit(session: Session, call: Proposed & Judging<State>): Answered<AgentVerdict<unknown, Rule>>;
  /** Judges a waiting call again, after a person's yes. It is `confirm` again if a rule that was not shown asks. */
  approve(session: Session, call: { readonly id: string } & Judging<State>): Answered<AgentVerdict<unknown, Rule>>;
  /** Enters a call as refused: one that waits, one that was admitted but not run, or one that the host turned down. */
  refuse(session: Session, call: ({ readonly id: string } | Proposed) & Moment): Answered<undefined>;
  settle(session: Session, end: { readonly id: string } & Ending & Moment): Answered<Settlement>;
  with(options: { readonly externs: Host }): Agent<State, Tools, Rule, Supplied<Host>>;
}

/** The call threw if the key `error` is there, unless it is undefined or null beside a `result`. */
export type Ending = { readonly result?: unknown; readonly error?: unknown };

/** One step of a transcript, or of a test. `at` is milliseconds or an ISO 8601 time. A `refused` call never ran, and a `running` one never ended. */
export type TranscriptStep = { readonly at?: number | string } & (
  | { readonly user: string }
  | ({
      readonly tool: string;
      readonly arguments?: unknown;
      readonly state?: unknown;
      readonly refused?: boolean;
      readonly running?: boolean;
    } & Ending)
);
