import type * as Syntax from "../../grammar/syntax.ts";
import type { BuiltinParameter } from "../builtins/index.ts";
import { commandOutcome, gateThatWarns } from "../diagnostics/declarations.ts";
import type { Include, Member, Rule, Ruleset, Test } from "../ir/program.ts";
import { checkBuiltinArguments, checkDeclaredArguments, lineUnlessDeclared } from "./arguments.ts";
import { checkCondition } from "./expressions.ts";
import { both, either, type Facts } from "./facts.ts";
import { checkLet, checkMessage, checkRuleHead, checkRuleNames } from "./rules.ts";
import { checkUnique, type Scope } from "./scope.ts";
import { lintRequirement } from "./tautologies.ts";
import { literal, type Typed } from "./typed.ts";

export function checkMemberNames(members: readonly Syntax.AgentMember[], scope: Scope): void {
  checkRuleNames(
    members.filter((member) => member.kind === "rule"),
    scope,
  );
  checkUnique(
    members.flatMap((member) => (member.kind === "let" ? member.name : [])),
    scope,
  );
}

/** A member, and the scope of those that follow it. */
export function checkMember(node: Syntax.Ruleset["members"][number], scope: Scope): { member: Member; scope: Scope } {
  if (node.kind === "include") return { member: checkInclude(node, scope), scope };
  if (node.kind === "let") {
    const checked = checkLet(node, scope);
    return { member: checked.binding, scope: checked.scope };
  }
  const { rule, ifPassed } = checkRule(node, scope);
  return { member: rule, scope: node.gate && !rule.loop ? scope.assuming(ifPassed) : scope };
}

export function checkMembers({ members }: Syntax.Ruleset, outer: Scope): Ruleset["members"] {
  checkMemberNames(members, outer);
  let scope = outer;
  return members.map((node) => {
    const checked = checkMember(node, scope);
    scope = checked.scope;
    return checked.member;
  });
}

const COMMAND_PARAMETERS: readonly BuiltinParameter[] = [
  { name: "command", kinds: ["string", "list", "object"] },
  { name: "options", kinds: ["object"], optional: true },
];

function checkInclude(node: Syntax.Include, scope: Scope): Include {
  const { name, span, gate } = node;
  const included = scope.global(name, ["ruleset", "commands"])?.checked(name.span)?.declaration;
  let args: Typed[] = [];
  if (included?.kind === "ruleset") args = checkDeclaredArguments(node, included.params, scope);
  else if (included) args = checkBuiltinArguments(node, COMMAND_PARAMETERS, scope);
  const ref = included?.id ?? "";
  const line = included?.kind === "commands" && lineUnlessDeclared(args, scope);
  return {
    kind: "include",
    ...(gate && { gate }),
    ...line,
    ref,
    name: name.text,
    args: args.map(({ expr }) => expr),
    span,
  };
}

function checkRule(node: Syntax.Rule, outer: Scope): { rule: Rule; ifPassed?: Facts } {
  const { head, outcome, scope, condition } = checkRuleHead(node, outer);
  const isRequire = outcome?.kind === "require";
  const required = isRequire ? checkRequired(outcome.condition, scope) : literal(false, outcome?.span ?? node.span);
  if (condition) lintRequirement(condition, required, scope);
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
