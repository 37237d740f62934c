import type { RepairOptions, RepairReport } from "./contract/types.ts";
import type { Anchor } from "./values/anchor.ts";

export type Outcome = "allow" | "confirm" | "deny";

/** The functions that a host supplies for a policy's `extern fn` declarations. */
export type Externs = Readonly<Record<string, (...args: never[]) => unknown>>;

export interface RuleResult {
  readonly rule: string;
  /** `error`: it could not be evaluated. `skipped`: a contract or a `gate` rule before it failed. */
  readonly status: "passed" | "failed" | "error" | "skipped";
  readonly messages: readonly string[];
  /** For `require any { … }`: the first alternative that held, or under `for` each that was first for some item. */
  readonly held?: readonly string[];
}

export interface Verdict {
  readonly decision: Outcome;
  readonly valid: boolean;
  /** The rules that caused the decision, each once, in source order. */
  readonly failed: readonly string[];
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  readonly results: readonly RuleResult[];
  readonly feedback: string;
  readonly stateHash: string;
  readonly policyHash: string;
  /** For the host, and never for the model: what its own code threw, and where its state is wrong. Often absent. */
  readonly details?: readonly string[];
}

export interface GuardResult<Proposal = unknown> extends Verdict {
  readonly repair: RepairReport<Proposal>;
  /** The proposal that was judged, and so the one to act on. Absent on deny. */
  readonly value?: Proposal;
}

export interface Ruleset<Proposal = unknown, State = unknown> {
  readonly kind: "ruleset";
  readonly name: string;
  readonly policyHash: string;
  /** The fast path: true exactly when the decision is `allow`. */
  check(proposal: unknown, state?: State | Anchor<State>): boolean;
  validate(proposal: unknown, state?: State | Anchor<State>): Verdict;
  /** Repairs model output, then validates it. Unknown keys are refused unless `strict` is false. */
  guard(textOrValue: unknown, state?: State | Anchor<State>, options?: RepairOptions): GuardResult<Proposal>;
  with(options: { readonly externs: Externs }): Ruleset<Proposal, State>;
}
