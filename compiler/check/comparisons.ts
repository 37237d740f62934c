import type * as Syntax from "../../grammar/syntax.ts";
import type { Scalar } from "../../runtime/json.ts";
import type { Pattern, Shape } from "../../runtime/shape.ts";
import { incomparable, invalidPattern, notInEnum } from "../diagnostics/expressions.ts";
import { unknownKind } from "../diagnostics/names.ts";
import type { Expr, Operand } from "../ir/expression.ts";
import { patternProblem } from "../regex/index.ts";
import { BOOL } from "../shapes.ts";
import { fieldOf } from "./access.ts";
import { applyBuiltin } from "./calls.ts";
import { checkExpr, checkKind, expectKind } from "./expressions.ts";
import { lintMatch, lintPattern, lintPatternText } from "./literals.ts";
import { admits, kindTest, type Outcomes, presenceTest, tagTest } from "./narrowing.ts";
import type { Scope } from "./scope.ts";
import { describe } from "./scope.ts";
import { comparisonFormula, kindFormula, lintCondition, membershipFormula, not } from "./tautologies.ts";
import type { Typed } from "./typed.ts";
import { SHAPE_OF_KIND } from "./types.ts";

const opposite = ({ ifTrue, ifFalse }: Outcomes): Outcomes => ({ ifTrue: ifFalse, ifFalse: ifTrue });
const operand = ({ expr }: Typed, nullable: boolean): Operand =>
  nullable ? { value: expr, nullable } : { value: expr };
const isEquality = (operator?: string): boolean => operator === "==" || operator === "!=";

export function checkComparison({ operands, operators, span }: Syntax.ExprOf<"compare">, scope: Scope): Typed {
  // Each link of a chain runs inside the one before it.
  scope.compilation.reach(operators.length, span);
  const typed = operands.map((node, index) => {
    const value = checkExpr(node, scope);
    const isOrdered = [operators[index - 1], operators[index]].some((operator) => operator && !isEquality(operator));
    if (!isOrdered) return value;
    const isText = scope.types.mayBe(value.type, ["string"]) && value.scalar === undefined;
    return expectKind(
      value,
      ["number"],
      scope,
      isText ? "only numbers have an order; for dates, use `time(…)`" : undefined,
    );
  });
  let outcomes: Outcomes = {};
  for (const [index, operator] of operators.entries()) {
    const [left, right] = [typed[index], typed[index + 1]];
    if (!left || !right || !isEquality(operator)) continue;
    checkEquatable(left, right, scope);
    const [tag, tested] = left.scalar === undefined ? [right.scalar, left] : [left.scalar, right];
    if (tag === undefined || operators.length > 1) continue;
    outcomes = operator === "==" ? tagTest(tested, [tag], scope) : opposite(tagTest(tested, [tag], scope));
  }
  const lowered = typed.map((value) => operand(value, operators.some(isEquality) && scope.types.holdsNull(value.type)));
  const links = operators.map((it, at) => comparisonFormula(typed[at] as Typed, it, typed[at + 1] as Typed, scope));
  const formula = lintCondition(links.length > 1 ? { kind: "and", operands: links } : links[0], span, scope);
  return { type: BOOL, ...outcomes, formula, expr: { kind: "compare", operands: lowered, operators, span } };
}

/** Reports a comparison that can never hold. */
function checkEquatable(left: Typed, right: Typed, scope: Scope): void {
  const { types } = scope;
  const onlyNull = ({ type }: Typed): boolean => types.kinds(type).every((kind) => kind === "null");
  if (types.mayBe(left.type, types.kinds(right.type))) {
    checkAllowed(left, right.declared ?? right.type, scope);
    checkAllowed(right, left.declared ?? left.type, scope);
    checkItems(left, right, scope);
    checkItems(right, left, scope);
    lintMatch(left, right, scope);
    lintMatch(right, left, scope);
  } else if (!onlyNull(left) && !onlyNull(right)) {
    const side = ({ expr, type }: Typed) => ({ span: expr.span, type: describe(type, scope) });
    scope.report(incomparable(side(left), side(right), isWrittenOut(left) && isWrittenOut(right)));
  }
}

/** A list that is written out cannot equal one whose items never take one of its values. */
function checkItems({ expr, items = [] }: Typed, other: Typed, scope: Scope): void {
  const allowed = scope.types.item(other.declared ?? other.type);
  // Judged at the list, an item is only warned of.
  const isStrict = scope.inTest && expr.kind === "list";
  for (const item of items) checkAllowed(isStrict ? item : { ...item, expr }, allowed, scope);
}

const isWrittenOut = ({ expr }: Typed): boolean => ["literal", "list", "object"].includes(expr.kind);

/** Reports a known value that lies outside an enum. Only a literal is an error: a constant may serve other uses. */
export function checkAllowed({ scalar, expr }: Typed, shape: Shape, scope: Scope): void {
  if (scalar === undefined || scalar === null) return;
  const options = scope.types.options(shape);
  if (options.some((option) => admits(option, scalar))) return;
  const allowed = options.flatMap((option) => (option.kind === "literal" ? [option.value] : []));
  if (allowed.length > 0) scope.report(notInEnum(expr.span, scalar, allowed, expr.kind === "literal"));
}

export function checkIn(node: Syntax.ExprOf<"in">, scope: Scope): Typed {
  const { types } = scope;
  const item = checkExpr(node.item, scope);
  const written = checkExpr(node.collection, scope);
  const isText = types.mayBe(written.type, ["string"]);
  const help = isText ? "to look inside a string, write `text.contains(part)`" : undefined;
  const collection = expectKind(written, ["list", "object"], scope, help);
  const outcomes = checkMembership(item, collection, scope);

  const hasNull = types.holdsNull(collection.type);
  const isLiteral = collection.items !== undefined || ["list", "constant"].includes(collection.expr.kind);
  const { span } = node;
  const expr: Expr = {
    kind: "in",
    item: operand(item, types.holdsNull(item.type) || (hasNull && isLiteral)),
    collection: operand(collection, hasNull),
    span,
  };
  const found = membershipFormula(item, collection, scope);
  const formula = lintCondition(node.negated ? not(found) : found, span, scope);
  if (!node.negated) return { type: BOOL, ...outcomes, formula, expr };
  return { type: BOOL, ...opposite(outcomes), formula, expr: { kind: "not", operand: expr, span } };
}

function checkMembership(item: Typed, collection: Typed, scope: Scope): Outcomes {
  const { types } = scope;
  if (types.mayBe(collection.type, ["object"])) {
    if (!types.mayBe(collection.type, ["list"])) expectKind(item, ["string"], scope, "an object's keys are strings");
    return typeof item.scalar === "string" ? presenceTest(fieldOf(collection, item.scalar, scope), false, scope) : {};
  }
  const { items, expr } = collection;
  checkEquatable(item, { expr, type: types.item(collection.type) }, scope);
  if (!items) return {};
  const tags: Scalar[] = [];
  for (const each of items) {
    // The items of a named list are judged at its name, and so only warned of.
    const placed = expr.kind === "list" ? each : { ...each, expr };
    checkAllowed(placed, item.declared ?? item.type, scope);
    lintMatch(item, placed, scope);
    if (each.scalar !== undefined) tags.push(each.scalar);
  }
  return tags.length === items.length ? tagTest(item, tags, scope) : {};
}

export function checkIs(node: Syntax.ExprOf<"is">, scope: Scope): Typed {
  const value = checkExpr(node.operand, scope);
  if (!Object.hasOwn(SHAPE_OF_KIND, node.type.text)) {
    scope.report(unknownKind(node.type, Object.keys(SHAPE_OF_KIND)));
    return { type: BOOL, expr: value.expr };
  }
  const type = node.type.text as keyof typeof SHAPE_OF_KIND;
  return {
    type: BOOL,
    ...kindTest(value, type, scope),
    formula: kindFormula(value, type, scope),
    expr: { kind: "is", operand: value.expr, type, span: node.span },
  };
}

export function checkMatches(node: Syntax.ExprOf<"matches">, scope: Scope): Typed {
  const subject = checkKind(node.operand, scope, ["string"]);
  const { span } = node;
  const pattern = constantPattern(node.pattern, scope);
  if (pattern) {
    lintPattern(subject, pattern, node.pattern.span, scope);
    return { type: BOOL, expr: { kind: "matches", operand: subject.expr, pattern, span } };
  }
  const text = checkKind(node.pattern, scope, ["string"]);
  lintPatternText(subject, text, scope);
  return applyBuiltin("matches", [subject, text], span, scope);
}

/** The regular expression that is written here, or that is named by a `const`. Absent for any other expression. */
export function constantPattern(node: Syntax.Argument, scope: Scope): Pattern | undefined {
  if (node.kind === "group") return constantPattern(node.inner, scope);
  if (node.kind === "regex") {
    const pattern = { source: node.source, flags: node.flags };
    const problem = patternProblem(pattern);
    if (problem) scope.report(invalidPattern(node.span, problem));
    return pattern;
  }
  if (node.kind !== "reference" || scope.variable(node.name)) return undefined;
  if (scope.module.entries.get(node.name)?.global?.node.kind !== "const") return undefined;
  scope.compilation.tables.scopes.set(node, scope);
  return scope.global(node, ["const"])?.checked(node.span)?.pattern;
}
