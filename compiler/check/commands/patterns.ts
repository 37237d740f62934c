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
import type { Binding, Level, RuleHead } from "../../ir/program.ts";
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

/** Several rules often share one list. */
const results = new WeakMap<Expr, ReturnType<typeof computed>>();

/** The texts of an argument, if they are known before any command is. */
function textsOf(expr: Expr, scope: Scope): Text[] | undefined {
  if (!isFixed(expr)) return undefined;
  if (expr.kind === "list" && expr.items.every(({ value }) => value.kind === "literal")) {
    const items = expr.items.map(({ value }) => textsOf(value, scope));
    return items.every((item) => item !== undefined) ? items.flat() : undefined;
  }
  const declared = expr.kind === "constant" && scope.compilation.declarations.find(({ id }) => id === expr.ref);
  const source = declared && declared.kind === "const" ? declared.value : expr;
  // `results` may outlive this run, so a run with an error neither reads nor adds to it.
  if (source.kind !== "literal" && scope.compilation.failed) return undefined;
  if (source.kind !== "literal" && !results.get(source)) results.set(source, computed(source, scope));
  const result = source.kind === "literal" ? source : results.get(source);
  const texts = result && "value" in result ? [result.value].flat() : [null];
  return texts.every((text) => typeof text === "string") ? texts.map((text) => ({ text, span: expr.span })) : undefined;
}

/** What each variable holds, or the list that it takes its values from. */
type Variables = ReadonlyMap<string, Expr | undefined>;

const resolved = (expr: Expr, variables: Variables): Expr =>
  (expr.kind === "variable" && variables.get(expr.name)) || expr;

/** The variables inside a rule or a lambda. */
function variablesIn(node: object, outer: Variables): Variables {
  const bound: [name: string, value?: Expr][] = [];
  const { kind, item, index, list } = node as Extract<Expr, { kind: "iterate" }>;
  if (kind === "iterate") bound.push([item, list], [index ?? ""]);
  if ("bindings" in node) {
    const rule = node as RuleHead & { shared?: readonly Binding[] };
    for (const { loop, bindings } of [{ bindings: rule.shared ?? [] }, ...(rule.outer ?? []), rule] as Level[]) {
      if (loop) bound.push([loop.item, loop.list], [loop.index ?? ""]);
      for (const { name, value } of bindings) bound.push([name, value]);
    }
  }
  if (bound.length === 0) return outer;
  const variables = new Map(outer);
  // Where a name hides another, only the place of each use could tell which is meant.
  for (const [name, value] of bound)
    variables.set(name, variables.has(name) ? undefined : value && resolved(value, variables));
  return variables;
}

/** The known texts among the values of an argument that is not itself constant. */
function textsThrough(expr: Expr, variables: Variables, scope: Scope): Text[] {
  const source = resolved(expr, variables);
  const items = source.kind === "list" ? source.items.map(({ value }) => resolved(value, variables)) : [];
  return textsOf(source, scope) ?? items.flatMap((item) => textsOf(item, scope) ?? []);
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

/** Gives constant arguments as one key, so that no decision has to work them out. */
function checkArguments(
  call: Method,
  scope: Scope,
  programs: Programs | undefined,
  variables: Variables,
): Method["args"] {
  const lists = call.args.map((arg) => textsOf(arg, scope));
  const texts = call.args.flatMap((arg, at) => lists[at] ?? textsThrough(arg, variables, scope));
  const takesPaths = PATH_METHODS.includes(call.name);
  if (takesPaths) checkPathPatterns(texts, scope);
  for (const text of texts) {
    if (call.name === "flag" || call.name === "option") checkNotation(text, notation.OPTION_NAME, scope);
    if (call.name === "is" && checkNotation(text, notation.COMMAND_PATTERN, scope) && programs)
      checkExample(text, programs, scope);
  }
  if (lists.includes(undefined)) return call.args;
  const values = texts.map(({ text }) => text);
  if (takesPaths && values.every((text) => text[0] === "!"))
    scope.report(deadPattern(values.join(", "), call.span, 'nothing is included; start with `"/**"` for every path'));
  const key = (takesPaths ? joinNeighbours(values.flatMap(wholePatterns)) : values).join(SEPARATOR);
  return values.length > 0 ? [{ kind: "literal", value: key, span: call.span }] : call.args;
}

/** For `cmd.program == "…"` and `"…" in cmd.deletes`, either way round. */
function checkComparison(field: Expr, other: Expr, scope: Scope, variables: Variables): void {
  if (field.kind !== "field") return;
  const owner = field.of.kind === "field" && field.of.name === "known" ? field.of.of : field.of;
  if (owner.kind !== "variable" || owner.name !== "cmd") return;
  const isPaths = PATH_EFFECTS.some((effect) => effect === field.name);
  const pitfalls = field.name === "program" ? notation.PROGRAM_NAME : isPaths ? notation.ABSOLUTE_PATH : undefined;
  for (const text of pitfalls ? textsThrough(other, variables, scope) : []) checkNotation(text, pitfalls ?? [], scope);
}

/** A policy's `let` is part of each rule after it, and is still checked once. */
const checkedCalls = new WeakSet<Method>();

/** Checks the texts in IR that has just been made, and works them out in place. `programs` are those of its policy. */
export function checkPatterns(node: object, scope: Scope, programs?: Programs, outer: Variables = new Map()): void {
  const variables = variablesIn(node, outer);
  for (const key in node) {
    const part: unknown = node[key as keyof object];
    if (typeof part === "object" && part !== null && key !== "span" && key !== "returns")
      checkPatterns(part, scope, programs, variables);
  }
  const expr = node as Expr;
  const sides = expr.kind === "in" ? [expr.item, expr.collection] : expr.kind === "compare" ? expr.operands : [];
  for (const { value } of sides) for (const other of sides) checkComparison(value, other.value, scope, variables);
  if (expr.kind === "method" && !checkedCalls.has(expr))
    checkedCalls.add(Object.assign(expr, { args: checkArguments(expr, scope, programs, variables) }));
}
