import type { Span } from "../../grammar/diagnostic.ts";
import type { Effect, ProgramTable } from "../../runtime/command/tables.ts";
import type { Mode } from "../../runtime/command/types.ts";
import type { Outcome } from "../../runtime/types.ts";
import type { Expr } from "./expression.ts";
import type { Declared, Message, Rule, RuleHead } from "./program.ts";

/** A `commands` block with its parents inlined. Its expressions see the variables `cmd` and `state`. */
export interface CommandPolicy extends Declared {
  readonly kind: "commands";
  readonly mode?: Mode;
  /** From `default`: the decision for a command that no `allow` covers. */
  readonly fallback?: Outcome;
  readonly programs: readonly ProgramFacts[];
  readonly rules: readonly (PrefixRule | CommandRule)[];
}

/** A `program` block. */
export interface ProgramFacts extends Omit<ProgramTable, "effects"> {
  readonly clauses: readonly EffectClause[];
}

export interface EffectClause {
  readonly effect: Effect;
  readonly value: Expr;
  readonly when?: Expr;
}

/** `allow`, `confirm` or `deny` with one word prefix. Its name is its own text, such as `deny "git push"`. */
export interface PrefixRule {
  readonly kind: "prefix";
  readonly name: string;
  readonly decision: Outcome;
  readonly words: readonly string[];
  readonly message: Message;
  readonly span: Span;
}

export interface CommandRule extends RuleHead, Pick<Rule, "name" | "doc" | "span"> {
  readonly kind: "command-rule";
  /** The policy's own `let`s, which the rule's `for` can see too. */
  readonly shared?: Rule["bindings"];
  readonly outcome: { readonly decision: Outcome } | { readonly score: number; readonly category: string };
  readonly message: Message;
}
