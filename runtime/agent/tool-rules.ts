// What the engine asks of any way to judge tools: a compiled agent, or plain rulesets.
import { refused } from "../contract/report.ts";
import { feedback } from "../feedback.ts";
import { type Consent, NONE } from "../rules/report.ts";
import type { Externs, GuardResult } from "../types.ts";
import type { Anchor } from "../values/anchor.ts";
import { bothKeeps } from "./keep.ts";
import type { Session } from "./session.ts";
import type { Agent, Judging, Keeps, Moment, PastCall, ToolFacts, ValueRead } from "./types.ts";

/** One call, as it is put to a tool's rules. */
export interface Question {
  readonly session: Session;
  readonly tool: string;
  readonly input: unknown;
  readonly state: Anchor;
  readonly options: Judging<unknown>;
  readonly consent: Consent;
}

export interface Ruling {
  readonly verdict: Omit<GuardResult, "stateHash" | "policyHash" | "repair" | "value">;
  readonly repair: GuardResult["repair"];
  readonly policyHash?: string;
  readonly marks?: readonly string[];
  readonly values?: readonly ValueRead[];
}

/** What a tool's `after` blocks make of a result. */
export interface Review {
  readonly verdict: Pick<GuardResult, "failed" | "errors" | "warnings" | "results" | "details">;
  readonly fails: boolean;
  readonly trusted: readonly (string | number)[];
}

export interface ToolRules extends ToolFacts {
  /** Every label that a call may set. They are all set if it is assumed to have run but could not be judged. */
  readonly labels?: readonly string[];
  /** Admits a call even if the log cannot hold all that `keeps` asks for, which is only a guess. */
  readonly keepsWhatFits?: true;
  judge(question: Question): Ruling;
  review?(session: Session, call: PastCall, result: unknown, now: number): Review;
}

export interface AgentParts {
  readonly name: string;
  readonly policyHash: string;
  readonly readsMessages: boolean;
  tool(name: string): ToolRules;
  with(options: { readonly externs: Externs }): Agent;
}

/** The ruling when no rule could run, or when something other than a rule refuses. */
export function denial(culprit: string, errors: readonly string[], repair = refused([])): Ruling {
  const results = [{ rule: culprit, status: "failed", messages: errors } as const];
  const said = feedback("deny", errors);
  return {
    verdict: { decision: "deny", valid: false, failed: [culprit], errors, warnings: NONE, results, feedback: said },
    repair,
  };
}

export const ALLOWED: Ruling["verdict"] = {
  decision: "allow",
  valid: true,
  failed: NONE,
  errors: NONE,
  warnings: NONE,
  results: NONE,
  feedback: "",
};

export function timeOf({ now }: Moment): number {
  if (Number.isFinite(now)) return now;
  throw new TypeError("`now` must be a number of milliseconds");
}

export function keepsOf(rules: ToolRules, tool: string, { readers }: Moment): Keeps {
  return readers ? readers.reduce((all, reader) => bothKeeps(all, reader.tool(tool).keeps), rules.keeps) : rules.keeps;
}
