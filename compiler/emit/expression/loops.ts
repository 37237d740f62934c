import { type Js, js, member } from "../../code/js.ts";
import { type Loop, type Node, type NodeOf, readsOnlyState } from "../../optimize/node.ts";
import type { Block } from "./block.ts";
import { emitNegation, emitValue } from "./value.ts";

type Fill = (body: Block, item: Js, index: Js) => void;

/** Work that is done for every item of a list. */
export interface Pass {
  readonly loop: Loop;
  readonly fill: Fill;
}

/** A pass, and what it has worked out by the end. */
export interface Accumulator<Result> extends Pass {
  readonly result: Result;
}

function emitList(block: Block, list: Node): Js {
  const { record } = block.frame;
  if (!record || !list.reads.has("state")) return emitValue(block, list);
  const thawed = (inner: Block): [Js] => [
    inner.constant("list", js`${inner.module.runtime("thaw")}(${emitValue(inner, list)})`),
  ];
  return block.once(list, "thawed", () => record.read(block, list, "thawed", thawed) ?? thawed(block))[0];
}

function enter(body: Block, { loop, fill }: Pass, item: Js, index: Js): void {
  body.bind(loop.item, item);
  body.bind(loop.index, index);
  fill(body, item, index);
}

/** Adds a loop over the list. `fill` writes its body, in which the loop's variables have their values. */
export function emitLoop(block: Block, loop: Loop, fill: Fill): void {
  const list = emitList(block, loop.list);
  const index = block.module.fresh("i");
  const body = block.child();
  enter(body, { loop, fill }, body.constant(block.label(loop.item), js`${list}[${index}]`), index);
  block.nest(js`for (let ${index} = 0; ${index} < ${member(list, "length")}; ${index}++)`, body);
}

/**
 * Whether the items of a `filter` or a `map` can be used as they are made, with no list. That changes which error
 * comes first and nothing else, so it is for `check` alone.
 */
function isStreamed(block: Block, list: Node, readers: number): list is NodeOf<"iterate"> {
  const { graph, purpose, callsHost } = block.frame;
  if (!graph.optimize || purpose !== "check" || callsHost || list.kind !== "iterate") return false;
  const isWorthKeeping = list.uses > readers || block.repeats(list) || readsOnlyState(list);
  return (list.name === "filter" || list.name === "map") && !isWorthKeeping;
}

/** Adds one loop for passes over the same list. None of them may stop early. */
export function emitPasses(block: Block, passes: readonly Pass[]): void {
  const { loop } = passes[0] as Pass;
  const { list } = loop;
  const fill: Fill = (body, item, index) => {
    for (const pass of passes) enter(body, pass, item, index);
  };
  if (!isStreamed(block, list, passes.length)) {
    emitLoop(block, loop, fill);
    return;
  }
  const kept = list.name === "filter" ? block.variable("kept", js`0`) : undefined;
  const produce: Fill = (body, item, index) => {
    if (kept) body.add(js`if (${emitNegation(body, list.body)}) continue;`);
    const made = kept ? item : body.constant("item", emitValue(body, list.body));
    const rest = body.child();
    fill(rest, made, kept ? body.constant("index", js`${kept}++`) : index);
    body.nest(js``, rest);
  };
  emitPasses(block, [{ loop: list, fill: produce }]);
}

/** With `enough`, a count may stop once it is above that number, if no later item could cause an error. */
export function iteration(block: Block, node: NodeOf<"iterate">, enough?: number): Accumulator<Js> {
  const initial = { all: js`true`, any: js`false`, count: js`0`, filter: js`[]`, map: js`[]`, find: undefined };
  const result = block.variable(node.name, initial[node.name]);
  const fill: Fill = (body, item) => {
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
  };
  return { loop: node, fill, result };
}

export function emitIteration(block: Block, node: NodeOf<"iterate">, enough?: number): Js {
  const accumulator = iteration(block, node, enough);
  const mayStop = enough !== undefined || node.name === "all" || node.name === "any" || node.name === "find";
  if (mayStop) emitLoop(block, node, accumulator.fill);
  else emitPasses(block, [accumulator]);
  return accumulator.result;
}
