import { BUILTINS } from "../../builtins/index.ts";
import { js } from "../../code/js.ts";
import type { Expr } from "../../ir/expression.ts";
import { printExpr } from "../../ir/print.ts";
import { clipLabel } from "../../optimize/label.ts";
import type { RuleStep } from "../../optimize/steps.ts";
import { BOOL } from "../../shapes.ts";
import type { Block } from "../expression/block.ts";
import { emitText } from "../message.ts";

const MAX_VALUES = 8;

const isExpr = (value: object): value is Expr => "kind" in value && "span" in value;

function partsOf(node: object): Expr[] {
  return Object.values(node).flatMap((part) => {
    if (typeof part !== "object" || part === null) return [];
    return isExpr(part) ? [part] : partsOf(part);
  });
}

const mentionsAny = (expr: Expr, names: readonly unknown[]): boolean =>
  expr.kind === "variable" ? names.includes(expr.name) : partsOf(expr).some((part) => mentionsAny(part, names));

/** Its own value says little, as `false` does, so what it was given is shown too. */
function isQuestion(expr: Expr): boolean {
  if (expr.kind === "builtin") return BUILTINS[expr.name].result === BOOL;
  if (expr.kind === "iterate") return expr.name === "any" || expr.name === "all";
  return expr.kind === "call" || (expr.kind === "method" && expr.returns.kind === "bool");
}

const VALUES = new Set(["variable", "field", "index", "builtin", "iterate", "method", "call"]);

/** The values that a condition compares or asks about, leaving out those that differ from item to item. */
function valuesIn(expr: Expr, items: readonly unknown[]): Expr[] {
  if (expr.kind === "variable" && expr.name === "session") return [];
  if (expr.kind === "method" && expr.name === "recent") return [];
  const isShown = VALUES.has(expr.kind) && !mentionsAny(expr, items);
  if (isShown && !isQuestion(expr)) return [expr];
  const inner = expr.kind === "iterate" ? [...items, expr.item, expr.index] : items;
  const parts = partsOf(expr).flatMap((part) => valuesIn(part, "body" in expr && part === expr.body ? inner : items));
  return isShown && expr.kind === "call" ? [expr, ...parts] : parts;
}

/** Tells the report, if it wants to know, what a failing rule read. */
export function emitValuesRead(block: Block, { name, rule, scope, levels }: RuleStep): void {
  const conditions = rule.when ? [rule.require, rule.when] : [rule.require];
  const found = conditions.flatMap((condition) => valuesIn(condition, []));
  const values = new Map(found.map((expr) => [clipLabel(printExpr(expr, block.module)), expr]));
  if (values.size === 0) return;
  const body = block.child();
  const options = { loops: levels.flatMap(({ loop }) => loop ?? []), isDefault: true, show: js`report.summarise` };
  for (const [label, expr] of [...values].slice(0, MAX_VALUES))
    body.add(js`report.read(${name}, ${label}, ${emitText(body, [scope.value(expr)], options)});`);
  block.nest(js`if (report.values)`, body);
}
