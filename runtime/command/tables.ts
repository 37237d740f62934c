import type { Externs, Outcome } from "../types.ts";
import type { Command } from "./command.ts";
import type { Mode } from "./types.ts";

/** A compiled expression. It gives `undefined` when its `when` is false, and a `Fault` on an error. */
export type Evaluate = (cmd: Command, state: unknown, externs: Externs) => unknown;

export const PATH_EFFECTS = ["reads", "writes", "deletes", "alters", "sends", "executes"] as const;
export type PathEffect = (typeof PATH_EFFECTS)[number];

/** The clauses of a `program` block whose value depends on the command. */
export type Effect =
  | PathEffect
  | ("enters" | "code" | "sql" | "runs" | "script" | "evaluates" | "parameters" | "substitutes" | "prints" | "lists")
  | ("fetches" | "links" | "sources" | "tasks" | "powershell" | "batch")
  | ("recursive" | "remote" | "rehearsal" | "forwards");

/** How a program reads its arguments, where that is not the GNU way. */
export type Style = "words" | "shell" | "tar" | "find" | "cmdlet";

/** One `program` block. */
export interface ProgramTable {
  /** Each is a program and any subcommands, such as `docker|podman exec`. */
  readonly names: readonly string[];
  /** Options that take a value, separated by spaces. `-n|--namespace` is one option with two spellings. */
  readonly takes?: string;
  readonly flags?: string;
  /** Other names for the last subcommand. */
  readonly aliases?: string;
  readonly style?: Style;
  /** Options end at the operand with this index. */
  readonly stops?: number;
  readonly effects?: Readonly<Partial<Record<Effect, readonly Evaluate[]>>>;
}

/** A rule has a `decision` or a `score`. It applies by its `test` if it has one, or else by its `prefix` or patterns. */
export interface RuleTable {
  readonly name: string;
  readonly decision?: Outcome;
  readonly score?: number;
  readonly category?: string;
  readonly message?: string;
  readonly prefix?: readonly string[];
  /** Command patterns, joined by `SEPARATOR`. The rule applies to no command that fits none of them. */
  readonly patterns?: string;
  /** More of them, for which an unknown word raises no doubt. */
  readonly knownPatterns?: string;
  /** Gives the message when the rule applies. */
  readonly test?: Evaluate;
  /** From `NEEDS`, if the rule starts from something that most commands lack. */
  readonly needs?: number;
}

/** A command policy as the compiler writes it, with its parents merged in. */
export interface PolicyTables {
  readonly name: string;
  readonly policyHash: string;
  readonly mode?: Mode;
  /** The decision for a command that no `allow` covers. */
  readonly fallback?: Outcome;
  readonly programs: readonly ProgramTable[];
  readonly rules: readonly RuleTable[];
}
