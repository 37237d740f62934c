import { BUILTINS } from "../builtins/index.ts";
import { type Input, type Node, operands } from "./node.ts";

/** The operands whose contents can end up in the node's value, as opposed to those that only choose among them. */
export function sources(node: Node): readonly Node[] {
  if (node.kind === "index") return [node.of];
  if (node.kind === "conditional") return [node.ifTrue, node.ifFalse];
  if (node.kind === "sequence") return [node.result];
  if (node.kind === "builtin" && BUILTINS[node.name].selects) return node.args.slice(0, 1);
  if (node.kind === "iterate" && (node.name === "find" || node.name === "filter")) return [node.list];
  return operands(node);
}

/** The nodes that the value is a part or a copy of. A query of the session is not made of the key that it looks for. */
function holders(node: Node): readonly Node[] {
  if (node.kind === "variable") return [node.list];
  if (node.kind === "method") return [node.of];
  return node.kind === "iterate" && node.name === "map" ? [node.body] : sources(node);
}

/** Whose data the value is. `state.orders[proposal.id]` reads both inputs, but is a part of the state. */
export function originOf(root: Node): ReadonlySet<Input> {
  const origin = new Set<Input>();
  const reached = new Set([root]);
  for (const node of reached) {
    if (node.kind === "input") for (const input of node.reads) origin.add(input);
    for (const holder of holders(node)) reached.add(holder);
  }
  return origin;
}

/** Whether some of the value may be from the state or the session, where a contract lets extra keys pass. */
export function mayHaveExtraKeys(node: Node): boolean {
  const origin = originOf(node);
  return origin.has("state") || origin.has("session");
}

/** Only a part of the state, or of the session, may have keys that its contract does not name. */
export const isOfState = (node: Node): boolean => mayHaveExtraKeys(node) && !originOf(node).has("proposal");

/** The state itself, perhaps checked or with its defaults filled. */
const isWholeState = (node: Node): boolean =>
  node.kind === "input" || ((node.kind === "expect" || node.kind === "typed") && isWholeState(node.of));

const steadiness = new WeakMap<Node, boolean>();

/** Whether a node that reads only state reads neither `now` nor `history`, which a tool guard sets for each call. */
export function isSteady(node: Node): boolean {
  let steady = steadiness.get(node);
  if (steady === undefined) {
    if (node.kind === "field" && isWholeState(node.of)) steady = node.name !== "now" && node.name !== "history";
    else steady = node.kind !== "input" && operands(node).every(isSteady);
    steadiness.set(node, steady);
  }
  return steady;
}
