import type { Kind, Scalar } from "../../runtime/json.ts";
import type { Comparison, Operator } from "../ir/expression.ts";
import type { Graph } from "./graph.ts";
import type { Node, Nullable } from "./node.ts";

const SCALARS: readonly Kind[] = ["string", "number", "bool"];

const scalarKind = (graph: Graph, node: Node): Kind | undefined => SCALARS.find((kind) => graph.proves(node, [kind]));

/** Whether a null on this side would be allowed, and there could be one. */
const allowsNull = (graph: Graph, node: Node, nullable: boolean): boolean =>
  nullable && graph.shapes.mayBe(node.shape, "null");

function equality(graph: Graph, left: Node, right: Node, nullable: Nullable): Node {
  const isNull = (node: Node): boolean => node.kind === "literal" && node.value === null;
  if (isNull(left) || isNull(right)) return graph.add({ kind: "is", of: isNull(left) ? right : left, type: "null" });

  // One side's kind is the kind that the other must have, and then `===` does the job.
  const kind = graph.optimize ? (scalarKind(graph, left) ?? scalarKind(graph, right)) : undefined;
  if (!kind || allowsNull(graph, left, nullable[0]) || allowsNull(graph, right, nullable[1])) {
    return graph.add({ kind: "equals", left, right, nullable });
  }
  return graph.add({
    kind: "compare",
    operator: "==",
    left: graph.expect(left, [kind]),
    right: graph.expect(right, [kind]),
  });
}

export function comparison(graph: Graph, operator: Comparison, left: Node, right: Node, nullable: Nullable): Node {
  if (operator === "==") return equality(graph, left, right, nullable);
  if (operator === "!=") return graph.not(equality(graph, left, right, nullable));
  return graph.add({
    kind: "compare",
    operator,
    left: graph.expect(left, ["number"]),
    right: graph.expect(right, ["number"]),
  });
}

function inList(graph: Graph, item: Node, list: Node, nullable: Nullable): Node {
  if (graph.optimize && list.kind === "literal" && Array.isArray(list.value) && list.value.length > 0) {
    const kind = SCALARS.find((each) => graph.shapes.within(graph.shapes.element(list.shape), [each]));
    if (kind && !allowsNull(graph, item, nullable[0])) {
      return graph.add({ kind: "oneOf", of: graph.expect(item, [kind]), values: list.value as Scalar[] });
    }
  }
  return graph.add({ kind: "inList", item, lookup: graph.add({ kind: "lookup", of: list }), nullable });
}

export function membership(graph: Graph, item: Node, collection: Node, nullable: Nullable): Node {
  const asList = (): Node => inList(graph, item, graph.expect(collection, ["list"]), nullable);
  const asObject = (): Node =>
    graph.add({ kind: "hasKey", key: graph.expect(item, ["string"]), of: graph.expect(collection, ["object"]) });
  if (!graph.shapes.mayBe(collection.shape, "object")) return asList();
  if (!graph.shapes.mayBe(collection.shape, "list")) return asObject();
  const isList = graph.add({ kind: "is", of: graph.expect(collection, ["list", "object"]), type: "list" });
  return graph.sequence([item], graph.conditional(isList, asList(), asObject()));
}

export function arithmetic(graph: Graph, operator: Operator, left: Node, right: Node): Node {
  const both = (kind: Kind) => ({ left: graph.expect(left, [kind]), right: graph.expect(right, [kind]) });
  const compute = (): Node => graph.add({ kind: "arithmetic", operator, ...both("number") });
  const join = (): Node => graph.add({ kind: "join", ...both("string") });
  const mayBoth = (kind: Kind): boolean =>
    graph.shapes.mayBe(left.shape, kind) && graph.shapes.mayBe(right.shape, kind);
  if (operator !== "+" || !mayBoth("string")) return compute();
  if (!mayBoth("number")) return join();
  const isText = graph.add({ kind: "is", of: graph.expect(left, ["number", "string"]), type: "string" });
  return graph.conditional(isText, join(), compute());
}
