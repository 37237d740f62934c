import type * as Syntax from "../../grammar/syntax.ts";
import { patternText } from "../../runtime/contract/describe.ts";
import { messageOf } from "../../runtime/fault.ts";
import type { Pattern } from "../../runtime/shape.ts";
import { type BuiltinParameter, LAMBDA_METHODS } from "../builtins/index.ts";
import { invalidPattern, lambdaMisplaced, typeMismatch, wrongCount } from "../diagnostics/expressions.ts";
import type { Parameter } from "../ir/program.ts";
import { patternProblem } from "../regex/index.ts";
import { checkAllowed, constantPattern } from "./comparisons.ts";
import { checkExpr, expectKind } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { describe } from "./scope.ts";
import { failed, literal, type Typed } from "./typed.ts";

export interface Call {
  readonly name: Syntax.Name;
  readonly args: readonly Syntax.Argument[];
}

function checkValue(arg: Syntax.Argument, scope: Scope, guarded = false): Typed {
  if (arg.kind !== "lambda") return checkExpr(arg, scope, guarded);
  scope.report(lambdaMisplaced(arg.span, Object.keys(LAMBDA_METHODS)));
  return failed(arg.span);
}

export const checkValues = ({ args }: Call, scope: Scope, guarded = false): Typed[] =>
  args.map((arg) => checkValue(arg, scope, guarded));

export function checkCount({ name, args }: Call, least: number, most: number, scope: Scope): void {
  if (args.length < least || args.length > most) scope.report(wrongCount(name, least, most, args.length));
}

export function checkBuiltinArguments(call: Call, params: readonly BuiltinParameter[], scope: Scope): Typed[] {
  const last = params.at(-1);
  checkCount(call, params.filter(({ optional }) => !optional).length, last?.repeats ? Infinity : params.length, scope);
  return call.args.map((node, index) => {
    const param = params[index] ?? (last?.repeats ? last : undefined);
    if (param?.pattern) return checkPatternArgument(node, param.pattern, scope);
    const arg = checkValue(node, scope);
    return param ? expectKind(arg, param.kinds, scope, param.help) : arg;
  });
}

export function checkPatternArgument(
  node: Syntax.Argument,
  prepare: (pattern: Pattern) => unknown,
  scope: Scope,
): Typed {
  const pattern = constantPattern(node, scope);
  if (!pattern) {
    scope.report(
      typeMismatch(
        node.span,
        "a pattern",
        describe(checkValue(node, scope).type, scope),
        "write `/pattern/`, or name one with `const`",
      ),
    );
    return failed(node.span);
  }
  try {
    if (!patternProblem(pattern)) prepare(pattern);
  } catch (error) {
    scope.report(invalidPattern(node.span, messageOf(error)));
  }
  return literal(patternText(pattern), node.span);
}

/** The arguments of a function or an included ruleset. */
export function checkDeclaredArguments(call: Call, params: readonly Parameter[], scope: Scope): Typed[] {
  checkCount(call, params.length, params.length, scope);
  return checkValues(call, scope).map((arg, index) => {
    const shape = params[index]?.shape;
    if (!shape) return arg;
    const fitting = expectKind(arg, scope.types.kinds(shape), scope);
    checkAllowed(fitting, shape, scope);
    return fitting;
  });
}

/** Only the policy may choose an argv or a file's effect. Else a model could have `["rm -rf ~"]` read as one word. */
export const lineUnlessDeclared = ([command]: readonly Typed[], { types }: Scope): { line?: true } =>
  command && types.kinds(command.type).includes("any") ? { line: true } : {};
