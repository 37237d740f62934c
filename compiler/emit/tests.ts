import { type Js, join, js } from "../code/js.ts";
import type { ModuleBuilder } from "../code/module.ts";
import type { Expr } from "../ir/expression.ts";
import { printExpr } from "../ir/print.ts";
import type { Binding, Test } from "../ir/program.ts";
import { emitUnless } from "./expression/conditions.ts";
import { defineFunction } from "./function.ts";
import { emitShown } from "./message.ts";

/** One condition of a test. Its function gives a `Fault`, the values of `sides` if it is false, or nothing. */
export interface Expectation {
  readonly condition: Expr;
  readonly sides: readonly string[];
  readonly local: Js;
}

function sidesOf(condition: Expr): readonly Expr[] {
  if (condition.kind === "not") return sidesOf(condition.operand);
  if (condition.kind === "compare") return condition.operands.map(({ value }) => value);
  if (condition.kind === "in") return [condition.item.value, condition.collection.value];
  if (condition.kind === "is" || condition.kind === "matches") return [condition.operand];
  if (condition.kind === "has" || condition.kind === "present") return [condition.path];
  if (condition.kind === "and" || condition.kind === "or") return condition.operands.flatMap(sidesOf);
  if (condition.kind === "iterate") return [condition.list];
  return condition.kind === "builtin" ? condition.args : [condition];
}

export function emitExpectations(module: ModuleBuilder, test: Test): Expectation[] {
  const bindings: Binding[] = [];
  return test.steps.flatMap((step) => {
    if (step.kind === "let") {
      bindings.push(step);
      return [];
    }
    const { condition } = step;
    const sides = sidesOf(condition);
    const local = defineFunction(module, "expectation", [], (body, scope) => {
      scope.bind(bindings);
      emitUnless(body, scope.typed(condition, "bool"), (failed) =>
        failed.add(js`return [${join(sides.map((side) => emitShown(failed, scope.value(side))))}];`),
      );
    });
    return [{ condition, sides: sides.map((side) => printExpr(side, module)), local }];
  });
}
