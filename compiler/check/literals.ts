// Text and numbers that are valid, but that mean something else in the languages that authors come from.

import type { Span } from "../../grammar/diagnostic.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import type { Pattern } from "../../runtime/shape.ts";
import { BUILTINS, type Builtin } from "../builtins/index.ts";
import { dollarBrace, manyMinutes, neverGiven, plainBraces, quotedPattern } from "../diagnostics/literals.ts";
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

/** Reports the first of what the subject never gives, if each of the texts has some. */
function lintNeverGiven({ expr }: Typed, texts: readonly string[], span: Span, scope: Scope): void {
  const [call, field] = expr.kind === "field" ? [expr.of, expr.name] : [expr];
  if (call.kind !== "builtin") return;
  const { neverGives, fieldsNeverGive, doc }: Builtin = BUILTINS[call.name];
  const sign = field ? new Map(Object.entries(fieldsNeverGive ?? {})).get(field) : neverGives;
  const parts = texts.map((text) => sign?.exec(text)?.[0]);
  if (parts[0] && parts.every(Boolean))
    scope.report(neverGiven(span, `${call.name}()${field ? `.${field}` : ""}`, parts[0], doc));
}

/** Reports a value that cannot be, or be part of, the subject, as in `name.lower() == "Admin"`. */
export function lintMatch(subject: Typed, { scalar, expr }: Typed, scope: Scope): void {
  if (typeof scalar === "string" || typeof scalar === "number")
    lintNeverGiven(subject, [String(scalar)], expr.span, scope);
}

/** Escapes, classes, the starts of groups, optional characters and repeats: all but the text that must be there. */
const PATTERN_SYNTAX =
  /\\[pPuk][{<]\w*[^}>]*.|\\[pPc].|\\[xu][\dA-Fa-f]+|\\.|\[(?:\\.|[^\]\\])*\]|\(\?P?<\w+>|.[?*]|[?*]/g;

/** Reports a pattern that needs what the subject never has, as in `sql.lower() matches /DROP/`. */
export function lintPattern(subject: Typed, { source, flags }: Pattern, span: Span, scope: Scope): void {
  if (flags.includes("i") || /\(\?(?:\w*i|<?!)|\)[?*]/.test(source)) return;
  lintNeverGiven(subject, source.replace(PATTERN_SYNTAX, "").split("|"), span, scope);
}

/** A pattern in a string, written as if it stood between slashes. */
export function lintPatternText(subject: Typed, { scalar, expr }: Typed, scope: Scope): void {
  if (typeof scalar !== "string") return;
  if (scalar.includes("\b") || /^\/\^|\$\/[imsu]*$|^\/[^/]+\/i$/.test(scalar)) scope.report(quotedPattern(expr.span));
  else lintPattern(subject, { source: scalar, flags: "" }, expr.span, scope);
}
