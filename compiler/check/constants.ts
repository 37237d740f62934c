import type * as Syntax from "../../grammar/syntax.ts";
import type { Json } from "../../runtime/json.ts";
import { invalidConstant } from "../diagnostics/expressions.ts";
import { evaluateConstant } from "../emit/index.ts";
import { checkExpr } from "./expressions.ts";
import type { Scope } from "./scope.ts";

/** The value of an expression that is needed at compile time. Absent after an error, which has been reported. */
export function constantValue(node: Syntax.Expr, { module }: Scope): Json | undefined {
  const { compilation, scope } = module;
  const { expr, scalar, items } = checkExpr(node, scope);
  if (scalar !== undefined) return scalar;
  const scalars = items?.flatMap((item) => (item.scalar === undefined ? [] : [item.scalar]));
  if (scalars && scalars.length === items?.length) return scalars;
  // After an error the IR may hold stand-ins, which must not be run.
  if (compilation.failed) return undefined;
  const result = evaluateConstant(expr, compilation.declarations);
  if ("value" in result) return result.value;
  scope.report(invalidConstant(node.span, result.error));
  return undefined;
}
