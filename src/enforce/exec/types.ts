import type { Decision } from "../../../runtime/command/types.ts";
import type { Outcome } from "../../../runtime/types.ts";
import type { Awaitable } from "../pipeline/pipeline.ts";
import type { ProcessOptions, ProcessResult } from "./process.ts";

/** A line for Bash, or an argv that no shell will read. */
export type CommandInput = string | readonly string[];

/** A command that has been judged and not yet run. It is frozen. */
export interface Pending {
  readonly command: CommandInput;
  /** What will be started: for a line, `bash -c LINE`. */
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly decision: Decision;
}

/** Asks a person. Only `true` is a yes. */
export type Confirm = (pending: Pending) => boolean | Promise<boolean>;

/** An `allow` changes nothing: a plugin can only tighten. */
export interface Objection {
  readonly decision: Outcome;
  readonly reason?: string;
}

export interface Plugin {
  readonly name?: string;
  /** Called once the policy, and a person if needed, have agreed. A throw denies. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must fit.
  before?(pending: Pending): Awaitable<Objection | undefined | void>;
  /** Called with every result, also of a command that did not run. A throw becomes a warning. */
  after?(pending: Pending, result: DispatchResult): unknown;
}

export interface DispatchOptions extends Omit<ProcessOptions, "cwd" | "env" | "maxOutputBytes"> {
  readonly cwd?: string | undefined;
  /** Added to this process's environment. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly maxOutputBytes?: number | undefined;
  /** A command that a model wrote (`ai`) always needs confirmation. */
  readonly source?: "user" | "ai" | undefined;
  /** What the policy's rules read as `state`. */
  readonly state?: unknown;
  /** Goes into the ledger. */
  readonly note?: string | undefined;
}

export interface DispatchResult extends Partial<ProcessResult> {
  /** Whether a process was started. `exit` is also there when starting failed. */
  readonly ran: boolean;
  /** The policy's decision, as the plugins left it. */
  readonly decision: Decision;
  /** Why no process was started. */
  readonly refusal?: string;
  /** What went wrong once the command's fate was settled, such as an outcome that could not be recorded. */
  readonly warnings: readonly string[];
}
