import type { RepairOptions, RepairReport, Schema } from "../contract/types.ts";
import { feedback } from "../feedback.ts";
import { isTooDeep, TOO_DEEP } from "../json.ts";
import type { Externs, GuardResult, RuleResult, Ruleset, Verdict } from "../types.ts";
import { Anchor, anchor, isAnchor, prepared } from "../values/anchor.ts";
import { showThrown } from "../values/show.ts";
import { factsOf } from "../values/snapshot.ts";
import { type Consent, NONE, Report, resultsOf, type Step } from "./report.ts";
import { type Judgement, stamp, type Writable } from "./stamp.ts";

/** What a ruleset has worked out from one anchored state. Generated code keeps its own properties here too. */
interface Memo {
  /** Shared by all the proposals that pass every rule. */
  verdict: Verdict | undefined;
  [slot: string]: unknown;
}

type Evaluator<Result> = (
  proposal: unknown,
  state: unknown,
  memo: Memo,
  externs: Externs | undefined,
  report?: Report,
) => Result;

/** A ruleset as generated code describes it. */
interface Definition {
  readonly name: string;
  readonly policyHash: string;
  readonly steps: readonly Step[];
  readonly schema: Schema;
  readonly repair: (schema: Schema, input: unknown, options?: RepairOptions) => RepairReport;
  readonly callsHost?: true;
  /** Even a verdict that allows has something of its own to report. */
  readonly hasAlternatives?: true;
  readonly newMemo: (state: unknown) => Memo;
  /** The properties of a memo that do not depend on the state's `now` or `history`. */
  readonly steady?: readonly string[];
  /** Undefined, in place of false, where the state may not be what it seems. */
  readonly allows: Evaluator<boolean | undefined>;
  /** Whether no `warn` rule fails, given that the proposal is allowed. */
  readonly quiet?: Evaluator<boolean | undefined>;
  readonly explain: Evaluator<void>;
  readonly checker: (externs: Externs | undefined) => Ruleset["check"];
}

const STRICT: RepairOptions = { strict: true };

export const UNUSABLE_STATE =
  "The state cannot be used: it is not plain data, or is too large. The verdict's details tell the host where.";

export function createRuleset(definition: Definition, externs?: Externs): Ruleset {
  const { name, policyHash, steps, schema, callsHost, newMemo, steady, allows, quiet, explain } = definition;
  const alwaysExplains = callsHost ?? definition.hasAlternatives;
  const passed = resultsOf(steps, "passed");
  const allowed: Judgement = {
    decision: "allow",
    valid: true,
    failed: NONE,
    errors: NONE,
    warnings: NONE,
    // A copy, since a frozen list is slow to read.
    results: Object.freeze([...passed]),
    feedback: "",
  };
  let skipped: readonly RuleResult[] | undefined;
  let lastSmall: Anchor | undefined;

  /** A state that is left out is hashed as `null`, and has no fields to read. */
  function anchorOf(state: unknown = null): Anchor {
    if (isAnchor(state)) return state;
    if (callsHost && state !== null) return anchor(state);
    const copy = Anchor.private(state, lastSmall);
    if (copy !== lastSmall) lastSmall = factsOf(Object(copy.value)) ? undefined : copy;
    return copy;
  }

  /** The judgement when no rule could run. */
  function refusal(culprit: string, errors: readonly string[]): Judgement {
    skipped ??= resultsOf(steps, "skipped");
    const results = [{ rule: culprit, status: "failed", messages: errors } as const, ...skipped];
    const failed = [culprit];
    return {
      decision: "deny",
      valid: false,
      failed,
      errors,
      warnings: NONE,
      results,
      feedback: feedback("deny", errors),
    };
  }

  /** The state may not be plain data, and a proposal's getter may throw. */
  function crash(error: unknown, state: Anchor | undefined): Judgement {
    const judgement = state
      ? refusal(name, ["The proposal could not be evaluated: reading it threw an error"])
      : refusal("state", [UNUSABLE_STATE]);
    return { ...judgement, details: [showThrown(error)] };
  }

  const newSuccession = (): { last?: Memo } => ({});

  /** A tool guard sets `now` and `history` for each call. What was worked out from the rest of the state still holds. */
  function memoOf(state: Anchor): Memo {
    const memo = prepared(state, newMemo);
    const base = steady && Anchor.baseOf(state);
    if (!base) return memo;
    const earlier = prepared(base, newSuccession);
    for (const slot of steady) memo[slot] ??= earlier.last?.[slot];
    earlier.last = memo;
    return memo;
  }

  function judge(proposal: unknown, value: unknown, memo: Memo, consent?: Consent): Judgement {
    // Most proposals pass, and need no messages. But the host's functions are not called twice to find that out.
    const isAllowed = !alwaysExplains && allows(proposal, value, memo, externs);
    if (isAllowed && (!quiet || quiet(proposal, value, memo, externs))) return allowed;
    if (!isAllowed && schema.unbounded && isTooDeep(proposal))
      return refusal(name, [`The proposal cannot be read: ${TOO_DEEP}`]);
    const report = new Report(steps, consent);
    explain(proposal, value, memo, externs, report);
    return report.isClean ? allowed : report.judgement(passed);
  }

  function validate(proposal: unknown, state?: unknown): Verdict {
    let anchored: Anchor | undefined;
    try {
      anchored = anchorOf(state);
      const memo = memoOf(anchored);
      const judgement = judge(proposal, anchored.value, memo);
      if (judgement !== allowed) return stamp(judgement, anchored, policyHash);
      memo.verdict ??= Object.freeze(stamp(allowed, anchored, policyHash));
      return memo.verdict;
    } catch (error) {
      return stamp(crash(error, anchored), anchored, policyHash);
    }
  }

  /** Only the agent engine gives `consent`. */
  function guard(input: unknown, state?: unknown, options?: RepairOptions, consent?: Consent): GuardResult {
    const repair = definition.repair(schema, input, options ? { ...options, strict: options.strict ?? true } : STRICT);
    let anchored: Anchor | undefined;
    let judgement: Judgement;
    try {
      anchored = anchorOf(state);
      judgement = repair.ok
        ? judge(repair.value, anchored.value, memoOf(anchored), consent)
        : refusal(
            schema.name,
            repair.violations.map(({ message }) => message),
          );
    } catch (error) {
      judgement = crash(error, anchored);
    }
    const result = stamp(judgement, anchored, policyHash) as Writable<GuardResult>;
    result.repair = repair;
    if (repair.details) result.details = [...repair.details, ...(judgement.details ?? [])];
    if (repair.ok && result.decision !== "deny") result.value = repair.value;
    return result;
  }

  return Object.freeze({
    kind: "ruleset",
    name,
    policyHash,
    check: definition.checker(externs),
    validate,
    guard,
    with: (options: { readonly externs: Externs }) => createRuleset(definition, { ...externs, ...options.externs }),
  });
}
