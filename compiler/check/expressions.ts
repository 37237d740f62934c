import type * as Syntax from "../../grammar/syntax.ts";
import type { Kind } from "../../runtime/json.ts";
import { patternAsValue, typeMismatch } from "../diagnostics/expressions.ts";
import { describeKinds } from "../diagnostics/wording.ts";
import { ANY, BOOL, NUMBER, STRING, unionOf } from "../shapes.ts";
import { checkField, checkIndex, checkReference } from "./access.ts";
import { checkCall } from "./calls.ts";
import { checkList, checkObject } from "./collections.ts";
import { checkComparison, checkIn, checkIs, checkMatches } from "./comparisons.ts";
import { both, either, type Facts } from "./facts.ts";
import { lintLiteral } from "./literals.ts";
import { checkMethod } from "./methods.ts";
import { tagTest } from "./narrowing.ts";
import type { Scope } from "./scope.ts";
import { describe } from "./scope.ts";
import { formulaOf, lintCondition, not } from "./tautologies.ts";
import { failed, literal, type Typed } from "./typed.ts";

/**
 * Types an expression and lowers it. Only what can never work is an error: a value that may be of the right kind is
 * checked when the rule runs. `guarded` says that the expression is a path that may be absent.
 */
export function checkExpr(node: Syntax.Expr, scope: Scope, guarded = false): Typed {
  const { compilation } = scope;
  if (compilation.gaveUp) return failed(node.span);
  const typed = compilation.descend(node.span, () => dispatch(node, scope, guarded));
  compilation.tables.expressions.set(node, typed.type);
  return typed;
}

export function expectKind(typed: Typed, kinds: readonly (Kind | "any")[], scope: Scope, help?: string): Typed {
  if (scope.types.mayBe(typed.type, kinds)) return typed;
  scope.report(typeMismatch(typed.expr.span, describeKinds(kinds), describe(typed.type, scope), help));
  return failed(typed.expr.span);
}

export function checkKind(node: Syntax.Expr, scope: Scope, kinds: readonly Kind[]): Typed {
  return expectKind(checkExpr(node, scope), kinds, scope);
}

export function checkCondition(node: Syntax.Expr, scope: Scope): Typed {
  const help = "only `true` and `false` are conditions; compare the value, or test it with `present(…)`";
  const typed = expectKind(checkExpr(node, scope), ["bool"], scope, help);
  return typed.parent ? { ...typed, ...tagTest(typed, [true], scope) } : typed;
}

function dispatch(node: Syntax.Expr, scope: Scope, guarded: boolean): Typed {
  const { span } = node;
  switch (node.kind) {
    case "literal":
      lintLiteral(node, scope);
      return literal(node.value, span);
    case "regex":
      scope.report(patternAsValue(span));
      return failed(span);
    case "reference":
      return checkReference(node, scope, guarded);
    case "group":
      return checkExpr(node.inner, scope, guarded);
    case "list":
      return checkList(node, scope);
    case "object":
      return checkObject(node, scope);
    case "member":
      return checkField(node, checkExpr(node.of, scope, guarded), node.name, scope, guarded);
    case "index":
      return checkIndex(node, scope, guarded);
    case "call":
      return checkCall(node, scope);
    case "method":
      return checkMethod(node, scope);
    case "not": {
      const operand = checkCondition(node.operand, scope);
      const { expr, ifTrue, ifFalse } = operand;
      const formula = not(formulaOf(operand, scope));
      return { type: BOOL, ifTrue: ifFalse, ifFalse: ifTrue, formula, expr: { kind: "not", operand: expr, span } };
    }
    case "negate": {
      const { expr } = checkKind(node.operand, scope, ["number"]);
      if (expr.kind === "literal" && typeof expr.value === "number") return literal(0 - expr.value, span);
      return { type: NUMBER, expr: { kind: "negate", operand: expr, span } };
    }
    case "and":
    case "or":
      return checkLogical(node, scope);
    case "compare":
      return checkComparison(node, scope);
    case "in":
      return checkIn(node, scope);
    case "is":
      return checkIs(node, scope);
    case "matches":
      return checkMatches(node, scope);
    case "fallback": {
      const path = checkExpr(node.path, scope, true);
      const otherwise = checkExpr(node.otherwise, scope);
      const type = unionOf([scope.types.filter(path.type, ({ kind }) => kind !== "null"), otherwise.type]);
      return { type, expr: { kind: "fallback", path: path.expr, otherwise: otherwise.expr, span } };
    }
    case "arithmetic":
      return checkArithmetic(node, scope);
    case "conditional": {
      const condition = checkCondition(node.condition, scope);
      const ifTrue = checkExpr(node.ifTrue, scope.assuming(condition.ifTrue));
      const ifFalse = checkExpr(node.ifFalse, scope.assuming(condition.ifFalse));
      return {
        type: unionOf([ifTrue.type, ifFalse.type]),
        expr: { kind: "conditional", condition: condition.expr, ifTrue: ifTrue.expr, ifFalse: ifFalse.expr, span },
      };
    }
  }
}

function checkLogical({ kind, operands, span }: Syntax.Expr & { kind: "and" | "or" }, scope: Scope): Typed {
  const [goesOn, stops] = kind === "and" ? (["ifTrue", "ifFalse"] as const) : (["ifFalse", "ifTrue"] as const);
  let reachedEnd: Facts | undefined;
  let stopped: Facts | undefined;
  let inner = scope;
  const checked = operands.map((operand) => {
    const typed = checkCondition(operand, inner);
    const stoppedHere = both(reachedEnd, typed[stops]);
    stopped = stopped ? either(stopped, stoppedHere) : stoppedHere;
    reachedEnd = both(reachedEnd, typed[goesOn]);
    inner = inner.assuming(typed[goesOn]);
    return typed;
  });
  const formula = lintCondition({ kind, operands: checked.map((each) => formulaOf(each, scope)) }, span, scope);
  const lowered = checked.map(({ expr }) => expr);
  return { type: BOOL, [goesOn]: reachedEnd, [stops]: stopped, formula, expr: { kind, operands: lowered, span } };
}

function checkArithmetic(node: Syntax.ExprOf<"arithmetic">, scope: Scope): Typed {
  const { operator, span } = node;
  const possible: Kind[] = operator === "+" ? ["number", "string"] : ["number"];
  const left = checkKind(node.left, scope, possible);
  const fitting = possible.filter((kind) => scope.types.mayBe(left.type, [kind]));
  const help = operator === "+" ? "`+` adds two numbers or joins two strings; lists join as `[...a, ...b]`" : undefined;
  const right = expectKind(checkExpr(node.right, scope), fitting, scope, help);
  const [kind, other] = fitting.filter((kind) => scope.types.mayBe(right.type, [kind]));
  const type = other ? ANY : kind === "string" ? STRING : NUMBER;
  return { type, expr: { kind: "arithmetic", operator, left: left.expr, right: right.expr, span } };
}
