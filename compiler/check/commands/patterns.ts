// The constant texts that a policy gives to `cmd`. One that can never match would allow what it is meant to stop.
import type { Span } from "../../../grammar/diagnostic.ts";
import { Arguments } from "../../../runtime/command/arguments.ts";
import { fitArguments, parseCommandPattern } from "../../../runtime/command/command-patterns.ts";
import { SEPARATOR } from "../../../runtime/command/glob.ts";
import { wholePatterns } from "../../../runtime/command/path-patterns.ts";
import type { Programs } from "../../../runtime/command/programs.ts";
import { PATH_EFFECTS } from "../../../runtime/command/tables.ts";
import { deadPattern, doubtfulPattern } from "../../diagnostics/commands.ts";
import type { Expr } from "../../ir/expression.ts";
import { computed } from "../constants.ts";
import type { Scope } from "../scope.ts";
import * as notation from "./notation.ts";

type Method = Extract<Expr, { kind: "method" }>;

interface Text {
  readonly text: string;
  readonly span: Span;
}

const PATH_METHODS = ["reading", "writing", "replacing", "deleting", "altering", "sending", "changing", "running_in"];

const isFixed = (expr: Expr): boolean =>
  expr.kind === "literal" ||
  expr.kind === "constant" ||
  (expr.kind === "list" && expr.items.every(({ value }) => isFixed(value))) ||
  (expr.kind === "arithmetic" && isFixed(expr.left) && isFixed(expr.right)) ||
  (expr.kind === "call" && expr.args.every(isFixed));

/** The texts of an argument, if they are known before any command is. */
function textsOf(expr: Expr, scope: Scope): Text[] | undefined {
  if (!isFixed(expr)) return undefined;
  const isSpelled = expr.kind === "list" && expr.items.every(({ value }) => value.kind === "literal");
  if (isSpelled)
    return textsOfAll(
      expr.items.map(({ value }) => value),
      scope,
    );
  const result = expr.kind === "literal" ? expr : computed(expr, scope);
  const texts = result && "value" in result ? [result.value].flat() : [null];
  return texts.every((text) => typeof text === "string") ? texts.map((text) => ({ text, span: expr.span })) : undefined;
}

function textsOfAll(exprs: readonly Expr[], scope: Scope): Text[] | undefined {
  const lists = exprs.map((expr) => textsOf(expr, scope));
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/** Says whether the text is free of them. */
export function checkNotation(
  { text, span }: Text,
  pitfalls: readonly notation.Pitfall[],
  scope: Scope,
  describe = deadPattern,
): boolean {
  const [, help] = pitfalls.find(([sign]) => sign.test(text)) ?? [];
  if (help) scope.report(describe(text, span, help));
  return !help;
}

/** A pattern should fit the command that it spells out. `kubectl -n prod delete` does not, as `prod` is no operand. */
function checkExample({ text, span }: Text, programs: Programs, scope: Scope): void {
  const words = text.split(" ").filter((word) => word !== "" && word !== "**" && word[0] !== "!");
  const firstChoices = (word: string): string => word.replace(/^(-[^|=]*)[^=]*/, "$1").replace(/\|.*/, "");
  const [name = "", ...args] = words.map((word) => firstChoices(word).replace(/[*?]/g, "x"));
  const example = new Arguments(programs.get(name), args);
  const help =
    programs.nameOf(name) !== name
      ? `the program goes by the name \`${programs.nameOf(name)}\``
      : "join an option's value on with `=`, and give a command inside a wrapper a pattern of its own";
  if (programs.nameOf(name) !== name || fitArguments(parseCommandPattern(text), example) === "no")
    scope.report(doubtfulPattern(text, span, help));
}

/** Neighbours that differ in one name become one pattern with a choice, so a long list costs as little as a short. */
function joinNeighbours(patterns: readonly string[]): string[] {
  const joined: string[][] = [];
  for (const segments of patterns.map((text) => text.split("/"))) {
    const last = joined.at(-1) ?? [];
    const differs = (segment: string, index: number): boolean => segment !== last[index];
    const at = last.length === segments.length ? segments.findIndex(differs) : -1;
    const areNames = [last[at], segments[at]].every((name) => name && !["**", ".", "~"].includes(name));
    if (at > 0 && at === segments.findLastIndex(differs) && areNames) last[at] += `|${segments[at]}`;
    else joined.push(segments);
  }
  return joined.map((segments) => segments.join("/"));
}

function checkPathPatterns(texts: readonly Text[], scope: Scope): void {
  for (const { text: written, span } of texts) {
    for (const text of wholePatterns(written)) {
      if (checkNotation({ text, span }, notation.PATH_PATTERN, scope))
        checkNotation({ text, span }, notation.DOUBTFUL_PATH_PATTERN, scope, doubtfulPattern);
    }
  }
}

/** Gives the call with its arguments worked out, so that no decision has to. */
function checkCall(call: Method, scope: Scope, programs: Programs | undefined): Method {
  const lists = call.args.map((arg) => textsOf(arg, scope));
  const texts = lists.flatMap((list) => list ?? []);
  const takesPaths = PATH_METHODS.includes(call.name);
  if (takesPaths) checkPathPatterns(texts, scope);
  for (const text of texts) {
    if (call.name === "flag" || call.name === "option") checkNotation(text, notation.OPTION_NAME, scope);
    if (call.name === "is" && checkNotation(text, notation.COMMAND_PATTERN, scope) && programs)
      checkExample(text, programs, scope);
  }
  if (lists.includes(undefined)) return call;
  const values = texts.map(({ text }) => text);
  if (takesPaths && values.every((text) => text[0] === "!"))
    scope.report(deadPattern(values.join(", "), call.span, 'nothing is included; start with `"/**"` for every path'));
  const key = (takesPaths ? joinNeighbours(values.flatMap(wholePatterns)) : values).join(SEPARATOR);
  return values.length > 0 ? { ...call, args: [{ kind: "literal", value: key, span: call.span }] } : call;
}

/** For `cmd.program == "…"` and `"…" in cmd.deletes`, either way round. */
function checkComparison(field: Expr, other: Expr, scope: Scope): void {
  if (field.kind !== "field") return;
  const owner = field.of.kind === "field" && field.of.name === "known" ? field.of.of : field.of;
  if (owner.kind !== "variable" || owner.name !== "cmd") return;
  const isPaths = PATH_EFFECTS.some((effect) => effect === field.name);
  const pitfalls = field.name === "program" ? notation.PROGRAM_NAME : isPaths ? notation.ABSOLUTE_PATH : undefined;
  for (const text of (pitfalls && textsOf(other, scope)) ?? []) checkNotation(text, pitfalls ?? [], scope);
}

/** A policy's `let` is part of each rule after it, and is still reported once. */
const checked = new WeakMap<object, unknown>();

/** Checks the texts in a part of the IR. `programs` are those of its policy. */
export function withPatternsChecked<Node>(node: Node, scope: Scope, programs?: Programs): Node {
  if (typeof node !== "object" || node === null || "file" in node) return node;
  if (checked.has(node)) return checked.get(node) as Node;
  const inner = (value: unknown): unknown => withPatternsChecked(value, scope, programs);
  const copy = Array.isArray(node)
    ? node.map(inner)
    : Object.fromEntries(Object.entries(node).map(([key, value]) => [key, inner(value)]));
  const expr = copy as Expr;
  const sides = expr.kind === "in" ? [expr.item, expr.collection] : expr.kind === "compare" ? expr.operands : [];
  for (const { value } of sides) for (const other of sides) checkComparison(value, other.value, scope);
  checked.set(node, expr.kind === "method" ? checkCall(expr, scope, programs) : copy);
  return checked.get(node) as Node;
}
