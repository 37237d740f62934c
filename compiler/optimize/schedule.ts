// The order in which `check` does its work. It needs only to know whether every step passes, so it is free to choose.

import { BUILTINS } from "../builtins/index.ts";
import type { Graph } from "./graph.ts";
import {
  isCostly,
  isPath,
  isStream,
  type Level,
  type Loop,
  type Node,
  type NodeOf,
  operands,
  readsOnlyState,
} from "./node.ts";
import type { Step } from "./steps.ts";

/** More rules than this in one loop would make a function too long for V8 to optimise. */
const MAX_FUSED = 32;

/** What a step asks for: that `require` holds inside all the levels. */
export interface Demand {
  readonly step: Step;
  readonly levels: readonly Level[];
  readonly require: Node;
}

/** A `sum` or a `count`, and the loop that gives it. */
export interface Total {
  readonly node: Node;
  readonly loop: NodeOf<"iterate">;
}

export type Task =
  /** Checks the kind of a field that several places read. */
  | { readonly kind: "guard"; readonly node: Node }
  | { readonly kind: "demand"; readonly demand: Demand }
  /** One pass over a list, for the rules that go through it and for the totals that later ones need. */
  | { readonly kind: "pass"; readonly demands: Demand[]; readonly totals: Total[] };

export const nodesOf = ({ levels, require }: Demand): Node[] => [
  ...levels.flatMap(({ loop, when }) => [loop?.list, when].filter((node) => node !== undefined)),
  require,
];

/** `require list.all(…)` and `require not list.any(…)` ask the same as a rule with `for`. */
export function demandOf(graph: Graph, step: Step): Demand {
  const { require } = step;
  const levels = step.kind === "rule" ? step.levels.filter(({ loop, when }) => loop || when) : [];
  const search = require.kind === "not" ? require.of : require;
  const isForAll = search.kind === "iterate" && search.name === (search === require ? "all" : "any");
  if (!graph.optimize || !isForAll || levels.length > 0 || search.uses > 1 || readsOnlyState(search))
    return { step, levels, require };
  return { step, levels: [{ loop: search }], require: search === require ? search.body : graph.not(search.body) };
}

/** The operands that are evaluated whenever the node is, and is not an error. */
function certainOperands(node: Node): readonly Node[] {
  if (node.kind === "attempt") return [];
  const isLazy = node.kind === "and" || node.kind === "or" || node.kind === "conditional" || node.kind === "iterate";
  return isLazy ? operands(node).slice(0, 1) : operands(node);
}

/** The nodes that are evaluated for every proposal that meets the demands. An error in any of them refuses it. */
function certainNodes(demands: readonly Demand[]): Set<Node> {
  const conjuncts = (node: Node): Node[] => (node.kind === "and" ? node.operands.flatMap(conjuncts) : [node]);
  const reached = new Set(
    demands.flatMap(({ levels: [first], require }) =>
      first ? [first.loop?.list ?? (first.when as Node)] : conjuncts(require),
    ),
  );
  for (const node of reached) {
    if (!readsOnlyState(node)) for (const operand of certainOperands(node)) reached.add(operand);
  }
  return reached;
}

/** The kind checks on the proposal's fields that every allowed proposal passes. */
const guardsIn = (certain: Iterable<Node>): NodeOf<"expect">[] =>
  [...certain].filter(
    (node): node is NodeOf<"expect"> =>
      node.kind === "expect" && node.kinds.length === 1 && isPath(node) && node.reads.has("proposal"),
  );

function totalOf(node: Node): Total | undefined {
  if (readsOnlyState(node)) return undefined;
  if (node.kind === "iterate") return node.name === "count" ? { node, loop: node } : undefined;
  const [addends] = node.kind === "builtin" && BUILTINS[node.name].shortcut?.kind === "total" ? node.args : [];
  return addends?.kind === "iterate" ? { node, loop: addends } : undefined;
}

const costs = new WeakMap<Node, number>();

/** A rough class: 0 for constant time, 1 for a pass through a text, and 2 more for each loop. */
function costOf(node: Node): number {
  let cost = costs.get(node);
  if (cost === undefined) {
    const most = operands(node).reduce((highest, operand) => Math.max(highest, costOf(operand)), 0);
    if (readsOnlyState(node) || isPath(node)) cost = 0;
    else if (node.kind === "iterate") cost = Math.max(most, 2 + costOf(node.body));
    else cost = Math.max(most, isCostly(node) ? 1 : 0);
    costs.set(node, cost);
  }
  return cost;
}

const costOfDemand = (demand: Demand): number =>
  Math.max(...nodesOf(demand).map(costOf)) + 2 * demand.levels.filter(({ loop }) => loop).length;

/**
 * No step moves past these. Later steps rely on a contract, a gate may be there to bound their work, and the host
 * can tell whether its function was called.
 */
function isFixed(demand: Demand): boolean {
  const { step } = demand;
  if (step.kind === "contract" || step.skips || step.stops.length > 0) return true;
  return nodesOf(demand).some(({ reads }) => reads.has("host"));
}

/** For steps that can run in any order: guards, then cheap rules, then the others with their loops fused. */
function arrange(demands: readonly Demand[]): Task[] {
  const certain = certainNodes(demands);
  const guards = guardsIn(certain).filter(({ of, uses }) => uses > 1 || of.uses > 1);
  const tasks = guards.map((node): Task => ({ kind: "guard", node }));
  const passes = new Map<Node, Task & { kind: "pass" }>();
  const passOver = ({ list }: Loop): Task & { kind: "pass" } => {
    if (isStream(list)) return passOver(list);
    let pass = passes.get(list);
    if (!pass || pass.demands.length + pass.totals.length >= MAX_FUSED) {
      pass = { kind: "pass", demands: [], totals: [] };
      passes.set(list, pass);
      tasks.push(pass);
    }
    return pass;
  };

  const unplaced = new Set([...certain].filter(totalOf));
  const ranked = demands.map((demand) => ({ demand, cost: costOfDemand(demand) })).sort((a, b) => a.cost - b.cost);
  for (const { demand, cost } of ranked) {
    for (const node of cost > 1 && unplaced.size > 0 ? certainNodes([demand]) : []) {
      const total = unplaced.delete(node) && totalOf(node);
      if (total) passOver(total.loop).totals.push(total);
    }
    const loop = demand.levels[0]?.loop;
    if (loop) passOver(loop).demands.push(demand);
    else tasks.push({ kind: "demand", demand });
  }
  // A total that shares its loop with nothing is left where it is used, where it may stop early.
  return tasks.filter((task) => task.kind !== "pass" || task.demands.length > 0 || task.totals.length > 1);
}

export function schedule(graph: Graph, demands: readonly Demand[]): Task[] {
  const runs: Task[][] = [];
  let movable: Demand[] = [];
  for (const demand of demands) {
    if (graph.optimize && !isFixed(demand)) {
      movable.push(demand);
    } else {
      runs.push(arrange(movable), [{ kind: "demand", demand }]);
      movable = [];
    }
  }
  return [...runs, arrange(movable)].flat();
}

/** The proposal's own fields that hold a string, a number or a bool whenever all the demands are met. */
export function scalarFields(graph: Graph, demands: readonly Demand[]): string[] {
  const isScalar = (shape: Node["shape"]): boolean => graph.shapes.within(shape, ["string", "number", "bool"]);
  const isProposal = (node: Node): boolean =>
    node.kind === "expect" ? isProposal(node.of) : node.kind === "input" && node.position === 0;
  const guarded = guardsIn(certainNodes(demands)).flatMap(({ of, shape }) =>
    of.kind === "field" && isProposal(of.of) && isScalar(shape) ? [of.name] : [],
  );
  const declared = demands.flatMap(({ step }) => {
    const [only, other] = step.kind === "contract" && isProposal(step.subject) ? graph.shapes.options(step.shape) : [];
    const fields = only?.kind === "object" && !other ? only.fields : [];
    return fields.filter((field) => !field.optional && field.default === undefined && isScalar(field.shape));
  });
  return [...new Set([...guarded, ...declared.map(({ name }) => name)])];
}
