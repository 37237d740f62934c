import { bare, type Js, js, member } from "../../code/js.ts";
import { isStream, type Loop, type Node, type NodeOf } from "../../optimize/node.ts";
import type { Block } from "./block.ts";
import { emitValue } from "./value.ts";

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

/** The same pass, over the list that a `filter` or a `map` reads in place of the one that it would build. */
function streamed(block: Block, pass: Pass): Pass {
  const { graph, purpose, callsHost } = block.frame;
  const { list } = pass.loop;
  // It changes which error comes first and nothing else, so it is for `check` alone.
  if (!graph.optimize || purpose !== "check" || callsHost || !isStream(list) || block.repeats(list)) return pass;
  const kept = list.name === "filter" ? block.variable("kept", js`0`) : undefined;
  const fill: Fill = (body, item, index) => {
    const value = emitValue(body, list.body);
    const rest = body.child();
    if (kept) enter(rest, pass, item, rest.constant("index", js`${kept}++`));
    else enter(rest, pass, rest.constant("item", value), index);
    body.nest(kept ? js`if (${bare(value)})` : js``, rest);
  };
  return streamed(block, { loop: list, fill });
}

/** Adds the passes, with one loop for all that go over the same list. None of them may stop early. */
export function emitPasses(block: Block, passes: readonly Pass[]): void {
  const all = passes.map((pass) => streamed(block, pass));
  for (const [list, loop] of new Map(all.map(({ loop }) => [loop.list, loop]))) {
    emitLoop(block, loop, (body, item, index) => {
      for (const pass of all) if (pass.loop.list === list) enter(body, pass, item, index);
    });
  }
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
