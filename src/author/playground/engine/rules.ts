// Finds the rule that a verdict names, to show its status where it is written.
import { allMembers } from "../../../../compiler/ir/agent.ts";
import type { Declaration, Program, Severity } from "../../../../compiler/ir/program.ts";
import type { Span } from "../../../../grammar/diagnostic.ts";
import { fitsAny } from "../../../../runtime/agent/patterns.ts";
import type { RuleResult } from "../../../../runtime/types.ts";
import type { RuleView } from "./outcome.ts";

interface Written {
  readonly name: string;
  readonly span: Span;
  readonly severity?: Severity;
  readonly tools?: readonly string[] | undefined;
}

function rulesOf(declaration: Declaration): readonly Written[] {
  if (declaration.kind === "commands") return declaration.rules;
  if (declaration.kind === "ruleset") return declaration.members.filter((member) => member.kind === "rule");
  if (declaration.kind !== "agent") return [];
  return declaration.blocks.flatMap((block) =>
    allMembers(block).flatMap((member) => (member.kind === "rule" ? { ...member, tools: block.tools } : [])),
  );
}

export class RuleFinder {
  readonly #file: string;
  readonly #target: string;
  readonly #rules: ReadonlyMap<string, readonly Written[]>;

  constructor({ file, declarations }: Program, target: string) {
    this.#file = file;
    this.#target = target;
    this.#rules = new Map(declarations.map((declaration) => [declaration.name, rulesOf(declaration)]));
  }

  /** An included rule is reported as `other.rule`, and an agent's blocks may give theirs the same names. */
  #find(reported: string, tool = ""): Written | undefined {
    const within = (owner = "", name = ""): Written | undefined =>
      this.#rules.get(owner)?.find((rule) => rule.name === name && (!rule.tools || fitsAny(tool, rule.tools)));
    const [name, owner] = reported.split(".").reverse();
    return within(this.#target, reported) ?? within(owner, name);
  }

  offsetOf(reported: string, tool?: string): number | undefined {
    const span = this.#find(reported, tool)?.span;
    return span?.file === this.#file ? span.start : undefined;
  }

  /** `decision` stands in for the severity of what is not a rule, such as a contract. */
  view({ rule, status, messages, held }: RuleResult, decision: string, tool?: string): RuleView {
    const severity = this.#find(rule, tool)?.severity ?? (decision === "confirm" ? "confirm" : "deny");
    return {
      name: rule,
      status: status === "failed" ? severity : status,
      messages: held ? [...messages, `${held.join(", ")} held`] : messages,
      at: this.offsetOf(rule, tool),
    };
  }
}
