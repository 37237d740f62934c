import { type Js, join, js } from "../code/js.ts";
import type { Message } from "../ir/program.ts";
import { soften } from "../optimize/absence.ts";
import type { Lowering } from "../optimize/lower.ts";
import type { Node } from "../optimize/node.ts";
import type { Block } from "./expression/block.ts";
import { emitIfPossible } from "./expression/branches.ts";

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
