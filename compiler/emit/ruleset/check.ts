import { data, join, js } from "../../code/js.ts";
import type { Graph } from "../../optimize/graph.ts";
import type { Input, Loop, Node } from "../../optimize/node.ts";
import {
  type Demand,
  demandOf,
  nodesOf,
  scalarFields,
  schedule,
  type Task,
  type Total,
} from "../../optimize/schedule.ts";
import type { Step } from "../../optimize/steps.ts";
import { unfilledNodes } from "../../optimize/unfilled.ts";
import type { Block } from "../expression/block.ts";
import { emitGuard, emitLevels } from "../expression/conditions.ts";
import { estimatedSum } from "../expression/estimate.ts";
import { emitPasses, iteration, type Pass } from "../expression/loops.ts";
import { emitValue } from "../expression/value.ts";
import type { Part } from "./evaluators.ts";
import { introduce } from "./steps.ts";

/** Up to this many names are quicker to compare with each key than its value is to load. */
const MAX_COMPARED = 8;

const REFUSE = js`return false;`;
/** A plain state is read where it lies, so an error in reading it may mean only that it holds an anchor. */
const DOUBT = js`return;`;

function nodesIn(task: Task): Node[] {
  if (task.kind === "guard") return [task.node];
  if (task.kind === "demand") return nodesOf(task.demand);
  return [...task.demands.flatMap(nodesOf), ...task.totals.map(({ node }) => node)];
}

const reads = (nodes: readonly Node[], input: Input): boolean => nodes.some((node) => node.reads.has(input));

function emitDemand(block: Block, { step, levels, require }: Demand): void {
  introduce(block, step);
  const leave = step.kind === "contract" && require.reads.has("state") ? DOUBT : REFUSE;
  emitLevels(block, levels, (inner) => emitGuard(inner, require, leave));
}

function emitPass(block: Block, demands: readonly Demand[], totals: readonly Total[]): void {
  const rules = demands.map((demand): Pass => {
    const [first, ...inner] = demand.levels;
    const levels = [{ when: first?.when }, ...inner];
    return { loop: first?.loop as Loop, fill: (body) => emitDemand(body, { ...demand, levels }) };
  });
  const running = totals.map(({ node, loop }) =>
    node === loop ? { node, form: "", ...iteration(block, loop) } : { node, form: "~", ...estimatedSum(block, loop) },
  );
  emitPasses(block, [...rules, ...running]);
  for (const { node, form, result } of running) block.once(node, form, () => result);
}

/** Returns at the first failure or error. Later tasks reuse all that this one loaded and checked. */
function emitTask(block: Block, task: Task): void {
  if (task.kind === "guard") emitValue(block, task.node);
  else if (task.kind === "demand") emitDemand(block, task.demand);
  else emitPass(block, task.demands, task.totals);
}

/** Ends the function, refusing a proposal that nests too deeply. Those of its fields that are `scalars` cannot. */
function emitDepthTest(block: Block, scalars: readonly string[]): void {
  const walk = js`return !${block.module.runtime("isTooDeep")}(proposal);`;
  if (scalars.length === 0) {
    block.add(walk);
    return;
  }
  const mayNest = js`typeof proposal[key] === "object"`;
  if (scalars.length <= MAX_COMPARED) {
    const tests = [...scalars.map((name) => js`key !== ${name}`), mayNest];
    block.add(js`for (const key in proposal) if (${join(tests, js` && `)}) ${walk}`);
    return;
  }
  // Proposals mostly list their keys in one order, so one comparison finds a name where it was last seen.
  const { module } = block;
  const names = module.constant("scalars", js`/* @__PURE__ */ new Set(${data(scalars)})`);
  const seen = module.add("seen", (name) => js`const ${name} = ${data(scalars)};`);
  const at = block.variable("at", js`0`);
  const body = block.child();
  body.add(js`if (key === ${seen}[${at}]) ${at}++;`);
  body.add(js`else if (${names}.has(key)) ${seen}[${at}++] = key;`);
  body.add(js`else if (${mayNest}) ${walk}`);
  block.nest(js`for (const key in proposal)`, body);
}

export interface Check {
  /** Of a function that gives true if every step passes. */
  readonly parts: readonly Part[];
  readonly readsState: boolean;
}

export function planCheck(graph: Graph, steps: readonly Step[], limitsDepth: boolean): Check {
  const demands = steps.map((step) => demandOf(graph, step));
  const nodes = demands.flatMap(nodesOf);
  const settings = { purpose: "check", callsHost: reads(nodes, "host"), unfilled: unfilledNodes(graph, demands) };
  const parts = schedule(graph, demands).map(
    (task): Part =>
      (block, onError) => {
        Object.assign(block.frame, settings);
        onError(reads(nodesIn(task), "state") ? DOUBT : REFUSE);
        emitTask(block, task);
      },
  );
  if (limitsDepth) parts.push((block) => emitDepthTest(block, graph.optimize ? scalarFields(graph, demands) : []));
  return { parts, readsState: reads(nodes, "state") };
}
