import type { RepairReport } from "../../../runtime/contract/types.ts";
import type { GuardResult, RuleResult, Verdict } from "../../../runtime/types.ts";

const json = JSON.stringify;

const report = (repair: RepairReport, value: string | undefined): string =>
  repair.status === "valid"
    ? `{"status":"valid","ok":true,"value":${value},"repairs":[],"violations":[],"feedback":""}`
    : json(repair);

/**
 * Writes the verdicts of one ruleset on one state as JSON. Most of each is the same as in the last, and writing that
 * again would take longer than reading and judging the proposal.
 */
export class VerdictWriter {
  /** Every proposal that passes all the rules has the same verdict. */
  #allowance: string | undefined;
  readonly #passed = new Map<string, string>();

  /** What `JSON.stringify` would write, without the braces. */
  members(verdict: GuardResult): string {
    const { repair, valid, warnings } = verdict;
    const value = repair.ok ? json(repair.value) : undefined;
    const rest = `"repair":${report(repair, value)}${verdict.value === undefined ? "" : `,"value":${value}`}`;
    if (!valid || warnings.length > 0) return `${this.#objections(verdict)},${rest}`;
    this.#allowance ??= json({ ...verdict, repair: undefined, value: undefined }).slice(1, -1);
    return `${this.#allowance},${rest}`;
  }

  #objections({
    decision,
    valid,
    failed,
    errors,
    warnings,
    results,
    feedback,
    stateHash,
    policyHash,
    details,
  }: Verdict): string {
    return (
      `"decision":"${decision}","valid":${valid},"failed":${json(failed)},"errors":${json(errors)},` +
      `"warnings":${json(warnings)},"results":[${results.map((result) => this.#result(result)).join(",")}],` +
      `"feedback":${json(feedback)},"stateHash":"${stateHash}","policyHash":"${policyHash}"` +
      (details ? `,"details":${json(details)}` : "")
    );
  }

  #result(result: RuleResult): string {
    if (result.status !== "passed") return json(result);
    let text = this.#passed.get(result.rule);
    if (text === undefined) {
      text = json(result);
      this.#passed.set(result.rule, text);
    }
    return text;
  }
}
