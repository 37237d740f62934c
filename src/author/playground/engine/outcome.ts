// What the worker tells the page. Every string in it is text, and never markup.
import type { Decision, Level, Mode, Outcome, RepairReport } from "../../../../runtime/index.ts";
import { clip } from "../../../../runtime/values/show.ts";

/** Laying out all of a very long text would freeze the page. */
export const clipped = (text: string, length = 20_000): string => clip(text, length);

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** From the mildest to the gravest. */
export const STATUSES = ["skipped", "passed", "warn", "confirm", "deny", "error"] as const;
export type Status = (typeof STATUSES)[number];

export interface RuleView {
  readonly name: string;
  readonly status: Status;
  readonly messages: readonly string[];
  /** Where it stands, if that is in the file being edited. */
  readonly at?: number;
}

export const objects = ({ status }: RuleView): boolean => status !== "passed" && status !== "skipped";

export interface Marked {
  readonly text: string;
  readonly marks: readonly Range[];
}

export interface RepairView {
  readonly path: string;
  readonly strategy: string;
  readonly from?: string;
  readonly to?: string;
}

export interface RulesetView {
  readonly kind: "ruleset";
  readonly decision: Outcome;
  readonly rules: readonly RuleView[];
  readonly repairs: readonly RepairView[];
  readonly feedback: string;
  readonly details: readonly string[];
}

export interface ContractView {
  readonly kind: "contract";
  readonly status: RepairReport["status"];
  readonly before: Marked;
  readonly after?: Marked;
  readonly repairs: readonly RepairView[];
  readonly feedback: string;
}

export interface CommandView {
  readonly kind: "commands";
  readonly decision: Outcome;
  readonly score: number;
  readonly level: Level;
  readonly mode: Mode;
  readonly line: string;
  readonly reasons: readonly (Decision["reasons"][number] & Pick<RuleView, "at">)[];
  readonly rules: readonly RuleView[];
}

export interface CallView {
  readonly kind: "call";
  readonly tool: string;
  readonly arguments: string;
  readonly decision: Outcome;
  /** The rules that had something to say, with the values that they read. */
  readonly objections: readonly (RuleView & { readonly values: readonly string[] })[];
  readonly ending?: { readonly label: "returned" | "failed" | "was withheld:"; readonly text: string };
  readonly marks: readonly string[];
  readonly trusts: readonly string[];
}

export type Entry = CallView | { readonly kind: "session" | "user" | "problem"; readonly text: string };

export interface AgentView {
  readonly kind: "agent";
  readonly entries: readonly Entry[];
  /** Each at its gravest in the whole conversation. */
  readonly rules: readonly RuleView[];
}

export type View = RulesetView | ContractView | CommandView | AgentView;
