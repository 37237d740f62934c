import type { AnyNode, Node, SourceFile } from "./syntax.ts";

const isNode = (value: unknown): value is AnyNode => typeof value === "object" && value !== null && "id" in value;

/** The nodes directly under a node. */
export function childrenOf(node: Node): AnyNode[] {
  return Object.values(node).flat().filter(isNode);
}

/** The nodes that hold or touch an offset, innermost first. Of two that meet there, the later one counts. */
export function nodesAt({ declarations }: SourceFile, offset: number): AnyNode[] {
  const holder = (nodes: readonly AnyNode[]): AnyNode | undefined =>
    nodes.findLast(({ span }) => span.start <= offset && offset <= span.end);
  const nodes: AnyNode[] = [];
  for (let node = holder(declarations); node; node = holder(childrenOf(node))) nodes.unshift(node);
  return nodes;
}

/** How many levels the tree has. It uses no recursion, so it is safe on a tree of any height. */
export function heightOf(root: Node): number {
  let height = 0;
  for (let level = [root]; level.length > 0; level = level.flatMap(childrenOf)) height++;
  return height;
}
