import { type Js, js } from "../../code/js.ts";
import type { Expr } from "../../ir/expression.ts";
import { printExpr } from "../../ir/print.ts";
import { clipLabel } from "../../optimize/label.ts";
import type { Lowering } from "../../optimize/lower.ts";
import { type Loop, type Node, operands, readsOnly } from "../../optimize/node.ts";
import type { RuleStep } from "../../optimize/steps.ts";
import type { Block } from "../expression/block.ts";
import { emitUnless } from "../expression/conditions.ts";
import { emitLoop } from "../expression/loops.ts";
import { emitText } from "../message.ts";

const MAX_VALUES = 6;

/** A part of a rule's condition, and the loops around it. */
interface Part {
  readonly expr: Expr;
  readonly scope: Lowering;
  readonly loops: readonly Loop[];
}

function isPath(node: Node): boolean {
  if (node.kind === "input" || node.kind === "variable") return true;
  if (node.kind === "sequence") return isPath(node.result);
  return (
    (node.kind === "field" || node.kind === "index" || node.kind === "expect" || node.kind === "typed") &&
    isPath(node.of)
  );
}

/** The parts of the proposal that a condition reads. Nothing that depends on state is among them. */
function proposalValues(condition: Node, loops: readonly Loop[]): Node[] {
  const variables = new Set(loops.flatMap(({ item, index }) => [item, index]));
  const found: Node[] = [];
  const visited = new Set<Node>();
  const visit = (each: Node): void => {
    const node = each.alias ?? each;
    if (visited.has(node) || !node.reads.has("proposal")) return;
    visited.add(node);
    if (node.kind === "expect" || !isPath(node) || !readsOnly(node, "proposal")) operands(node).forEach(visit);
    else if ([...node.free].every((variable) => variables.has(variable))) found.push(node);
  };
  visit(condition);
  return found;
}

/** The part, the items at which it failed, and the proposal's values in it. */
function wording(block: Block, rule: string, { expr, loops }: Part, condition: Node): (string | Node)[] {
  const named = new Map(proposalValues(condition, loops).map((node) => [block.label(node), node]));
  const values = [...named]
    .slice(0, MAX_VALUES)
    .flatMap(([name, node], at) => [`${at === 0 ? " (" : ", "}${name} is `, node]);
  const items = loops.flatMap(({ list, index }, at) => [`${at === 0 ? " at" : ","} ${block.label(list)}[`, index, "]"]);
  const text = clipLabel(printExpr(expr, block.frame.graph.declarations));
  return [`Rule ${rule} requires ${text}`, ...items, ...values, ...(values.length > 0 ? [")"] : [])];
}

const negation = (operand: Expr): Expr =>
  operand.kind === "not" ? operand.operand : { kind: "not", operand, span: operand.span };

/** `not (a or b)` as an `and`, and `not list.any(…)` as an `all`. */
function withNotInside(expr: Expr): Expr {
  const inner = expr.kind === "not" ? expr.operand : undefined;
  if (inner?.kind === "or") return { ...inner, kind: "and", operands: inner.operands.map(negation) };
  if (inner?.kind === "iterate" && inner.name === "any") return { ...inner, name: "all", body: negation(inner.body) };
  return expr;
}

/** A search that has an index, or whose answer is kept, would be slower if it went item by item. */
function isWorthWalking(block: Block, condition: Node, loops: readonly Loop[]): boolean {
  const search = condition.kind === "not" ? condition.of : condition;
  if (!search.reads.has("proposal") || (search.reads.has("session") && search.kind !== "iterate")) return false;
  return loops.length === 0 || (search.kind === "iterate" && !block.repeats(search));
}

/**
 * Tests the condition of a rule that has no `else`, piece by piece in the order in which it is evaluated, and gives
 * `fail` the message for the first piece that does not hold.
 */
export function emitDefaultMessage(block: Block, step: RuleStep, fail: (message: Js) => Js): void {
  const end = block.module.fresh("found");

  function test(body: Block, part: Part): void {
    const { scope, loops } = part;
    const expr = withNotInside(part.expr);
    if (expr.kind === "and") {
      for (const operand of expr.operands) test(body, { ...part, expr: operand });
      return;
    }
    const condition = part.expr === step.rule.require ? step.require : scope.typed(part.expr, "bool");
    if (expr.kind === "iterate" && expr.name === "all" && isWorthWalking(body, condition, loops)) {
      const [loop, inner] = scope.enterLoop(expr);
      emitLoop(body, loop, (each) => test(each, { expr: expr.body, scope: inner, loops: [...loops, loop] }));
      return;
    }
    emitUnless(body, condition, (failed) => {
      const options = { loops, isDefault: true, show: js`report.show` };
      failed.add(fail(emitText(failed, wording(failed, step.name, part, condition), options)));
      failed.add(js`break ${end};`);
    });
  }

  const body = block.child();
  test(body, { expr: step.rule.require, scope: step.scope, loops: step.levels.flatMap(({ loop }) => loop ?? []) });
  block.nest(js`${end}:`, body);
}
