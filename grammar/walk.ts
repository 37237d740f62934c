import type { Node } from "./syntax.ts";

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "id" in value;

/** The nodes directly under a node. */
export function childrenOf(node: Node): Node[] {
  return Object.values(node).flat().filter(isNode);
}

/** How many levels the tree has. It uses no recursion, so it is safe on a tree of any height. */
export function heightOf(root: Node): number {
  let height = 0;
  for (let level = [root]; level.length > 0; level = level.flatMap(childrenOf)) height++;
  return height;
}
