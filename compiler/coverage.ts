import type { Span } from "../grammar/diagnostic.ts";
import { fitsAny } from "../runtime/agent/patterns.ts";
import type { AgentVerdict, Decision, Settlement, Verdict } from "../runtime/index.ts";
import { type AgentBlock, allMembers } from "./ir/agent.ts";
import type { CommandRule, PrefixRule } from "./ir/commands.ts";
import type { Expr } from "./ir/expression.ts";
import type { Declaration, Program, Rule } from "./ir/program.ts";

export interface RuleCoverage {
  readonly ruleset: string;
  readonly rule: string;
  readonly span: Span;
  passed: boolean;
  failed: boolean;
}

export interface ConditionCoverage {
  readonly span: Span;
  readonly wasTrue: boolean;
  readonly wasFalse: boolean;
}

/** Which rules the tests have seen pass, and fail. A command rule fails when it fires. */
export class Coverage {
  readonly #rules = new Map<string, RuleCoverage[]>();
  /** The tools of the block that holds each rule of an agent. */
  readonly #tools = new Map<Span, readonly string[]>();
  /** A bare `deny` or `confirm` has no way to pass, so failing is all that a test can show. */
  readonly #alwaysFail = new Set<Span>();
  readonly #commandPolicies: readonly string[];

  constructor({ declarations }: Program) {
    this.#commandPolicies = declarations.flatMap(({ kind, name }) => (kind === "commands" ? name : []));
    // An agent shares its inherited rules with its parent, which comes before it.
    const ofAgents = new Map<Span, RuleCoverage>();
    for (const declaration of declarations) {
      for (const block of declaration.kind === "agent" ? declaration.blocks : []) {
        for (const rule of rulesIn(block)) {
          this.#tools.set(rule.span, block.tools ?? []);
          if (rule.require.kind === "literal" && !rule.when && !rule.loop) this.#alwaysFail.add(rule.span);
        }
      }
      const unseen = { ruleset: declaration.name, passed: false, failed: false };
      const entries = ownRules(declaration).map(({ name, span }) => {
        const entry = ofAgents.get(span) ?? { ...unseen, rule: name, span };
        if (declaration.kind === "agent") ofAgents.set(span, entry);
        return entry;
      });
      this.#rules.set(declaration.name, entries);
    }
  }

  addVerdict(ruleset: string, { results }: Pick<Verdict, "results">, applies = (_: RuleCoverage) => true): void {
    this.#addIncludedDecisions(results);
    for (const { rule, status } of results) {
      // An included rule is reported as `other.rule`, and counts for the ruleset that declares it.
      const [name, owner = ruleset] = rule.split(".").reverse();
      const own = this.#rules.get(ruleset)?.filter((each) => each.rule === rule);
      const named = own?.length ? own : this.#rules.get(owner)?.filter((each) => each.rule === name);
      for (const entry of named?.filter(applies) ?? []) {
        entry.passed ||= status === "passed" || this.#alwaysFail.has(entry.span);
        entry.failed ||= status === "failed";
      }
    }
  }

  /** An included command policy is reported as `policy` if it allows, and otherwise as `policy.rule` for each reason. */
  #addIncludedDecisions(results: Verdict["results"]): void {
    const judged = results.filter(({ status }) => status === "passed" || status === "failed");
    for (const policy of this.#commandPolicies) {
      const own = judged.map(({ rule }) => `.${rule}.`).filter((name) => name.includes(`.${policy}.`));
      const fired = (rule: string): boolean => own.some((name) => name.endsWith(`.${policy}.${rule}.`));
      if (own.length > 0) this.#addFirings(policy, fired);
    }
  }

  /** Blocks may give their rules the same names, so only those of the blocks that fit the tool count. */
  addCall(agent: string, { tool, results }: AgentVerdict, settlement: Settlement | undefined): void {
    const all = [...results, ...(settlement?.results ?? [])];
    this.addVerdict(agent, { results: all }, (entry) => fitsAny(tool, this.#tools.get(entry.span) ?? []));
  }

  addDecision(policy: string, { reasons }: Decision): void {
    this.#addFirings(policy, (name) => reasons.some(({ rule }) => rule === name));
  }

  #addFirings(policy: string, fired: (rule: string) => boolean): void {
    for (const entry of this.#rules.get(policy) ?? []) {
      if (fired(entry.rule)) entry.failed = true;
      else entry.passed = true;
    }
  }

  rules(): RuleCoverage[] {
    return [...new Set([...this.#rules.values()].flat())];
  }
}

const rulesIn = (block: AgentBlock) => allMembers(block).filter((member) => member.kind === "rule");

function ownRules(declaration: Declaration): readonly (Rule | PrefixRule | CommandRule)[] {
  if (declaration.kind === "ruleset") return declaration.members.filter((member) => member.kind === "rule");
  if (declaration.kind === "agent") return declaration.blocks.flatMap(rulesIn);
  if (declaration.kind !== "commands") return [];
  // An `allow` gives no reason, so a decision does not show whether it matched.
  return declaration.rules.filter((rule) => {
    const outcome = rule.kind === "prefix" ? rule : rule.outcome;
    return !("decision" in outcome) || outcome.decision !== "allow";
  });
}

const throughNot = (expr: Expr): Span[] => [expr.span, ...(expr.kind === "not" ? throughNot(expr.operand) : [])];

/** The places of conditions that are all that their rule asks. The rule's own coverage stands for them. */
export function loneConditions({ declarations }: Program): Set<Span> {
  const conditions = declarations.flatMap(ownRules).flatMap((rule) => {
    if (rule.kind === "prefix" || rule.loop) return [];
    if (rule.kind === "command-rule" || rule.require.kind === "literal") return rule.when ?? [];
    return rule.when ? [] : rule.require;
  });
  return new Set(conditions.flatMap(throughNot));
}
