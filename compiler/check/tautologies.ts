// Conditions that no input can change. Only the condition's own text is used: a rule may well repeat its contract.
import type { Span } from "../../grammar/diagnostic.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import type { Scalar } from "../../runtime/json.ts";
import { BUILTINS, type Builtin } from "../builtins/index.ts";
import { constantCondition, impliedByWhen } from "../diagnostics/expressions.ts";
import type { Scope } from "./scope.ts";
import type { Formula, Subject, Test, Typed } from "./typed.ts";

/** A condition that takes more steps than this is not reported. */
const MAX_STEPS = 20_000;

export const not = (operand: Formula): Formula => ({ kind: "not", operands: [operand] });

const fixed = (truth: boolean): Formula => ({ kind: truth ? "and" : "or", operands: [] });

function subjectOf({ path, expr, type }: Typed, { module, types }: Scope): Subject {
  const builtin: Builtin | undefined = expr.kind === "builtin" ? BUILTINS[expr.name] : undefined;
  return {
    key: path ?? module.syntax.text.slice(expr.span.start, expr.span.end),
    isInteger: types.options(type).every((option) => option.kind === "number" && option.integer),
    neverNegative: builtin?.neverNegative ?? (expr.kind === "iterate" && expr.name === "count"),
  };
}

const ORDERS: Readonly<Record<Syntax.Comparison, (a: number, b: number) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const oneOf = (subject: Subject, constants: readonly Scalar[]): Test => ({
  kind: "test",
  subject,
  constants,
  holds: (value) => constants.includes(value),
});

/** Whatever is not understood is simply true or not. */
export function formulaOf(typed: Typed, scope: Scope): Formula {
  const { formula, expr } = typed;
  if (expr.kind === "literal" && typeof expr.value === "boolean") return fixed(expr.value);
  return formula ?? oneOf(subjectOf(typed, scope), [true]);
}

export function comparisonFormula(left: Typed, operator: Syntax.Comparison, right: Typed, scope: Scope): Formula {
  const compare = ORDERS[operator] as (a: Scalar, b: Scalar) => boolean;
  const [a, b] = [left.scalar, right.scalar];
  // A named constant is a setting, which the author may change.
  const areLiterals = left.expr.kind === "literal" && right.expr.kind === "literal" && typeof a === typeof b;
  if (areLiterals && a !== undefined && b !== undefined) return fixed(compare(a, b));
  const [first, second] = [subjectOf(left, scope), subjectOf(right, scope)];
  if (a === undefined && b !== undefined) return { ...oneOf(first, [b]), holds: (value) => compare(value, b) };
  if (a !== undefined && b === undefined) return { ...oneOf(second, [a]), holds: (value) => compare(a, value) };
  if (first.key === second.key) return fixed(compare(0, 0));
  const difference = { key: JSON.stringify([first.key, second.key].sort()) };
  const sign = first.key < second.key ? 1 : -1;
  return { ...oneOf(difference, [0]), holds: (value) => compare(sign * Number(value), 0) };
}

export function membershipFormula(item: Typed, collection: Typed, scope: Scope): Formula {
  const { items, expr } = collection;
  const subject = subjectOf(item, scope);
  if (expr.kind === "list" && expr.items.length === 0) return fixed(false);
  const constants = items?.flatMap(({ scalar }) => (scalar === undefined ? [] : [scalar]));
  const isKnown = constants?.length && constants.length === items?.length && item.scalar === undefined;
  if (isKnown) return oneOf(subject, constants);
  return oneOf({ key: `${subject.key} in ${subjectOf(collection, scope).key}` }, [true]);
}

export const kindFormula = (value: Typed, kind: string, scope: Scope): Formula =>
  oneOf({ key: `kind of ${subjectOf(value, scope).key}` }, kind === "number" ? [kind, "int"] : [kind]);

const testsIn = (formula: Formula): Test[] => (formula.kind === "test" ? [formula] : formula.operands.flatMap(testsIn));

/** One value from each stretch that the tests cannot tell apart. Infinity also stands for any value that is not named. */
function samplesOf(tests: readonly Test[]): Scalar[] {
  const isInteger = tests.every(({ subject }) => subject.isInteger);
  const neverNegative = tests.every(({ subject }) => subject.neverNegative);
  const named = [...new Set([...tests.flatMap(({ constants }) => constants), 0])];
  const numbers = named.filter((value) => typeof value === "number").sort((a, b) => a - b);
  const between = numbers.slice(1).map((high, at) => {
    const low = numbers[at] as number;
    return isInteger ? Math.floor(low) + 1 : low / 2 + high / 2;
  });
  const isPossible = (value: Scalar): boolean =>
    typeof value !== "number" || !((neverNegative && value < 0) || (isInteger && Math.floor(value) !== value));
  return [Infinity, -Infinity, ...named, ...between].filter(isPossible);
}

/** Undefined where it depends on a subject that has no value yet. */
function truthOf(formula: Formula, values: ReadonlyMap<string, Scalar>): boolean | undefined {
  if (formula.kind === "test") {
    const value = values.get(formula.subject.key);
    return value === undefined ? undefined : formula.holds(value);
  }
  const truths = formula.operands.map((operand) => truthOf(operand, values));
  if (formula.kind === "not") return truths[0] === undefined ? undefined : !truths[0];
  const decisive = formula.kind === "or";
  if (truths.includes(decisive)) return decisive;
  return truths.includes(undefined) ? undefined : !decisive;
}

/** False only if it is certain that no input gives this result. */
function canBe(wanted: boolean, formula: Formula): boolean {
  const tests = testsIn(formula);
  const bySubject = new Map<string, Test[]>();
  for (const test of tests) {
    const group = bySubject.get(test.subject.key);
    if (group) group.push(test);
    else bySubject.set(test.subject.key, [test]);
  }
  // A subject that is tested only once can go either way, so it needs no value.
  const isBounded = ({ subject }: Test): boolean => Boolean(subject.neverNegative || subject.isInteger);
  const tied = [...bySubject].filter(([, group]) => group.length > 1 || group.some(isBounded));
  const cost = tests.reduce((sum, { constants }) => sum + constants.length, 0);
  const values = new Map<string, Scalar>();
  let steps = 0;
  function search(depth: number): boolean {
    const truth = truthOf(formula, values);
    const [key, group] = tied[depth] ?? [];
    steps += cost;
    if (truth !== undefined) return truth === wanted;
    if (key === undefined || !group || steps > MAX_STEPS) return true;
    const isFound = samplesOf(group).some((value) => {
      values.set(key, value);
      return steps > MAX_STEPS || search(depth + 1);
    });
    values.delete(key);
    return isFound;
  }
  return search(0);
}

/** Gives the formula back unless it was reported, so that what holds it is not reported too. */
export function lintCondition(formula: Formula | undefined, span: Span, scope: Scope): Formula | undefined {
  if (!formula || scope.inTest || scope.compilation.failed) return undefined;
  const impossible = [true, false].find((truth) => !canBe(truth, formula));
  if (impossible === undefined) return formula;
  scope.report(constantCondition(span, !impossible, testsIn(formula).length > 1 ? formula.kind : ""));
  return undefined;
}

/** Reports a rule that cannot fail, because it asks only for what its `when` has shown. */
export function lintRequirement(when: Typed, required: Typed, scope: Scope): void {
  if (scope.compilation.failed || [when, required].some(({ expr }) => expr.kind === "literal")) return;
  const failure: Formula = { kind: "and", operands: [formulaOf(when, scope), not(formulaOf(required, scope))] };
  if (!canBe(true, failure)) scope.report(impliedByWhen(required.expr.span, when.expr.span));
}
