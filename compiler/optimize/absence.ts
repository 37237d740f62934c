import { KINDS } from "../shapes.ts";
import { certain } from "./facts.ts";
import { type Graph, unchecked } from "./graph.ts";
import type { Node } from "./node.ts";

const NOT_NULL = KINDS.filter((kind) => kind !== "null");

/** Whether a softened value is missing or null. */
export function absent(graph: Graph, of: Node): Node {
  const isThere = graph.proves(of, NOT_NULL);
  return isThere ? graph.sequence([of], graph.literal(false)) : graph.add({ kind: "absent", of });
}

/**
 * The same path, but giving nothing where a part of it is missing or a parent is null. A parent of the wrong
 * kind is still an error.
 */
export function soften(graph: Graph, node: Node): Node {
  const path = unchecked(node);
  if (path.kind === "sequence") return graph.sequence(path.first, soften(graph, path.result));
  if (path.kind !== "field" && path.kind !== "index") return path;

  const strictParent = path.of.kind === "expect" ? path.of.of : path.of;
  if (strictParent.kind === "input" && strictParent.required) return path;
  const parent = soften(graph, strictParent);
  if (parent === strictParent && graph.proves(parent, ["list", "object"])) return path;
  const step =
    path.kind === "field"
      ? graph.add({ kind: "field", of: graph.expect(parent, ["object"]), name: path.name })
      : graph.add({ kind: "index", of: graph.expect(parent, ["list", "object"]), index: path.index });
  const softened = graph.conditional(absent(graph, parent), graph.add({ kind: "nothing" }), step);
  if (softened.kind === "conditional") softened.alias ??= path;
  return softened;
}

/** `path ?? otherwise`. `whenThere` gets the value once it is known to be neither missing nor null. */
export function unlessAbsent(graph: Graph, path: Node, whenThere: (value: Node) => Node, otherwise: Node): Node {
  const value = soften(graph, path);
  // Where a contract gives the value's type, being there is all that was in doubt.
  const there =
    graph.optimize && graph.shapes.within(value.shape, KINDS)
      ? graph.add(
          { kind: "sequence", first: [], result: value },
          certain(graph.shapes.narrow(value.shape, NOT_NULL), value.fractional),
        )
      : graph.expect(value, NOT_NULL);
  return graph.conditional(absent(graph, value), otherwise, whenThere(there));
}
