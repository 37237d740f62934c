import type { Span } from "../../grammar/diagnostic.ts";
import { MAX_HEIGHT } from "../../grammar/limits.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import type { Json } from "../../runtime/json.ts";
import type { Shape } from "../../runtime/shape.ts";
import type { Expr, ListItem, ObjectEntry } from "../ir/expression.ts";
import { ANY, listOf, unionOf } from "../shapes.ts";
import { checkExpr, checkKind } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { checkUnique } from "./scope.ts";
import type { Typed } from "./typed.ts";
import type { InferredObject } from "./types.ts";

export function checkList(node: Syntax.ExprOf<"list">, scope: Scope): Typed {
  const shapes: Shape[] = [];
  const known: Typed[] = [];
  const items = node.items.map((item): ListItem => {
    if (item.kind === "spread") {
      const list = checkKind(item.value, scope, ["list"]);
      shapes.push(scope.types.item(list.type));
      return { value: list.expr, spread: true };
    }
    const typed = checkExpr(item, scope);
    shapes.push(typed.type);
    known.push(typed);
    return { value: typed.expr };
  });
  const expr: Expr = { kind: "list", items, span: node.span };
  return { type: listOf(unionOf(shapes)), items: known.length === items.length ? known : undefined, expr };
}

export function checkObject(node: Syntax.ExprOf<"object">, scope: Scope): Typed {
  checkUnique(
    node.entries.flatMap((entry) => (entry.kind === "entry" ? entry.key : [])),
    scope,
  );
  const shapes = new Map<string, Shape>();
  let rest: Shape | undefined;
  const entries = node.entries.map((entry): ObjectEntry => {
    if (entry.kind === "entry") {
      const { type, expr } = checkExpr(entry.value, scope);
      shapes.set(entry.key.text, type);
      return { key: entry.key.text, value: expr };
    }
    const { type, expr } = checkKind(entry.value, scope, ["object"]);
    const [only, other] = scope.types.options(type);
    if (only?.kind === "object" && !only.rest && !other) {
      for (const { name, shape, optional } of only.fields) {
        shapes.set(name, optional ? unionOf([shapes.get(name) ?? shape, shape]) : shape);
      }
    } else {
      shapes.clear();
      rest = ANY;
    }
    return { value: expr };
  });
  const fields = [...shapes].map(([name, shape]) => ({ name, shape }));
  const type: InferredObject = { kind: "object", fields, rest, inferred: true };
  return { type, expr: { kind: "object", entries, span: node.span } };
}

/** JSON as the literal that would be written for it. Throws an `Error` if there is none. */
export function literalOf(json: Json, span: Span, depth = 0): Expr {
  if (depth > MAX_HEIGHT) throw new Error(`it is nested more than ${MAX_HEIGHT} levels deep`);
  if (typeof json === "number" && !Number.isFinite(json)) throw new Error("it has a number that is too large");
  if (typeof json !== "object" || json === null) return { kind: "literal", value: json, span };
  const entries = Object.entries(json).map(([key, value]) => ({ key, value: literalOf(value, span, depth + 1) }));
  return Array.isArray(json)
    ? { kind: "list", items: entries.map(({ value }) => ({ value })), span }
    : { kind: "object", entries, span };
}
