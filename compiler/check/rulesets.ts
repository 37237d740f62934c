import type * as Syntax from "../../grammar/syntax.ts";
import { commandOutcome, gateThatWarns } from "../diagnostics/declarations.ts";
import type { Include, Rule, Ruleset, Test } from "../ir/program.ts";
import { checkDeclaredArguments } from "./arguments.ts";
import { checkCondition } from "./expressions.ts";
import { both, either, type Facts } from "./facts.ts";
import { checkLet, checkMessage, checkRuleHead, checkRuleNames } from "./rules.ts";
import type { Scope } from "./scope.ts";
import { checkUnique } from "./scope.ts";
import { literal, type Typed } from "./typed.ts";

export function checkMembers({ members }: Syntax.Ruleset, outer: Scope): Ruleset["members"] {
  checkRuleNames(
    members.filter((member) => member.kind === "rule"),
    outer,
  );
  checkUnique(
    members.flatMap((member) => (member.kind === "let" ? member.name : [])),
    outer,
  );
  let scope = outer;
  return members.map((member) => {
    if (member.kind === "include") return checkInclude(member, scope);
    if (member.kind === "let") {
      const checked = checkLet(member, scope);
      scope = checked.scope;
      return checked.binding;
    }
    const { rule, ifPassed } = checkRule(member, scope);
    if (member.gate && !rule.loop) scope = scope.assuming(ifPassed);
    return rule;
  });
}

function checkInclude(node: Syntax.Include, scope: Scope): Include {
  const { name, span } = node;
  const included = scope.declaration(name, "ruleset");
  const args = included ? checkDeclaredArguments(node, included.params, scope) : [];
  return { kind: "include", ref: included?.id ?? "", name: name.text, args: args.map(({ expr }) => expr), span };
}

function checkRule(node: Syntax.Rule, outer: Scope): { rule: Rule; ifPassed?: Facts } {
  const { head, outcome, scope, condition } = checkRuleHead(node, outer);
  const isRequire = outcome?.kind === "require";
  const required = isRequire ? checkRequired(outcome.condition, scope) : literal(false, outcome?.span ?? node.span);
  const alternatives =
    isRequire && outcome.condition.kind === "alternatives" && outcome.condition.entries.map(({ key }) => key.text);
  const { severity, message } = failureOf(outcome, scope);
  if (node.gate && severity === "warn") scope.report(gateThatWarns(node.name.span));
  const rule: Rule = {
    kind: "rule",
    name: node.name.text,
    ...(node.gate ? { gate: true } : {}),
    ...head,
    require: required.expr,
    ...(alternatives && { alternatives }),
    severity,
    ...(message ? { message: checkMessage(message, scope) } : {}),
    ...(node.doc ? { doc: node.doc } : {}),
    span: node.span,
  };
  if (!node.gate) return { rule };
  if (!isRequire) return { rule, ifPassed: condition?.ifFalse };
  const ifMet = both(condition?.ifTrue, required.ifTrue);
  return { rule, ifPassed: condition ? either(condition.ifFalse, ifMet) : ifMet };
}

function checkRequired(node: Syntax.Require["condition"], scope: Scope): Typed {
  if (node.kind !== "alternatives") return checkCondition(node, scope);
  const { entries, id, span } = node;
  checkUnique(
    entries.map(({ key }) => key),
    scope,
  );
  return checkCondition({ kind: "or", operands: entries.map(({ value }) => value), id, span }, scope);
}

function failureOf(
  outcome: Syntax.Outcome | undefined,
  scope: Scope,
): Pick<Rule, "severity"> & { message?: Syntax.Message } {
  if (outcome?.kind === "require") {
    return { severity: outcome.otherwise?.severity ?? "deny", message: outcome.otherwise?.message };
  }
  if (outcome?.kind === "verdict" && outcome.decision !== "allow") {
    return { severity: outcome.decision, message: outcome.message };
  }
  if (outcome) scope.report(commandOutcome(outcome.span, outcome.kind === "risk" ? "risk" : "allow"));
  return { severity: "deny" };
}

export function checkTest({ title, steps, span }: Syntax.Test, outer: Scope): Test {
  let scope = outer.forTest();
  const lowered = steps.map((step): Test["steps"][number] => {
    if (step.kind === "expect") return { kind: "expect", condition: checkCondition(step.condition, scope).expr };
    const checked = checkLet(step, scope);
    scope = checked.scope;
    return checked.binding;
  });
  return { title: title.value, steps: lowered, span };
}
