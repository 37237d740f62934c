// Filling in a proposal's defaults copies each object that lacks one, which can take far longer than the rules.

import type { ObjectShape } from "../../runtime/shape.ts";
import { hasDefaults } from "../ir/shapes.ts";
import type { Graph } from "./graph.ts";
import { isMeasure, type Node, operands } from "./node.ts";
import { type Demand, nodesOf } from "./schedule.ts";

/** The contract of an object, if it can have only one. */
export function contractOf({ shapes }: Graph, node: Node): ObjectShape | undefined {
  const [only, other] = shapes.options(node.shape);
  return only?.kind === "object" && !other ? only : undefined;
}

/** What a node does with an operand that may lack defaults: its value may lack them too, or cannot, or would differ. */
function effectOn(graph: Graph, node: Node, operand: Node): "passes" | "ignores" | "shows" {
  switch (node.kind) {
    case "expect":
    case "conditional":
    case "list":
      return "passes";
    case "sequence":
      return operand === node.result ? "passes" : "ignores";
    case "iterate":
      return node.name === "filter" || node.name === "find" || operand === node.body ? "passes" : "ignores";
    case "field":
      if (!contractOf(graph, operand)) return "shows";
      return hasDefaults(graph.declarations, node.shape) ? "passes" : "ignores";
    case "index":
      return graph.proves(operand, ["list"]) || contractOf(graph, operand)?.fields.length === 0 ? "passes" : "shows";
    case "absent":
    case "is":
      return "ignores";
    default: {
      const isMeasured = node.kind === "empty" || isMeasure(node);
      return isMeasured && graph.proves(operand, ["list"]) ? "ignores" : "shows";
    }
  }
}

/**
 * The nodes whose values would lack defaults if the proposal were left as it is, so that a default must be supplied
 * where a field of one is read. There are none if any is looked at as a whole, as `==` or `keys` would.
 */
export function unfilledNodes(graph: Graph, demands: readonly Demand[]): ReadonlySet<Node> {
  const mayLack = ({ step }: Demand): boolean =>
    step.kind === "contract" && hasDefaults(graph.declarations, step.shape);
  if (!graph.optimize || !demands.some(mayLack)) return new Set();
  const loops = demands.flatMap(({ levels }) => levels.flatMap(({ loop }) => loop ?? []));
  const lists = new Map(loops.map(({ item, list }) => [item, list]));
  const unfilled = new Set<Node>();
  const visited = new Set<Node>();
  let isShown = false;

  function visit(node: Node): void {
    if (visited.has(node) || !node.reads.has("proposal")) return;
    visited.add(node);
    if (node.kind === "iterate") lists.set(node.item, node.list);
    const list = lists.get(node);
    for (const operand of list ? [list] : operands(node)) {
      visit(operand);
      const effect = unfilled.has(operand) && (list ? "passes" : effectOn(graph, node, operand));
      if (effect === "passes") unfilled.add(node);
      isShown ||= effect === "shows";
    }
    if (node.kind === "typed" && hasDefaults(graph.declarations, node.to)) unfilled.add(node);
  }

  for (const root of demands.flatMap(nodesOf)) visit(root);
  return isShown ? new Set() : unfilled;
}
