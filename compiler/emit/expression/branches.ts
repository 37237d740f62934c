import { bare, type Js, js, lines } from "../../code/js.ts";
import type { Node, NodeOf } from "../../optimize/node.ts";
import type { Block } from "./block.ts";
import { emitValue } from "./value.ts";

/** `and` and `or`. One labelled block holds all the operands, so each can reuse what those before it computed. */
export function emitLogic(block: Block, node: NodeOf<"and" | "or">): Js {
  const [first, ...others] = node.operands as [Node, ...Node[]];
  const result = block.variable(node.kind, emitValue(block, first));
  const settled = node.kind === "and" ? js`!${result}` : result;
  const end = block.module.fresh("decide");
  const rest = block.child();
  for (const operand of others) {
    rest.add(js`if (${settled}) break ${end};`);
    rest.add(js`${result} = ${emitValue(rest, operand)};`);
  }
  block.nest(js`${end}:`, rest);
  return result;
}

/** Runs one of two computations, and gives variables that hold the parts of its result. */
export function emitChoice<Parts extends readonly Js[]>(
  block: Block,
  condition: Js,
  ifTrue: (block: Block) => Parts,
  ifFalse: (block: Block) => Parts,
): Parts {
  const [yes, no] = [block.child(), block.child()];
  const [yesParts, noParts] = [ifTrue(yes), ifFalse(no)];
  const areExpressions = yes.isEmpty && no.isEmpty;
  const results = yesParts.map((yesPart, position) => {
    const noPart = noParts[position] as Js;
    if (areExpressions) return block.constant("chosen", js`${condition} ? ${yesPart} : ${noPart}`);
    const result = block.variable("chosen");
    yes.add(js`${result} = ${yesPart};`);
    no.add(js`${result} = ${noPart};`);
    return result;
  });
  if (!areExpressions) block.add(lines([js`if (${bare(condition)}) {`, yes.code(), js`} else {`, no.code(), js`}`]));
  return results as readonly Js[] as Parts;
}

/** The node's value, or `undefined` where computing it fails. */
export function emitIfPossible(block: Block, node: Node): Js {
  const end = block.module.fresh("attempt");
  const attempt = block.child(() => js`break ${end};`);
  const value = emitValue(attempt, node);
  if (attempt.isEmpty) return value;
  const result = block.variable("value");
  attempt.add(js`${result} = ${value};`);
  block.nest(js`${end}:`, attempt);
  return result;
}
