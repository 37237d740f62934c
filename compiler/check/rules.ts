import type * as Syntax from "../../grammar/syntax.ts";
import { duplicateRule, misplacedClause, missingOutcome } from "../diagnostics/declarations.ts";
import { duplicateName } from "../diagnostics/names.ts";
import type { Binding, Level, Message, RuleHead } from "../ir/program.ts";
import { checkCondition, checkExpr, checkKind } from "./expressions.ts";
import type { Read } from "./facts.ts";
import { lintMessage } from "./literals.ts";
import { withItem } from "./methods.ts";
import { checkUnique, pathOf, type Scope } from "./scope.ts";
import type { Definition } from "./tables.ts";
import type { Typed } from "./typed.ts";

/** An absent value prints as `missing`, so a message needs no guards. */
export function checkMessage(message: Syntax.Message, scope: Scope): Message {
  lintMessage(message, scope);
  const lenient = scope.collecting(new Set());
  return message.parts.map((part) => (typeof part === "string" ? part : checkExpr(part, lenient).expr));
}

export function checkLet({ name, value }: Syntax.Let, scope: Scope): { binding: Binding; scope: Scope } {
  const reads = new Set<Read>();
  const { result, height } = scope.compilation.measure(() => checkExpr(value, scope.collecting(reads)));
  const { expr, path = pathOf(name), ...known } = result;
  const definition: Definition = { kind: "let", name: name.text, span: name.span, type: known.type };
  scope.module.lets.push(definition);
  scope.compilation.tables.symbols.set(name, definition);
  return {
    binding: { kind: "let", name: name.text, value: expr },
    scope: scope.bind({ definition, value: { ...known, path }, reads, height }),
  };
}

interface CheckedHead {
  readonly head: RuleHead;
  /** Absent after an error, which has been reported. */
  readonly outcome?: Syntax.Outcome;
  /** The scope of the outcome. */
  readonly scope: Scope;
  readonly condition?: Typed;
}

/** Checks the `for`, `let` and `when` of a rule, and the order of all its parts. */
export function checkRuleHead(rule: Syntax.Rule, outer: Scope): CheckedHead {
  checkOrder(rule, outer);
  let scope = outer;
  let loop: Level["loop"];
  let condition: Typed | undefined;
  let outcome: Syntax.Outcome | undefined;
  let bindings: Binding[] = [];
  const levels: Level[] = [];
  const level = (): Level => ({ ...(loop && { loop }), bindings, ...(condition && { when: condition.expr }) });
  for (const clause of rule.clauses) {
    if (clause.kind === "for") {
      if (loop) scope.compilation.reach(levels.push(level()), clause.span);
      [bindings, condition] = [[], undefined];
      const { item, index } = clause;
      const list = checkKind(clause.list, scope, ["list"]);
      loop = { item: item.text, ...(index ? { index: index.text } : {}), list: list.expr };
      scope = withItem(scope, list.type, item, index);
    } else if (clause.kind === "let") {
      // The IR puts every `let` before the `when`, whose meaning a later one must therefore not change.
      const hidden = condition && scope.variable(clause.name.text)?.definition;
      if (hidden) scope.report(duplicateName(clause.name, hidden.span ?? rule.name.span));
      const checked = checkLet(clause, scope);
      bindings.push(checked.binding);
      scope = checked.scope;
    } else if (clause.kind === "when") {
      condition = checkCondition(clause.condition, scope);
      scope = scope.assuming(condition.ifTrue);
    } else {
      outcome ??= clause;
    }
  }
  if (!outcome) scope.report(missingOutcome(rule.name));
  const head = { ...(levels.length > 0 && { outer: levels }), ...level() };
  return { head, outcome, scope, condition };
}

const STAGES = { for: 0, let: 1, when: 1, require: 2, verdict: 2, risk: 2 } as const;

function checkOrder({ clauses }: Syntax.Rule, scope: Scope): void {
  let earlier: Syntax.Clause[] = [];
  for (const clause of clauses) {
    // Each further `for` may have `let`s and a `when` of its own.
    if (clause.kind === "for" && earlier[0]?.kind === "for") earlier = earlier.filter(({ kind }) => STAGES[kind] === 2);
    const stage = STAGES[clause.kind];
    const isTwin = ({ kind }: Syntax.Clause): boolean => kind === clause.kind || (stage === 2 && STAGES[kind] === 2);
    const twin = earlier.find(isTwin);
    const later = earlier.find(({ kind }) => STAGES[kind] > stage);
    if (twin && clause.kind !== "let") scope.report(misplacedClause(clause.span, twin.span, true));
    else if (later) scope.report(misplacedClause(clause.span, later.span, false));
    if (!twin) earlier.push(clause);
  }
  checkUnique(
    clauses.flatMap((clause) => (clause.kind === "let" ? clause.name : [])),
    scope,
  );
}

/** Reports rules that have the same name, or that differ only in name and message. */
export function checkRuleNames(rules: readonly Syntax.Rule[], scope: Scope): void {
  checkUnique(
    rules.map(({ name }) => name),
    scope,
  );
  const seen = new Map<string, Syntax.Name>();
  for (const { name, clauses } of rules) {
    // Rules that always apply are told apart by their messages alone.
    if (clauses.every(({ kind }) => kind === "verdict")) continue;
    const gist = clauses.map((clause) => gistOf(clause, scope)).join("\n");
    const first = seen.get(gist);
    if (!first) seen.set(gist, name);
    else if (first.text !== name.text) scope.report(duplicateRule(name, first));
  }
}

/** A clause's text without its message and its layout. */
function gistOf(clause: Syntax.Clause, scope: Scope): string {
  if (clause.kind === "verdict") return clause.decision;
  const { start, end } = clause.kind === "require" ? clause.condition.span : clause.span;
  const text = scope.module.syntax.text.slice(start, end);
  const tight = text.replace(/("(?:[^"\\]|\\.)*"|`[^`]*`|(?:matches|\()\s*\/.*)|\s+/g, "$1");
  return clause.kind === "require" ? `${clause.otherwise?.severity ?? "deny"} unless ${tight}` : tight;
}
