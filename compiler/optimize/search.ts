import type { IterationName } from "../builtins/index.ts";
import { BUILTINS } from "../builtins/index.ts";
import { PLAIN } from "../shapes.ts";
import { certain } from "./facts.ts";
import type { Graph } from "./graph.ts";
import { type Loop, type Node, type NodeOf, type Nullable, readsOnly } from "./node.ts";

interface Match {
  /** Computed from an item alone. */
  readonly key: Node;
  /** The same for every item. */
  readonly wanted: Node;
  readonly nullable: Nullable;
}

function matchOf(test: Node, { item, index }: Loop): Match | undefined {
  const isEquality = test.kind === "equals" || (test.kind === "compare" && test.operator === "==");
  if (!isEquality) return undefined;
  const [left, right] = test.kind === "equals" ? test.nullable : [false, false];
  const readings: Match[] = [
    { key: test.left, wanted: test.right, nullable: [right, left] },
    { key: test.right, wanted: test.left, nullable: [left, right] },
  ];
  return readings.find(
    ({ key, wanted }) =>
      key.free.size === 1 &&
      key.free.has(item) &&
      readsOnly(key, "state") &&
      !wanted.free.has(item) &&
      !wanted.free.has(index),
  );
}

/**
 * Turns `state.list.any(x => key(x) == wanted)`, and the like with `all` and `find`, into a search of an index
 * that lasts as long as the anchored state. A key that cannot be computed stays in the index as a gap, and is an
 * error only if the search reaches it, as it would be in the loop.
 */
export function indexedSearch(graph: Graph, name: IterationName, loop: Loop, body: Node): Node | undefined {
  const { list } = loop;
  if (!["any", "all", "find"].includes(name) || list.free.size > 0 || !readsOnly(list, "state")) return undefined;
  const match = matchOf(name === "all" ? graph.not(body) : body, loop);
  if (!match) return undefined;

  // The search checks kinds itself, and says more about a wrong one than about a gap.
  const key = graph.add({ kind: "attempt", of: match.key.kind === "expect" ? match.key.of : match.key });
  const lookup = graph.add({ kind: "lookup", of: graph.add({ kind: "iterate", name: "map", ...loop, body: key }) });
  const search = { item: match.wanted, lookup, nullable: match.nullable };
  const found = graph.add({ kind: name === "find" ? "position" : "inList", ...search });
  const isEmpty = graph.add({ kind: "empty", of: list });
  return name === "find"
    ? graph.conditional(isEmpty, graph.add({ kind: "nothing" }), graph.add({ kind: "index", of: list, index: found }))
    : graph.conditional(isEmpty, graph.literal(name === "all"), name === "all" ? graph.not(found) : found);
}

/** The texts of `a.contains(item) or b.contains(item)`, if that is all that the test is. */
function textsSearched(test: Node, { item, index }: Loop): Node[] | undefined {
  const texts = (test.kind === "or" ? test.operands : [test]).map((each) => {
    const [text, part] = each.kind === "builtin" && BUILTINS[each.name].shortcut?.kind === "search" ? each.args : [];
    const isItem = (part?.kind === "expect" ? part.of : part) === item;
    return text && isItem && !text.free.has(item) && !text.free.has(index) ? text : undefined;
  });
  return texts.every((text) => text !== undefined) ? texts : undefined;
}

/**
 * Puts one search for all the words ahead of `state.words.any(word => text.contains(word))`, and the like with `all`.
 * Most texts contain none. The loop runs for the others, and so still decides every match and every error.
 */
export function screenWords(graph: Graph, loop: NodeOf<"iterate">): Node {
  const { name, list, body } = loop;
  if ((name !== "any" && name !== "all") || list.free.size > 0 || !readsOnly(list, "state")) return loop;
  const texts = textsSearched(name === "all" ? graph.not(body) : body, loop);
  if (!texts) return loop;

  const words = graph.add({ kind: "lookup", of: list });
  const searches = texts.map((text) =>
    graph.add({ kind: "method", of: words, name: "mayOccurIn", args: [text] }, certain(PLAIN.bool)),
  );
  const mustLoop = graph.add({ kind: "or", operands: [graph.add({ kind: "empty", of: list }), ...searches] });
  return graph.conditional(mustLoop, loop, graph.literal(name === "all"));
}
