import type { RepairOptions, RepairReport, Schema } from "../contract/types.ts";
import { feedback } from "../feedback.ts";
import { isTooDeep, TOO_DEEP } from "../json.ts";
import type { Externs, GuardResult, RuleResult, Ruleset, Verdict } from "../types.ts";
import { type Anchor, anchor, prepared } from "../values/anchor.ts";
import { showThrown } from "../values/show.ts";
import { NONE, Report, resultsOf, type Step } from "./report.ts";

/** What a ruleset has worked out from one anchored state. Generated code keeps its own properties here too. */
interface Memo {
  /** Shared by all the proposals that pass every rule. */
  verdict: Verdict | undefined;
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
  readonly newMemo: () => Memo;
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

let noState: Anchor | undefined;

/** A state that is left out is hashed as `null`, and has no fields to read. */
function anchorOf(state: unknown): Anchor {
  if (state !== undefined) return anchor(state);
  noState ??= anchor(null);
  return noState;
}

export function createRuleset(definition: Definition, externs?: Externs): Ruleset {
  const { name, policyHash, steps, schema, newMemo, allows, quiet, explain } = definition;
  const alwaysExplains = definition.callsHost ?? definition.hasAlternatives;
  const passed = resultsOf(steps, "passed");
  // The list that passing verdicts share is a frozen copy, since a frozen list is slow to read.
  const allPassed = Object.freeze([...passed]);
  let skipped: readonly RuleResult[] | undefined;

  function allowance(stateHash: string): Verdict {
    return Object.freeze({
      decision: "allow",
      valid: true,
      failed: NONE,
      errors: NONE,
      warnings: NONE,
      results: allPassed,
      feedback: "",
      stateHash,
      policyHash,
    });
  }

  /** The verdict when no rule could run. */
  function refusal(culprit: string, errors: readonly string[], stateHash: string): Verdict {
    skipped ??= resultsOf(steps, "skipped");
    const results = [{ rule: culprit, status: "failed", messages: errors } as const, ...skipped];
    return {
      decision: "deny",
      valid: false,
      failed: [culprit],
      errors,
      warnings: NONE,
      results,
      feedback: feedback("deny", errors),
      stateHash,
      policyHash,
    };
  }

  function judge(proposal: unknown, state: Anchor): Verdict {
    if (schema.unbounded && isTooDeep(proposal))
      return refusal(name, [`The proposal cannot be read: ${TOO_DEEP}`], state.hash);
    const memo = prepared(state, newMemo);
    const { value } = state;
    // Most proposals pass, and need no messages. But the host's functions are not called twice to find that out.
    if (
      alwaysExplains ||
      !allows(proposal, value, memo, externs) ||
      (quiet && !quiet(proposal, value, memo, externs))
    ) {
      const report = new Report(steps);
      explain(proposal, value, memo, externs, report);
      if (!report.isClean) return report.verdict(passed, state.hash, policyHash);
    }
    memo.verdict ??= allowance(state.hash);
    return memo.verdict;
  }

  /** Gives a verdict whatever happens: state may not be JSON, and a proposal's getter may throw. */
  function failingClosed<Input>(decide: (input: Input, state: Anchor) => Verdict) {
    return (input: Input, state?: unknown): Verdict => {
      let anchored: Anchor | undefined;
      try {
        anchored = anchorOf(state);
        return decide(input, anchored);
      } catch (error) {
        const verdict = anchored
          ? refusal(name, ["The proposal could not be evaluated: reading it threw an error"], anchored.hash)
          : refusal("state", [UNUSABLE_STATE], "");
        return { ...verdict, details: [showThrown(error)] };
      }
    };
  }

  const validate = failingClosed(judge);
  const refuseRepair = failingClosed(({ violations }: RepairReport, state) =>
    refusal(
      schema.name,
      violations.map(({ message }) => message),
      state.hash,
    ),
  );

  function guard(input: unknown, state?: unknown, options?: RepairOptions): GuardResult {
    const repair = definition.repair(schema, input, options ? { ...options, strict: options.strict ?? true } : STRICT);
    const { decision, valid, failed, errors, warnings, results, feedback, stateHash, details } = repair.ok
      ? validate(repair.value, state)
      : refuseRepair(repair, state);
    // Spreading a frozen verdict is many times slower than naming its fields.
    const result: { -readonly [Key in keyof GuardResult]: GuardResult[Key] } = {
      decision,
      valid,
      failed,
      errors,
      warnings,
      results,
      feedback,
      stateHash,
      policyHash,
      repair,
    };
    if (details || repair.details) result.details = [...(repair.details ?? []), ...(details ?? [])];
    if (repair.ok && decision !== "deny") result.value = repair.value;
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
