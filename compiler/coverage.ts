import type { Span } from "../grammar/diagnostic.ts";
import type { Decision, Verdict } from "../runtime/index.ts";
import type { Declaration, Program } from "./ir/program.ts";

export interface RuleCoverage {
  readonly ruleset: string;
  readonly rule: string;
  readonly span: Span;
  passed: boolean;
  failed: boolean;
}

/** Which rules the tests have seen pass, and fail. A command rule fails when it fires. */
export class Coverage {
  readonly #rules = new Map<string, RuleCoverage[]>();

  constructor({ declarations }: Program) {
    for (const declaration of declarations) {
      const unseen = { ruleset: declaration.name, passed: false, failed: false };
      this.#rules.set(
        declaration.name,
        ownRules(declaration).map(({ name, span }) => ({ ...unseen, rule: name, span })),
      );
    }
  }

  addVerdict(ruleset: string, { results }: Verdict): void {
    for (const { rule, status } of results) {
      // An included rule is reported as `other.rule`, and counts for the ruleset that declares it.
      const [name, owner = ruleset] = rule.split(".").reverse();
      const entry = this.#rules.get(owner)?.find((each) => each.rule === name);
      if (entry && status === "passed") entry.passed = true;
      if (entry && status === "failed") entry.failed = true;
    }
  }

  addDecision(policy: string, { reasons }: Decision): void {
    for (const entry of this.#rules.get(policy) ?? []) {
      if (reasons.some(({ rule }) => rule === entry.rule)) entry.failed = true;
      else entry.passed = true;
    }
  }

  rules(): RuleCoverage[] {
    return [...this.#rules.values()].flat();
  }
}

function ownRules(declaration: Declaration): readonly { readonly name: string; readonly span: Span }[] {
  if (declaration.kind === "ruleset") return declaration.members.filter((member) => member.kind === "rule");
  if (declaration.kind !== "commands") return [];
  // An `allow` gives no reason, so a decision does not show whether it matched.
  return declaration.rules.filter((rule) => {
    const outcome = rule.kind === "prefix" ? rule : rule.outcome;
    return !("decision" in outcome) || outcome.decision !== "allow";
  });
}
