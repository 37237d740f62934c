import type { Message } from "../ir/program.ts";
import { soften } from "../optimize/absence.ts";
import type { Lowering } from "../optimize/lower.ts";
import type { Node } from "../optimize/node.ts";
import type { Block } from "./expression/block.ts";
import { emitValue } from "./expression/value.ts";
import { type Js, join, js } from "./js.ts";

/** The node's value, or `undefined` if it has none. A message never changes a decision, so nothing here fails. */
export function emitIfPossible(block: Block, node: Node): Js {
  const end = block.module.fresh("shown");
  const attempt = block.child(() => js`break ${end};`);
  const value = emitValue(attempt, soften(block.frame.graph, node));
  if (attempt.isEmpty) return value;
  const result = block.variable("value");
  attempt.add(js`${result} = ${value};`);
  block.nest(js`${end}:`, attempt);
  return result;
}

export function emitText(block: Block, parts: readonly (string | Node)[]): Js {
  const pieces = parts.map((part) =>
    typeof part === "string" ? part : js`${block.module.runtime("show")}(${emitIfPossible(block, part)})`,
  );
  return pieces.length === 0 ? js`""` : join(pieces, js` + `);
}

export const lowerMessage = (scope: Lowering, message: Message): (string | Node)[] =>
  message.map((part) => (typeof part === "string" ? part : scope.value(part)));
