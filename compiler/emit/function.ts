import { type Js, join, js, lines } from "../code/js.ts";
import type { ModuleBuilder } from "../code/module.ts";
import type { Expr } from "../ir/expression.ts";
import type { Binding, Message, Parameter, Rule } from "../ir/program.ts";
import { soften } from "../optimize/absence.ts";
import { Graph } from "../optimize/graph.ts";
import { Lowering } from "../optimize/lower.ts";
import type { Node } from "../optimize/node.ts";
import { Block, Frame } from "./expression/block.ts";
import { emitIfPossible } from "./expression/branches.ts";
import { emitWhen } from "./expression/conditions.ts";
import { emitLoop } from "./expression/loops.ts";
import { emitValue } from "./expression/value.ts";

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
    (cause) => js`return new ${module.runtime("Fault")}(${cause()});`,
  );
  fill(body, scope);
  const signature = join(body.frame.usesHost ? [...inputs, js`externs`] : inputs);
  return module.add(hint, (name) => lines([js`function ${name}(${signature}) {`, body.code(), js`}`]));
}

export interface FunctionPlan {
  readonly hint: string;
  /** A parameter's shape is taken on trust. */
  readonly params: readonly Parameter[];
  /** These come before the loop, and `bindings` inside it. */
  readonly shared?: readonly Binding[];
  readonly loop?: Rule["loop"];
  readonly bindings: readonly Binding[];
  readonly when?: Expr;
  readonly result: Expr | Message;
}

/** A function that gives its result for the first item that passes `when`, and `undefined` if none does. */
export function emitFunction(module: ModuleBuilder, plan: FunctionPlan): Js {
  return defineFunction(module, plan.hint, plan.params, (body, outer) => {
    outer.bind(plan.shared ?? []);
    const [loop, scope] = plan.loop ? outer.enterLoop(plan.loop) : [undefined, outer];
    scope.bind(plan.bindings);
    const when = plan.when && scope.typed(plan.when, "bool");
    const result = "kind" in plan.result ? scope.value(plan.result) : lowerMessage(scope, plan.result);
    const answer = (block: Block): void =>
      emitWhen(block, when, (inner) =>
        inner.add(js`return ${Array.isArray(result) ? emitText(inner, result) : emitValue(inner, result)};`),
      );
    if (loop) emitLoop(body, loop, answer);
    else answer(body);
  });
}

/** A message never changes a decision, so a value in it that cannot be computed is only missing. */
export const emitShown = (block: Block, node: Node): Js => emitIfPossible(block, soften(block.frame.graph, node));

export function emitText(block: Block, parts: readonly (string | Node)[]): Js {
  const pieces = parts.map((part) =>
    typeof part === "string" ? part : js`${block.module.runtime("show")}(${emitShown(block, part)})`,
  );
  return pieces.length === 0 ? js`""` : join(pieces, js` + `);
}

export const lowerMessage = (scope: Lowering, message: Message): (string | Node)[] =>
  message.map((part) => (typeof part === "string" ? part : scope.value(part)));
