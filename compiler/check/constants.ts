import type * as Syntax from "../../grammar/syntax.ts";
import type { Json } from "../../runtime/json.ts";
import { invalidConstant } from "../diagnostics/expressions.ts";
import { evaluateConstant } from "../emit/index.ts";
import type { Expr } from "../ir/expression.ts";
import type { Compilation } from "./compilation.ts";
import { checkExpr } from "./expressions.ts";
import type { Scope } from "./scope.ts";

/** The value of an expression that is needed at compile time. Absent after an error, which has been reported. */
export function constantValue(node: Syntax.Expr, { module }: Scope): Json | undefined {
  const { scope } = module;
  const { expr, scalar, items } = checkExpr(node, scope);
  if (scalar !== undefined) return scalar;
  const scalars = items?.flatMap((item) => (item.scalar === undefined ? [] : [item.scalar]));
  if (scalars && scalars.length === items?.length) return scalars;
  const result = computed(expr, scope);
  if (!result || "value" in result) return result?.value;
  scope.report(invalidConstant(node.span, result.error));
  return undefined;
}

/** Absent after an error, as the IR may then hold stand-ins, which must not be run. */
export function computed(expr: Expr, { compilation }: Scope): ReturnType<typeof evaluateConstant> | undefined {
  if (!compilation.failed) completeTypes(expr, compilation);
  return compilation.failed ? undefined : evaluateConstant(expr, compilation.declarations);
}

/** Types are checked on demand, and the functions that an expression calls may name some that nothing has needed yet. */
function completeTypes(expr: Expr, { declarations, tables }: Compilation): void {
  const reached = new Set<object>([expr]);
  for (const node of reached) {
    for (const [key, value] of Object.entries(node)) {
      if (key === "ref") tables.types.named(value);
      const next = key === "ref" ? declarations.find(({ id }) => id === value) : value;
      if (typeof next === "object" && next !== null) reached.add(next);
    }
  }
}
