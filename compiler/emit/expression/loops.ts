import { type Js, js, member } from "../../code/js.ts";
import type { Loop, NodeOf } from "../../optimize/node.ts";
import type { Block } from "./block.ts";
import { emitValue } from "./value.ts";

/** Adds a loop over the list. `fill` writes its body, in which the loop's variables have their values. */
export function emitLoop(block: Block, loop: Loop, fill: (body: Block, item: Js, index: Js) => void): void {
  const given = emitValue(block, loop.list);
  const mayBeFrozen = block.frame.stateSlot && loop.list.reads.has("state");
  const list = mayBeFrozen ? block.constant("list", js`${block.module.runtime("thaw")}(${given})`) : given;
  const index = block.module.fresh("i");
  const body = block.child();
  const item = body.constant(block.label(loop.item), js`${list}[${index}]`);
  body.bind(loop.item, item);
  body.bind(loop.index, index);
  fill(body, item, index);
  block.nest(js`for (let ${index} = 0; ${index} < ${member(list, "length")}; ${index}++)`, body);
}

/** With `enough`, a count may stop once it is above that number, if no later item could cause an error. */
export function emitIteration(block: Block, node: NodeOf<"iterate">, enough?: number): Js {
  const initial = { all: js`true`, any: js`false`, count: js`0`, filter: js`[]`, map: js`[]`, find: undefined };
  const result = block.variable(node.name, initial[node.name]);
  emitLoop(block, node, (body, item) => {
    const failuresBefore = block.frame.failures;
    const value = emitValue(body, node.body);
    const mayStop = enough !== undefined && block.frame.failures === failuresBefore;
    const steps = {
      all: js`if (!${value}) { ${result} = false; break; }`,
      any: js`if (${value}) { ${result} = true; break; }`,
      find: js`if (${value}) { ${result} = ${item}; break; }`,
      count: mayStop ? js`if (${value} && ++${result} > ${enough}) break;` : js`if (${value}) ${result}++;`,
      filter: js`if (${value}) ${result}.push(${item});`,
      map: js`${result}.push(${value});`,
    };
    body.add(steps[node.name]);
  });
  return result;
}
