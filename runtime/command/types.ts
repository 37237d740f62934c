import type { Externs, Outcome, Supplied } from "../types.ts";

export type Mode = "strict" | "balanced" | "loose";
export type Level = "none" | "low" | "medium" | "high" | "critical";

/**
 * What a policy judges: a line, an argv that no shell will read, what a file tool does to a path, or any JSON whose
 * strings may be SQL.
 */
export type Subject =
  | string
  | readonly string[]
  | { readonly read: string }
  | { readonly write: string }
  | { readonly delete: string }
  | { readonly sql: unknown };

export type Language = "bash" | "powershell" | "cmd";

/** A file's text; only whether it exists; or where the path leads, if a symbolic link is on the way. */
export type FileFact = string | boolean | { readonly leadsTo: string };

export interface DecideOptions {
  /** The policy's own mode if absent, and otherwise `balanced`. */
  readonly mode?: Mode | undefined;
  /** The absolute path of the folder where the command would run. */
  readonly cwd?: string | undefined;
  /** The project's root, which is `.` in a path pattern. It is `cwd` if absent. */
  readonly project?: string | undefined;
  /** What `$TMPDIR` stands for. It is a scratch folder. */
  readonly tmpdir?: string | undefined;
  /** More folders whose content may be changed freely. */
  readonly writable?: readonly string[] | undefined;
  /** The language of the line. */
  readonly shell?: Language | undefined;
  /** What is at each absolute path. The decision `wants` the rest. */
  readonly files?: Readonly<Record<string, FileFact>> | undefined;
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
  /** Those of the risks, and of the rules that only label with a score of 0. */
  readonly categories: readonly string[];
  /** The strictest first. */
  readonly reasons: readonly Reason[];
  readonly mode: Mode;
  readonly policyHash: string;
  /** For the host, and never for the model: what its own code threw. Often absent. */
  readonly details?: readonly string[];
  /** Present if `files` was given and lacks paths that could change the decision. */
  readonly wants?: Readonly<Record<string, "text" | "existence">>;
}

export interface CommandPolicy<Host = Externs> {
  readonly kind: "commands";
  readonly name: string;
  readonly policyHash: string;
  /** It runs nothing and reads no file. */
  decide(subject: Subject, options?: DecideOptions): Decision;
  with(options: { readonly externs: Host }): CommandPolicy<Supplied<Host>>;
}
