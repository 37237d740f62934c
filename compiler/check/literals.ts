// Text and numbers that are valid, but that mean something else in the languages that authors come from.

import type * as Syntax from "../../grammar/syntax.ts";
import { BUILTINS, type Builtin } from "../builtins/index.ts";
import { dollarBrace, manyMinutes, neverGiven, plainBraces } from "../diagnostics/literals.ts";
import { type Scope, sourceAt } from "./scope.ts";
import type { Typed } from "./typed.ts";

/** Braces that hold what could be a path or a call, such as `{p.team}` or `{len(p.items)}`. */
const HOLE = /\{\s*(?:\w+\()*([A-Za-z_]\w*)\s*[}.[)]/g;

export function lintLiteral({ value, span }: Syntax.ExprOf<"literal">, scope: Scope): void {
  if (typeof value === "number" && value >= 100 * 60_000) {
    const digits = /^([\d_.]+)m$/.exec(sourceAt(span, scope))?.[1];
    if (digits) scope.report(manyMinutes(span, digits));
  }
  if (typeof value !== "string" || !value.includes("{") || sourceAt(span, scope).startsWith("`")) return;
  const isValue = (name: string): boolean =>
    scope.variable(name) !== undefined || scope.module.entries.get(name)?.global?.node.kind === "const";
  const name = Array.from(value.matchAll(HOLE), (hole) => hole[1] as string).find(isValue);
  if (name) scope.report(plainBraces(span, name));
}

export function lintMessage({ parts }: Syntax.Message, scope: Scope): void {
  const { text } = scope.module.syntax;
  for (const part of parts) {
    if (typeof part === "string") continue;
    const start = text.lastIndexOf("{", part.span.start - 1) - 1;
    if (text[start] === "$") scope.report(dollarBrace({ file: part.span.file, start, end: start + 1 }));
  }
}

/** Reports a text that cannot be, or be part of, the subject, as in `name.lower() == "Admin"`. */
export function lintMatch({ expr }: Typed, text: Typed, scope: Scope): void {
  if (expr.kind !== "builtin" || typeof text.scalar !== "string") return;
  const { neverGives, doc }: Builtin = BUILTINS[expr.name];
  const part = neverGives?.exec(text.scalar)?.[0];
  if (part) scope.report(neverGiven(text.expr.span, expr.name, part, doc));
}
