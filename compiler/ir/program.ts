import type { Span } from "../../grammar/diagnostic.ts";
import type { Json } from "../../runtime/json.ts";
import type { Shape } from "../../runtime/shape.ts";
import type { Agent } from "./agent.ts";
import type { CommandPolicy } from "./commands.ts";
import type { Expr } from "./expression.ts";

/** A checked file with its imports flattened into it. Plain JSON. */
export interface Program {
  readonly file: string;
  readonly declarations: readonly Declaration[];
  /** The ids of the rulesets, contracts, command policies and agents that the file itself declares. */
  readonly exports: readonly string[];
  /** The file's own tests. */
  readonly tests: readonly Test[];
}

export type Declaration = Constant | Helper | Extern | TypeAlias | Contract | Ruleset | CommandPolicy | Agent;

export interface Declared {
  /** Unique in the program: the name, with a suffix if another file uses it too. */
  readonly id: string;
  readonly name: string;
  readonly doc?: string;
  readonly span: Span;
}

export interface Constant extends Declared {
  readonly kind: "const";
  readonly value: Expr;
}

export interface Parameter {
  readonly name: string;
  readonly shape?: Shape;
}

/** A `fn`. Its arguments are evaluated, and checked against their types, before its body. */
export interface Helper extends Declared {
  readonly kind: "fn";
  readonly params: readonly Parameter[];
  readonly bindings?: readonly Binding[];
  /** The variable `session` is that of the agent that calls it. */
  readonly readsSession?: true;
  readonly body: Expr;
}

export interface Extern extends Declared {
  readonly kind: "extern";
  readonly params: readonly Parameter[];
  readonly result: Shape;
}

export interface TypeAlias extends Declared {
  readonly kind: "type";
  readonly shape: Shape;
}

export interface Contract extends Declared {
  readonly kind: "contract";
  /** For an imported schema, a shape that every valid value has; `schema` may refuse more. */
  readonly shape: Shape;
  readonly schema?: Json;
}

export interface Ruleset extends Declared {
  readonly kind: "ruleset";
  /** The proposal and, if declared, the state. */
  readonly params: readonly Parameter[];
  readonly members: readonly Member[];
}

export type Member = Binding | Rule | Include;

/** A `let`: visible to what follows it, and evaluated where it is first used. */
export interface Binding {
  readonly kind: "let";
  readonly name: string;
  readonly value: Expr;
}

export type Severity = "deny" | "confirm" | "warn";

/** Literal text and interpolated values. */
export type Message = readonly (string | Expr)[];

/** A `for`, with the `let`s and the `when` that follow it. */
export interface Level {
  readonly loop?: { readonly item: string; readonly index?: string; readonly list: Expr };
  readonly bindings: readonly Binding[];
  readonly when?: Expr;
}

/** What comes before a rule's outcome. With several `for`s, its own level is the innermost. */
export interface RuleHead extends Level {
  readonly outer?: readonly Level[];
}

export interface Rule extends RuleHead {
  readonly kind: "rule";
  readonly name: string;
  readonly gate?: true;
  /** The literal `false` for a bare `deny` or `confirm`. */
  readonly require: Expr;
  /** For `require any { … }`: the name of each operand of `require`, which is an `or`. */
  readonly alternatives?: readonly string[];
  readonly severity: Severity;
  readonly message?: Message;
  readonly doc?: string;
  readonly span: Span;
}

/** Runs another ruleset, or a command policy. A `gate` in there skips only that ruleset's later rules. */
export interface Include {
  readonly kind: "include";
  /** A command policy's first argument must be a string. */
  readonly line?: true;
  /** If anything in it fails, the members after it do not run. */
  readonly gate?: true;
  readonly ref: string;
  /** The name as written, which prefixes the included rules' names. */
  readonly name: string;
  readonly args: readonly Expr[];
  readonly span: Span;
}

export interface Test {
  readonly title: string;
  readonly steps: readonly (Binding | { readonly kind: "expect"; readonly condition: Expr })[];
  readonly span: Span;
}

/** Finds what a `ref` names. */
export interface Declarations {
  declaration(id: string): Declaration;
}

export function indexDeclarations(declarations: readonly Declaration[]): Declarations {
  const byId = new Map(declarations.map((declaration) => [declaration.id, declaration]));
  return {
    declaration(id) {
      const declaration = byId.get(id);
      if (!declaration) throw new Error(`The IR refers to ${id}, which it does not declare`);
      return declaration;
    },
  };
}
