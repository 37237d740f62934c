import { bare, type Js, js } from "../../code/js.ts";
import type { Level, Node } from "../../optimize/node.ts";
import type { Block } from "./block.ts";
import { emitPasses } from "./loops.ts";
import { emitNegation, emitValue } from "./value.ts";

/** Runs `leave` unless the condition holds. The parts of an `and` go one by one, so what follows can reuse them. */
export function emitGuard(block: Block, condition: Node, leave: Js): void {
  if (condition.kind === "and") for (const operand of condition.operands) emitGuard(block, operand, leave);
  else block.add(js`if (${bare(emitNegation(block, condition))}) ${leave}`);
}

function emitIf(block: Block, test: Js, fill: (block: Block) => void): void {
  const body = block.child();
  fill(body);
  block.nest(js`if (${bare(test)})`, body);
}

/** Adds what `fill` writes, to run only when the condition holds, if there is one. */
function emitWhen(block: Block, condition: Node | undefined, fill: (block: Block) => void): void {
  if (condition) emitIf(block, emitValue(block, condition), fill);
  else fill(block);
}

export function emitUnless(block: Block, condition: Node, fill: (block: Block) => void): void {
  emitIf(block, emitNegation(block, condition), fill);
}

type Fill = (block: Block) => void;

/** Adds what `fill` writes, inside a rule's loops and conditions. `around` may wrap the body of each loop. */
export function emitLevels(
  block: Block,
  [level, ...inner]: readonly Level[],
  fill: Fill,
  around: (body: Block, rest: Fill) => void = (body, rest) => rest(body),
): void {
  const rest: Fill = (body) => emitWhen(body, level?.when, (applies) => emitLevels(applies, inner, fill, around));
  if (!level) fill(block);
  else if (level.loop) emitPasses(block, [{ loop: level.loop, fill: (body) => around(body, rest) }]);
  else rest(block);
}
