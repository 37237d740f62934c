import type { RepairOptions, RepairReport } from "./contract/types.ts";
import type { Anchor } from "./values/anchor.ts";

export type Outcome = "allow" | "confirm" | "deny";

/** The functions that a host supplies for a policy's `extern fn` declarations. */
export type Externs = Readonly<Record<string, (...args: never[]) => unknown>>;

/** A further `with` may replace only some of them. */
export type Supplied<Host> = Partial<Host> & Externs;

export interface RuleResult<Rule extends string = string> {
  readonly rule: Rule;
  /** `error`: it could not be evaluated. `skipped`: a contract or a `gate` rule before it failed. */
  readonly status: "passed" | "failed" | "error" | "skipped";
  readonly messages: readonly string[];
  /** For `require any { … }`: the first alternative that held, or under `for` each that was first for some item. */
  readonly held?: readonly string[];
}

/** `Rule` is every name that can be the cause of a decision. */
export interface Verdict<Rule extends string = string> {
  readonly decision: Outcome;
  readonly valid: boolean;
  /** The rules that caused the decision, each once, in source order. */
  readonly failed: readonly Rule[];
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  readonly results: readonly RuleResult<Rule>[];
  readonly feedback: string;
  readonly stateHash: string;
  readonly policyHash: string;
  /** For the host, and never for the model: what its own code threw, and where its state is wrong. Often absent. */
  readonly details?: readonly string[];
}

interface Judged<Proposal> {
  readonly repair: RepairReport<Proposal> & { readonly ok: true };
  /** The proposal that was judged, and so the one to act on. */
  readonly value: Proposal;
}

/** A test of `valid` or of `decision` tells TypeScript whether `value` is there. */
export type GuardResult<Proposal = unknown, Rule extends string = string> = Verdict<Rule> &
  (
    | ({ readonly decision: "allow"; readonly valid: true } & Judged<Proposal>)
    | ({ readonly decision: "confirm"; readonly valid: false } & Judged<Proposal>)
    | {
        readonly decision: "deny";
        readonly valid: false;
        readonly repair: RepairReport<Proposal>;
        readonly value?: undefined;
      }
  );

/** `Host` is the extern functions that `with` has yet to be given. */
export interface Ruleset<Proposal = unknown, State = unknown, Rule extends string = string, Host = Externs> {
  readonly kind: "ruleset";
  readonly name: string;
  readonly policyHash: string;
  /** The fast path: true exactly when the decision is `allow`. */
  check(proposal: unknown, state?: State | Anchor<State>): boolean;
  validate(proposal: unknown, state?: State | Anchor<State>): Verdict<Rule>;
  /** Repairs model output, then validates it. Unknown keys are refused unless `strict` is false. */
  guard(textOrValue: unknown, state?: State | Anchor<State>, options?: RepairOptions): GuardResult<Proposal, Rule>;
  with(options: { readonly externs: Host }): Ruleset<Proposal, State, Rule, Supplied<Host>>;
}

/** A ruleset whose state has a contract, and which therefore denies every proposal that comes without one. */
export interface StatefulRuleset<Proposal, State, Rule extends string = string, Host = Externs>
  extends Ruleset<Proposal, State, Rule, Host> {
  check(proposal: unknown, state: State | Anchor<State>): boolean;
  validate(proposal: unknown, state: State | Anchor<State>): Verdict<Rule>;
  guard(textOrValue: unknown, state: State | Anchor<State>, options?: RepairOptions): GuardResult<Proposal, Rule>;
  with(options: { readonly externs: Host }): StatefulRuleset<Proposal, State, Rule, Supplied<Host>>;
}
