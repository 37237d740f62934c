import { feedback } from "../feedback.ts";
import type { Outcome, RuleResult, Verdict } from "../types.ts";

/** A rule, or the check of a parameter against its contract. */
export interface Step {
  readonly name: string;
  readonly kind: "contract" | "deny" | "confirm" | "warn";
  /** The range of steps that do not run unless this one passes. */
  readonly skips?: readonly [from: number, to: number];
}

/** A rule that fails for more items than this reports only the first ones. */
const MAX_MESSAGES = 10_000;

export const NONE: readonly never[] = /* @__PURE__ */ Object.freeze([]);

export const resultsOf = (steps: readonly Step[], status: RuleResult["status"]): readonly RuleResult[] =>
  steps
    .filter(({ kind }) => kind !== "contract")
    .map(({ name }) => Object.freeze({ rule: name, status, messages: NONE }));

const isIn = (range: Step["skips"], position: number): boolean =>
  range !== undefined && position >= range[0] && position < range[1];

interface Failure {
  readonly position: number;
  readonly result: { rule: string; status: "failed" | "error"; messages: string[] };
}

/** What generated code tells of its steps, which it runs in order. */
export class Report {
  readonly #steps: readonly Step[];
  readonly #failures: Failure[] = [];
  /** The latest range is the only one that can still matter, since a skipped gate cannot fail. */
  #skips: Step["skips"];

  constructor(steps: readonly Step[]) {
    this.#steps = steps;
  }

  get isClean(): boolean {
    return this.#failures.length === 0;
  }

  runs(position: number): boolean {
    return !isIn(this.#skips, position);
  }

  fail(position: number, message: string): void {
    const { messages } = this.#failure(position);
    if (messages.length < MAX_MESSAGES) messages.push(message);
  }

  /** Fails a contract, if no violation has done so. */
  refuse(position: number): void {
    const { rule, messages } = this.#failure(position);
    if (messages.length === 0) messages.push(`The value does not fit ${rule}`);
  }

  error(position: number, cause: string, item?: number): void {
    const result = this.#failure(position);
    result.status = "error";
    const what = this.#steps[position]?.kind === "contract" ? "Contract" : "Rule";
    const where = item === undefined ? "" : ` for item ${item}`;
    this.fail(position, `${what} ${result.rule} could not be evaluated${where}: ${cause}`);
  }

  /** `passed` holds the result that each rule has when it passes. */
  verdict(passed: readonly RuleResult[], stateHash: string, policyHash: string): Verdict {
    let decision: Outcome = "allow";
    const failed: string[] = [];
    const errors: string[] = [];
    const warnings: string[] = [];
    for (const { position, result } of this.#failures) {
      const { kind } = this.#steps[position] as Step;
      for (const message of result.messages) (kind === "warn" ? warnings : errors).push(message);
      if (kind === "warn") continue;
      if (!failed.includes(result.rule)) failed.push(result.rule);
      if (decision !== "deny") decision = kind === "confirm" && result.status === "failed" ? "confirm" : "deny";
    }
    const results = this.#results(passed);
    return {
      decision,
      valid: decision === "allow",
      failed,
      errors,
      warnings,
      results,
      feedback: feedback(decision, errors),
      stateHash,
      policyHash,
    };
  }

  #results(passed: readonly RuleResult[]): RuleResult[] {
    const results: RuleResult[] = [];
    let rules = 0;
    let failures = 0;
    let skipped: Step["skips"];
    for (let position = 0; position < this.#steps.length; position++) {
      const { name, kind, skips } = this.#steps[position] as Step;
      const whenPassed = kind === "contract" ? undefined : passed[rules++];
      const failure = this.#failures[failures];
      if (failure?.position === position) {
        results.push(failure.result);
        failures++;
        skipped = skips ?? skipped;
      } else if (whenPassed) {
        results.push(isIn(skipped, position) ? { rule: name, status: "skipped", messages: NONE } : whenPassed);
      }
    }
    return results;
  }

  #failure(position: number): Failure["result"] {
    const last = this.#failures.at(-1);
    if (last?.position === position) return last.result;
    const { name, skips } = this.#steps[position] as Step;
    const result: Failure["result"] = { rule: name, status: "failed", messages: [] };
    this.#failures.push({ position, result });
    this.#skips = skips ?? this.#skips;
    return result;
  }
}
