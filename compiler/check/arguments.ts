import type * as Syntax from "../../grammar/syntax.ts";
import { type BuiltinParameter, ITERATIONS } from "../builtins/index.ts";
import { lambdaMisplaced, wrongCount } from "../diagnostics/expressions.ts";
import type { Parameter } from "../ir/program.ts";
import { checkAllowed } from "./comparisons.ts";
import { checkExpr, expectKind } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { failed, type Typed } from "./typed.ts";

export interface Call {
  readonly name: Syntax.Name;
  readonly args: readonly Syntax.Argument[];
}

export function checkValues({ args }: Call, scope: Scope, guarded = false): Typed[] {
  return args.map((arg) => {
    if (arg.kind !== "lambda") return checkExpr(arg, scope, guarded);
    scope.report(lambdaMisplaced(arg.span, Object.keys(ITERATIONS)));
    return failed(arg.span);
  });
}

export function checkCount({ name, args }: Call, least: number, most: number, scope: Scope): void {
  if (args.length < least || args.length > most) scope.report(wrongCount(name, least, most, args.length));
}

export function checkBuiltinArguments(call: Call, params: readonly BuiltinParameter[], scope: Scope): Typed[] {
  const last = params.at(-1);
  checkCount(call, params.filter(({ optional }) => !optional).length, last?.repeats ? Infinity : params.length, scope);
  return checkValues(call, scope).map((arg, index) => {
    const param = params[index] ?? (last?.repeats ? last : undefined);
    return param ? expectKind(arg, param.kinds, scope) : arg;
  });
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
