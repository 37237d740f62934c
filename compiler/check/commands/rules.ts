import type * as Syntax from "../../../grammar/syntax.ts";
import { MAX_SCORE } from "../../../runtime/command/levels.ts";
import { invalidCommandRule, invalidScore } from "../../diagnostics/commands.ts";
import type { CommandRule } from "../../ir/commands.ts";
import type { Binding } from "../../ir/program.ts";
import { constantValue } from "../constants.ts";
import { checkMessage, checkRuleHead } from "../rules.ts";
import type { Scope } from "../scope.ts";

function checkScore(node: Syntax.Expr, scope: Scope): number {
  const score = constantValue(node, scope);
  if (typeof score === "number" && Number.isInteger(score) && score >= 0 && score <= MAX_SCORE) return score;
  if (score !== undefined) scope.report(invalidScore(node.span));
  return 0;
}

function checkOutcome(
  name: string,
  node: Syntax.Outcome | undefined,
  scope: Scope,
): Pick<CommandRule, "outcome" | "message"> {
  if (node?.kind === "risk") {
    const outcome = { score: checkScore(node.score, scope), category: node.category.text };
    return { outcome, message: checkMessage(node.message, scope) };
  }
  if (node?.kind === "verdict" && node.decision !== "warn") {
    const message = node.message ? checkMessage(node.message, scope) : [`The rule ${name} applies`];
    return { outcome: { decision: node.decision }, message };
  }
  if (node) scope.report(invalidCommandRule(node.span));
  return { outcome: { decision: "deny" }, message: [] };
}

/** `shared` are the policy's own `let`s that come before the rule. */
export function checkCommandRule(node: Syntax.Rule, shared: readonly Binding[], outer: Scope): CommandRule {
  const { head, outcome, scope } = checkRuleHead(node, outer);
  if (node.gate) scope.report(invalidCommandRule(node.name.span));
  return {
    kind: "command-rule",
    name: node.name.text,
    ...(shared.length > 0 && { shared: [...shared] }),
    ...head,
    ...checkOutcome(node.name.text, outcome, scope),
    ...(node.doc && { doc: node.doc }),
    span: node.span,
  };
}
