import { type Node, readsOnly } from "../../optimize/node.ts";
import { emitDefaults } from "../contract/index.ts";
import { type Js, js } from "../js.ts";
import type { Block } from "./block.ts";

/**
 * Computes a costly node at most once: for each anchored state if it reads nothing else, and otherwise for each
 * value of the loop variables in it. That still happens where it is first needed, so no error moves or is skipped.
 */
export function memoize<Parts extends readonly Js[]>(
  block: Block,
  node: Node,
  form: string,
  compute: (block: Block) => Parts,
): Parts {
  const { graph, stateSlot } = block.frame;
  const fillsNothing = node.kind === "typed" && !emitDefaults(block.module, node.to, node);
  if (!graph.optimize || fillsNothing) return compute(block);
  const lasting = stateSlot && node.free.size === 0 && readsOnly(node, "state");
  if (!lasting && node.uses < 2 && !block.repeats(node)) return compute(block);

  const slot = (part: number | string, hint: string): Js =>
    lasting ? stateSlot(`${form}${node.id} ${part}`, hint) : block.home(node).slot(`${form}${node.id} ${part}`, hint);
  const first = block.child();
  const slots = compute(first).map((part, position) => {
    const kept = slot(position, node.kind);
    first.add(js`${kept} = ${part};`);
    return kept;
  });
  // An empty slot is the sign that nothing is there yet, unless the value itself may be missing.
  const sign = node.optional && node.kind !== "lookup" ? slot("done", "done") : (slots[0] as Js);
  if (sign !== slots[0]) first.add(js`${sign} = true;`);
  block.nest(js`if (${sign} === undefined)`, first);
  return slots as readonly Js[] as Parts;
}
