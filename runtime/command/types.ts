import type { Externs, Outcome } from "../types.ts";

export type Mode = "strict" | "balanced" | "loose";
export type Level = "none" | "low" | "medium" | "high" | "critical";

export interface DecideOptions {
  /** The policy's own mode if absent, and otherwise `balanced`. */
  readonly mode?: Mode | undefined;
  /** The absolute path of the folder where the command would run. */
  readonly cwd?: string | undefined;
  /** What `~` and `$HOME` stand for. */
  readonly home?: string | undefined;
  /** A command that a model wrote (`ai`) is at least `confirm`. */
  readonly source?: "user" | "ai" | undefined;
  /** What rules read as `state`. */
  readonly state?: unknown;
  /** Absolute paths that the guard itself depends on, such as the policy file. Rules read them as `cmd.guarded`. */
  readonly guarded?: readonly string[] | undefined;
}

export interface Reason {
  /** A rule's name, a prefix such as `deny "git push"`, or a built-in cause such as `unparseable`. */
  readonly rule: string;
  readonly message: string;
  /** The offending part of the line, which lies from `start` up to `end`. An argv counts as its quoted line. */
  readonly part: string;
  readonly start: number;
  readonly end: number;
  /** What this reason led to. A risk that was too low to matter, or was waived, has `allow`. */
  readonly decision: Outcome;
  readonly score?: number;
  readonly category?: string;
}

export interface Decision {
  readonly decision: Outcome;
  /** From 0 to 100: that of the riskiest simple command. */
  readonly score: number;
  readonly level: Level;
  readonly categories: readonly string[];
  /** The strictest first. */
  readonly reasons: readonly Reason[];
  readonly mode: Mode;
  readonly policyHash: string;
  /** For the host, and never for the model: what its own code threw. Often absent. */
  readonly details?: readonly string[];
}

export interface CommandPolicy {
  readonly kind: "commands";
  readonly name: string;
  readonly policyHash: string;
  /** Judges a Bash line, or an argv that no shell will read. It runs nothing. */
  decide(command: string | readonly string[], options?: DecideOptions): Decision;
  with(options: { readonly externs: Externs }): CommandPolicy;
}
