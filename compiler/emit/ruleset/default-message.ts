import { printExpr } from "../../ir/print.ts";
import type { Declarations } from "../../ir/program.ts";
import { clip, label } from "../../optimize/label.ts";
import { type Node, operands, readsOnly } from "../../optimize/node.ts";
import type { RuleStep } from "../../optimize/steps.ts";

const MAX_VALUES = 6;

function isPath(node: Node): boolean {
  if (node.kind === "input" || node.kind === "variable") return true;
  if (node.kind === "sequence") return isPath(node.result);
  return (
    ["field", "index", "expect", "typed"].includes(node.kind) &&
    operands(node).every((part) => part.kind === "literal" || isPath(part))
  );
}

/** The parts of the proposal that a condition reads. Nothing that depends on state is among them. */
function proposalValues({ require, loop }: RuleStep): Node[] {
  const found: Node[] = [];
  const visited = new Set<Node>();
  const visit = (each: Node): void => {
    const node = each.alias ?? each;
    if (visited.has(node) || !node.reads.has("proposal")) return;
    visited.add(node);
    const inScope = [...node.free].every((variable) => variable === loop?.item || variable === loop?.index);
    if (node.kind === "expect" || !isPath(node) || !readsOnly(node, "proposal")) operands(node).forEach(visit);
    else if (inScope) found.push(node);
  };
  visit(require);
  return found;
}

/** For a rule with no `else`: its condition, and the proposal's values in it. */
export function defaultMessage(step: RuleStep, declarations: Declarations): (string | Node)[] {
  const named = new Map(proposalValues(step).map((node) => [label(node, declarations), node]));
  const values = [...named]
    .slice(0, MAX_VALUES)
    .flatMap(([name, node], at) => [`${at === 0 ? " (" : ", "}${name} is `, node]);
  const item = step.loop ? [` at ${label(step.loop.list, declarations)}[`, step.loop.index, "]"] : [];
  const condition = clip(printExpr(step.rule.require, declarations));
  return [`Rule ${step.name} requires ${condition}`, ...item, ...values, ...(values.length > 0 ? [")"] : [])];
}
