import type { Node } from "../../optimize/node.ts";
import { bare, type Js, js } from "../js.ts";
import type { Block } from "./block.ts";
import { emitValue } from "./value.ts";

/** Runs `leave` unless the condition holds. The parts of an `and` go one by one, so what follows can reuse them. */
export function emitGuard(block: Block, condition: Node, leave: Js): void {
  if (condition.kind === "and") for (const operand of condition.operands) emitGuard(block, operand, leave);
  else block.add(js`if (${bare(emitValue(block, block.frame.graph.not(condition)))}) ${leave}`);
}

/** Adds what `fill` writes, to run only when the condition holds. */
export function emitWhen(block: Block, condition: Node | undefined, fill: (block: Block) => void): void {
  if (!condition) {
    fill(block);
    return;
  }
  const test = emitValue(block, condition);
  const body = block.child();
  fill(body);
  block.nest(js`if (${bare(test)})`, body);
}
