import { type Js, join, js, lines } from "../code/js.ts";
import type { ModuleBuilder } from "../code/module.ts";
import type { Expr } from "../ir/expression.ts";
import type { Binding, Message, Parameter, RuleHead } from "../ir/program.ts";
import { Graph } from "../optimize/graph.ts";
import { Lowering } from "../optimize/lower.ts";
import { Block, Frame } from "./expression/block.ts";
import { emitLevels } from "./expression/conditions.ts";
import { emitValue } from "./expression/value.ts";
import { emitText, lowerMessage } from "./message.ts";

/** A top-level function `(…params, externs)` that returns a `Fault` where its body fails. */
export function defineFunction(
  module: ModuleBuilder,
  hint: string,
  params: readonly Parameter[],
  fill: (block: Block, scope: Lowering) => void,
): Js {
  const graph = new Graph(module, module.options.optimize);
  const scope = new Lowering(graph);
  for (const [at, { name, shape }] of params.entries()) scope.name(name, graph.parameter(name, at, shape));
  const inputs = params.map(({ name }) => module.fresh(name));
  const body = new Block(
    new Frame(module, graph, inputs),
    (cause, detail) => js`return new ${module.runtime("Fault")}(${join(detail ? [cause(), detail] : [cause()])});`,
  );
  fill(body, scope);
  const signature = join(body.frame.usesHost ? [...inputs, js`externs`] : inputs);
  return module.add(hint, (name) => lines([js`function ${name}(${signature}) {`, body.code(), js`}`]));
}

interface FunctionPlan extends RuleHead {
  readonly hint: string;
  /** A parameter's shape is taken on trust. */
  readonly params: readonly Parameter[];
  /** These come before the loop, and `bindings` inside it. */
  readonly shared?: readonly Binding[];
  readonly result: Expr | Message;
}

/** A function that gives its result for the first item that passes `when`, and `undefined` if none does. */
export function emitFunction(module: ModuleBuilder, plan: FunctionPlan): Js {
  return defineFunction(module, plan.hint, plan.params, (body, outer) => {
    outer.bind(plan.shared ?? []);
    const [levels, scope] = outer.enterRule(plan);
    const result = "kind" in plan.result ? scope.value(plan.result) : lowerMessage(scope, plan.result);
    emitLevels(body, levels, (inner) =>
      inner.add(js`return ${Array.isArray(result) ? emitText(inner, result) : emitValue(inner, result)};`),
    );
  });
}
