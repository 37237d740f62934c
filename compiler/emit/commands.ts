import { SEPARATOR } from "../../runtime/command/glob.ts";
import { NEEDS } from "../../runtime/command/rules.ts";
import { data, type Js, join, js, lines, record } from "../code/js.ts";
import type { ModuleBuilder } from "../code/module.ts";
import { COMMAND_SHAPE } from "../ir/command-type.ts";
import type { CommandPolicy, CommandRule, EffectClause, PrefixRule, ProgramFacts } from "../ir/commands.ts";
import type { Expr } from "../ir/expression.ts";
import { policyHash } from "../ir/hash.ts";
import type { Declarations, Parameter } from "../ir/program.ts";
import { emitFunction } from "./function.ts";

const PARAMS: Parameter[] = [{ name: "cmd", shape: COMMAND_SHAPE }, { name: "state" }];

const isCommand = (expr: Expr): boolean => expr.kind === "variable" && expr.name === "cmd";

export const isEitherView = (expr: Expr): boolean =>
  isCommand(expr.kind === "field" && expr.name === "known" ? expr.of : expr);

/** The strings that an expression spells out, if it is nothing but those. */
export function literalTexts(module: Declarations, exprs: readonly Expr[]): string[] | undefined {
  const texts = exprs.map((expr) => {
    if (expr.kind === "literal") return typeof expr.value === "string" ? expr.value.split(SEPARATOR) : undefined;
    if (expr.kind === "list")
      return literalTexts(
        module,
        expr.items.map(({ value }) => value),
      );
    const declaration = expr.kind === "constant" ? module.declaration(expr.ref) : undefined;
    return declaration?.kind === "const" ? literalTexts(module, [declaration.value]) : undefined;
  });
  return texts.every((each) => each !== undefined) ? texts.flat() : undefined;
}

/** The patterns of a condition that is `cmd.is(…)`, `cmd.known.is(…)` or an `or` of those. */
function patternsOf(module: Declarations, expr: Expr): { own: string[]; known: string[] } | undefined {
  const found = { own: [] as string[], known: [] as string[] };
  for (const test of expr.kind === "or" ? expr.operands : [expr]) {
    if (test.kind !== "method" || test.name !== "is" || !isEitherView(test.of)) return undefined;
    const texts = literalTexts(module, test.args);
    if (!texts?.length) return undefined;
    found[isCommand(test.of) ? "own" : "known"].push(...texts);
  }
  return found;
}

/** Patterns of which a command must fit one for a condition to hold. Only its first test counts, so no error is skipped. */
function gateOf(module: Declarations, expr: Expr | undefined): string[] | undefined {
  const isProgram = (side: Expr | undefined): boolean =>
    side?.kind === "field" && side.name === "program" && isCommand(side.of);
  const names = (side: Expr): string[] | undefined => {
    const texts = literalTexts(module, [side]);
    return texts?.every((text) => /^[^|*? ]+$/.test(text)) ? [texts.join("|")] : undefined;
  };
  if (!expr) return undefined;
  if (expr.kind === "and") return gateOf(module, expr.operands[0]);
  if (expr.kind === "or") {
    const choices = expr.operands.map((operand) => gateOf(module, operand));
    return choices.every((each) => each !== undefined) ? choices.flat() : undefined;
  }
  if (expr.kind === "in") return isProgram(expr.item.value) ? names(expr.collection.value) : undefined;
  if (expr.kind === "compare" && expr.operators.join() === "==") {
    const [left, right] = expr.operands.map(({ value }) => value) as [Expr, Expr];
    const other = isProgram(left) ? right : isProgram(right) ? left : undefined;
    return other?.kind === "literal" ? names(other) : undefined;
  }
  const patterns = patternsOf(module, expr);
  return patterns && [...patterns.own, ...patterns.known];
}

const keyOf = (texts: readonly string[] | undefined): string | undefined => texts?.join(SEPARATOR) || undefined;

/** What a command must have for a rule's `for` or `when` to find anything, where finding that out cannot fail. */
function needsOf(module: Declarations, expr: Expr | undefined): number | undefined {
  if (expr?.kind === "and") return needsOf(module, expr.operands[0]);
  if (expr?.kind === "not") {
    const { operand } = expr;
    return operand.kind === "field" && operand.name === "declared" && isCommand(operand.of)
      ? NEEDS.undeclared
      : undefined;
  }
  const isSafe = expr?.kind === "field" || (expr?.kind === "method" && literalTexts(module, expr.args));
  return isSafe && isEitherView(expr.of) ? NEEDS[expr.name] : undefined;
}

const mayHideCommand = ({ shared = [], bindings }: CommandRule): boolean =>
  [...shared, ...bindings].some((binding) => binding.name === "cmd");

/** What a command must have, or fit, for the rule to be tried on it. */
export function reachOf(module: Declarations, rule: CommandRule): { needs?: number; patterns?: string[] } {
  const { outer, loop, when } = rule;
  if (mayHideCommand(rule)) return {};
  return {
    needs: needsOf(module, (outer?.[0] ?? rule).loop?.list ?? when),
    patterns: loop ? undefined : gateOf(module, when),
  };
}

function emitRule(module: ModuleBuilder, rule: PrefixRule | CommandRule): Js {
  const { name, message } = rule;
  const text = message.every((part) => typeof part === "string") ? message.join("") : undefined;
  const compiled = (head: Partial<CommandRule>): Js =>
    emitFunction(module, { hint: name, params: PARAMS, bindings: [], ...head, result: message });
  if (rule.kind === "prefix") {
    return record({
      name,
      decision: rule.decision,
      prefix: data(rule.words),
      message: text,
      test: text === undefined ? compiled({}) : undefined,
    });
  }
  const { shared, outer, loop, bindings, when, outcome } = rule;
  const condition = loop || mayHideCommand(rule) ? undefined : when;
  // A rule that is only patterns and a fixed message needs no code.
  const patterns = condition && text !== undefined ? patternsOf(module, condition) : undefined;
  if (patterns)
    return record({
      name,
      ...outcome,
      patterns: keyOf(patterns.own),
      knownPatterns: keyOf(patterns.known),
      message: text,
    });
  const reach = reachOf(module, rule);
  return record({
    name,
    ...outcome,
    needs: reach.needs,
    patterns: keyOf(reach.patterns),
    test: compiled({ shared, outer, loop, bindings, when }),
  });
}

/** Many programs have the same clause, such as `reads cmd.operands`, and so share its code. */
function emitClause(module: ModuleBuilder, { effect, value, when }: EffectClause, emitted: Map<string, Js>): Js {
  const key = JSON.stringify([value, when], (name, item) => (name === "span" ? undefined : item));
  const code =
    emitted.get(key) ?? emitFunction(module, { hint: effect, params: PARAMS, bindings: [], when, result: value });
  emitted.set(key, code);
  return code;
}

function emitProgram(
  module: ModuleBuilder,
  { clauses, names, ...declared }: ProgramFacts,
  emitted: Map<string, Js>,
): Js {
  const effects: Record<string, Js> = {};
  for (const effect of new Set(clauses.map((clause) => clause.effect))) {
    const code = clauses
      .filter((clause) => clause.effect === effect)
      .map((clause) => emitClause(module, clause, emitted));
    effects[effect] = js`[${join(code)}]`;
  }
  return record({ names: data(names), ...declared, effects: clauses.length > 0 ? record(effects) : undefined });
}

const emittedClauses = new WeakMap<ModuleBuilder, Map<string, Js>>();

/** Gives the name of the top-level constant that holds the policy. */
export function emitCommandPolicy(module: ModuleBuilder, policy: CommandPolicy): Js {
  const emitted = emittedClauses.get(module) ?? new Map<string, Js>();
  emittedClauses.set(module, emitted);
  const table = (hint: string, rows: readonly Js[]): Js =>
    module.constant(hint, js`[\n${lines(rows.map((row) => js`${row},`))}\n]`);
  return module.define(`commands ${policy.id}`, policy.name, (name) => {
    const tables = record({
      name: policy.name,
      policyHash: policyHash(module, policy.id),
      mode: policy.mode,
      fallback: policy.fallback,
      programs: table(
        "programs",
        policy.programs.map((program) => emitProgram(module, program, emitted)),
      ),
      rules: table(
        "rules",
        policy.rules.map((rule) => emitRule(module, rule)),
      ),
    });
    return js`const ${name} = /* @__PURE__ */ ${module.runtime("commandPolicy")}(${tables});`;
  });
}
