import { writeDuration } from "../../grammar/literals.ts";
import { BUILTINS } from "../builtins/index.ts";
import type { Expr } from "./expression.ts";
import type { Declarations } from "./program.ts";

const LEVEL = { conditional: 0, or: 1, and: 2, not: 3, compare: 4, fallback: 5, sum: 6, product: 7, sign: 8, atom: 9 };

type Printed = readonly [text: string, level: number];

const NAME = /^[A-Za-z_]\w*$/;

export const printField = (parent: string, name: string): string =>
  NAME.test(name) ? `${parent}.${name}` : `${parent}[${JSON.stringify(name)}]`;

/** An expression as `.shield` text on one line. It comes from the IR, so a file's layout never changes a message. */
export function printExpr(root: Expr, declarations: Declarations): string {
  const at = (expr: Expr, least: number): string => {
    const [text, level] = print(expr);
    return level < least ? `(${text})` : text;
  };
  const whole = (expr: Expr): string => at(expr, LEVEL.conditional);
  const atom = (expr: Expr): string => at(expr, LEVEL.atom);
  const side = (expr: Expr): string => at(expr, LEVEL.fallback);
  const args = (exprs: readonly Expr[]): string => `(${exprs.map(whole).join(", ")})`;

  function print(expr: Expr): Printed {
    switch (expr.kind) {
      case "literal":
        return [JSON.stringify(expr.value), LEVEL.atom];
      case "variable":
        return [expr.name, LEVEL.atom];
      case "constant":
        return [declarations.declaration(expr.ref).name, LEVEL.atom];
      case "list":
        return [
          `[${expr.items.map(({ value, spread }) => (spread ? "..." : "") + whole(value)).join(", ")}]`,
          LEVEL.atom,
        ];
      case "object": {
        const label = (key?: string): string =>
          key === undefined ? "..." : `${NAME.test(key) ? key : JSON.stringify(key)}: `;
        return [`{${expr.entries.map(({ key, value }) => label(key) + whole(value)).join(", ")}}`, LEVEL.atom];
      }
      case "field":
        return [printField(atom(expr.of), expr.name), LEVEL.atom];
      case "index":
        return [`${atom(expr.of)}[${whole(expr.index)}]`, LEVEL.atom];
      case "has":
      case "present":
        return [expr.kind + args([expr.path]), LEVEL.atom];
      case "fallback":
        return [`${at(expr.path, LEVEL.sum)} ?? ${side(expr.otherwise)}`, LEVEL.fallback];
      case "not": {
        const { operand } = expr;
        if (operand.kind !== "in") return [`not ${at(operand, LEVEL.not)}`, LEVEL.not];
        return [`${side(operand.item.value)} not in ${side(operand.collection.value)}`, LEVEL.compare];
      }
      case "negate":
        return [`-${atom(expr.operand)}`, LEVEL.sign];
      case "and":
      case "or":
        return [expr.operands.map((operand) => at(operand, LEVEL[expr.kind])).join(` ${expr.kind} `), LEVEL[expr.kind]];
      case "conditional":
        return [`${at(expr.condition, LEVEL.or)} ? ${whole(expr.ifTrue)} : ${whole(expr.ifFalse)}`, LEVEL.conditional];
      case "compare": {
        const parts = expr.operands.flatMap(({ value }, index) => [side(value), expr.operators[index] ?? []].flat());
        return [parts.join(" "), LEVEL.compare];
      }
      case "in":
        return [`${side(expr.item.value)} in ${side(expr.collection.value)}`, LEVEL.compare];
      case "is":
        return [`${side(expr.operand)} is ${expr.type}`, LEVEL.compare];
      case "matches":
        return [`${side(expr.operand)} matches /${expr.pattern.source}/${expr.pattern.flags}`, LEVEL.compare];
      case "arithmetic": {
        const level = expr.operator === "+" || expr.operator === "-" ? LEVEL.sum : LEVEL.product;
        return [`${at(expr.left, level)} ${expr.operator} ${at(expr.right, level + 1)}`, level];
      }
      case "builtin": {
        const [receiver, ...rest] = expr.args;
        const { form, params } = BUILTINS[expr.name];
        if (!receiver || form === "function") return [expr.name + args(expr.args), LEVEL.atom];
        if (form === "operator") return [expr.args.map(side).join(` ${expr.name} `), LEVEL.compare];
        const written = rest.map((arg, at) =>
          params[at + 1]?.pattern && arg.kind === "literal" ? arg.value : whole(arg),
        );
        return [`${atom(receiver)}.${expr.name}(${written.join(", ")})`, LEVEL.atom];
      }
      case "iterate": {
        const params = expr.index === undefined ? expr.item : `(${expr.item}, ${expr.index})`;
        return [`${atom(expr.list)}.${expr.name}(${params} => ${whole(expr.body)})`, LEVEL.atom];
      }
      case "method": {
        const [first] = expr.args;
        const duration = expr.name === "recent" && first?.kind === "literal" && first.value;
        const given = typeof duration === "number" ? `(${writeDuration(duration)})` : args(expr.args);
        return [`${atom(expr.of)}.${expr.name}${given}`, LEVEL.atom];
      }
      case "call":
        return [declarations.declaration(expr.ref).name + args(expr.args), LEVEL.atom];
    }
  }
  return whole(root);
}
