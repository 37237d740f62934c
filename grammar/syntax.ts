import type { Span } from "./diagnostic.ts";

export interface Node {
  /** Unique within one file. */
  readonly id: number;
  readonly span: Span;
}

export type AnyNode =
  | Declaration
  | CommandsMember
  | AgentMember
  | Clause
  | Type
  | Argument
  | Name
  | ImportedName
  | Parameter
  | Expect
  | Include
  | Else
  | Message
  | ProgramClause
  | Field
  | Rest
  | Annotation
  | Alternatives
  | Spread
  | Entry;

export interface SourceFile {
  readonly path: string;
  /** Without a byte order mark and with `\n` line ends. Every span counts in this text. */
  readonly text: string;
  readonly declarations: readonly Declaration[];
  /** Every comment, doc comments included, in source order. */
  readonly comments: readonly Span[];
}

/** A name, bare or quoted. Empty after a dot that nothing follows yet. */
export interface Name extends Node {
  readonly kind: "name";
  readonly text: string;
}

interface Documented extends Node {
  readonly doc?: string;
}

interface Named extends Documented {
  readonly name: Name;
}

export type Declaration = (
  | Import
  | Constant
  | Helper
  | Extern
  | TypeAlias
  | Contract
  | Ruleset
  | Commands
  | Agent
  | Program
  | Test
  | Broken
) & {
  /** A syntax error lies inside, so parts may be missing. */
  readonly damaged?: true;
};

export interface Import extends Node {
  readonly kind: "import";
  readonly names: readonly ImportedName[];
  readonly from: StringLiteral;
}

export interface ImportedName extends Node {
  readonly kind: "imported";
  readonly name: Name;
  readonly alias?: Name;
}

export interface Constant extends Named {
  readonly kind: "const";
  readonly value: Expr;
}

export interface Parameter extends Node {
  readonly kind: "parameter";
  readonly name: Name;
  readonly type?: Type;
}

export interface Helper extends Named {
  readonly kind: "fn";
  readonly params: readonly Parameter[];
  readonly lets: readonly Let[];
  readonly body: Expr;
}

export interface Extern extends Named {
  readonly kind: "extern";
  readonly params: readonly Parameter[];
  readonly result: Type;
}

export interface TypeAlias extends Named {
  readonly kind: "type";
  readonly type: Type;
}

export interface Contract extends Named {
  readonly kind: "contract";
  /** The fields, or the path of a JSON Schema. */
  readonly body: ObjectType | StringLiteral;
}

export interface Ruleset extends Named {
  readonly kind: "ruleset";
  readonly params: readonly Parameter[];
  readonly members: readonly (Let | Rule | Include)[];
}

export interface Test extends Node {
  readonly kind: "test";
  readonly title: StringLiteral;
  readonly steps: readonly (Let | Expect)[];
}

/** A declaration that could not be read, with the names that it seems to declare. */
export interface Broken extends Node {
  readonly kind: "broken";
  readonly names: readonly Name[];
}

export interface Let extends Node {
  readonly kind: "let";
  readonly name: Name;
  readonly value: Expr;
}

export interface Expect extends Node {
  readonly kind: "expect";
  readonly condition: Expr;
}

export interface Include extends Node {
  readonly kind: "include";
  readonly gate: boolean;
  readonly name: Name;
  readonly args: readonly Expr[];
}

/** A rule of a ruleset or of a command policy. The checker says which clauses fit, and in what order. */
export interface Rule extends Named {
  readonly kind: "rule";
  readonly gate: boolean;
  readonly clauses: readonly Clause[];
}

export type Clause = For | Let | When | Outcome;
export type Outcome = Require | Verdict | Risk;

export interface For extends Node {
  readonly kind: "for";
  readonly item: Name;
  readonly index?: Name;
  readonly list: Expr;
}

export interface When extends Node {
  readonly kind: "when";
  readonly condition: Expr;
}

export interface Require extends Node {
  readonly kind: "require";
  readonly condition: Expr | Alternatives;
  readonly otherwise?: Else;
}

/** `any { name: condition, … }` */
export interface Alternatives extends Node {
  readonly kind: "alternatives";
  readonly entries: readonly Entry[];
}

export interface Else extends Node {
  readonly kind: "else";
  readonly severity?: "deny" | "confirm" | "warn";
  readonly message?: Message;
}

/** A bare `allow`, `deny "why"`, `confirm "why"` or `warn "why"`. */
export interface Verdict extends Node {
  readonly kind: "verdict";
  readonly decision: "allow" | "deny" | "confirm" | "warn";
  readonly message?: Message;
}

export interface Risk extends Node {
  readonly kind: "risk";
  readonly score: Expr;
  readonly category: Name;
  readonly message: Message;
}

export interface Message extends Node {
  readonly kind: "message";
  /** Decoded text and interpolated expressions. */
  readonly parts: readonly (string | Expr)[];
}

export interface Commands extends Named {
  readonly kind: "commands";
  readonly parents: readonly Name[];
  readonly members: readonly CommandsMember[];
}

export type CommandsMember = Prefixes | Rule | Let | Disable | Setting | Program;

/** `deny "a b", "c" because "why"` */
export interface Prefixes extends Documented {
  readonly kind: "prefixes";
  readonly decision: "allow" | "confirm" | "deny";
  readonly prefixes: readonly StringLiteral[];
  readonly because?: Message;
}

export interface Disable extends Node {
  readonly kind: "disable";
  readonly names: readonly Name[];
}

/** `mode strict` or `default confirm` */
export interface Setting extends Node {
  readonly kind: "mode" | "default";
  readonly value: Name;
}

export interface Agent extends Named {
  readonly kind: "agent";
  readonly params: readonly Parameter[];
  readonly parents: readonly Name[];
  readonly members: readonly AgentMember[];
}

/** What stands in an agent, a `tool` block or an `after`. The checker says which belongs where. */
export type AgentMember = Let | Rule | Include | Verdict | Disable | Setting | Tool | Marks | After | Fails | Values;

export interface Tool extends Documented {
  readonly kind: "tool";
  readonly names: readonly Name[];
  readonly params: readonly Parameter[];
  readonly members: readonly AgentMember[];
}

/** `marks label[, label…] [when condition]` */
export interface Marks extends Node {
  readonly kind: "marks";
  readonly labels: readonly Name[];
  readonly when?: Expr;
}

export interface After extends Node {
  readonly kind: "after";
  readonly members: readonly AgentMember[];
}

/** `fails when condition` */
export interface Fails extends Node {
  readonly kind: "fails";
  readonly condition: Expr;
}

/** `trusts a, b` or `redact secrets, /pattern/` */
export interface Values extends Node {
  readonly kind: "trusts" | "redact";
  readonly values: readonly Expr[];
}

export interface Program extends Documented {
  readonly kind: "program";
  readonly names: readonly Name[];
  readonly clauses: readonly ProgramClause[];
}

/** `word expr[, expr…] [when expr]` */
export interface ProgramClause extends Node {
  readonly kind: "clause";
  readonly word: Name;
  readonly args: readonly Expr[];
  readonly when?: Expr;
}

export type Type =
  | ObjectType
  | (Node &
      (
        | { readonly kind: "named-type"; readonly name: Name }
        | { readonly kind: "literal-type"; readonly value: string | number | boolean | null }
        | { readonly kind: "list-type" | "map-type"; readonly item: Type }
        | { readonly kind: "union-type"; readonly options: readonly Type[] }
        | { readonly kind: "group-type"; readonly inner: Type }
        | { readonly kind: "annotated-type"; readonly inner: Type; readonly annotations: readonly Annotation[] }
      ));

export interface ObjectType extends Node {
  readonly kind: "object-type";
  readonly members: readonly (Field | Rest)[];
}

export interface Field extends Named {
  readonly kind: "field";
  readonly optional: boolean;
  readonly type: Type;
  readonly default?: Expr;
}

/** The `...` that opens a contract to other keys. */
export interface Rest extends Node {
  readonly kind: "rest";
}

export interface Annotation extends Node {
  readonly kind: "annotation";
  readonly name: Name;
  readonly args: readonly Expr[];
}

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type Operator = "+" | "-" | "*" | "/" | "%";

export type Expr = Node &
  (
    | { readonly kind: "literal"; readonly value: string | number | boolean | null }
    | { readonly kind: "reference"; readonly name: string }
    | { readonly kind: "group"; readonly inner: Expr }
    | { readonly kind: "list"; readonly items: readonly (Expr | Spread)[] }
    | { readonly kind: "object"; readonly entries: readonly (Entry | Spread)[] }
    | { readonly kind: "member"; readonly of: Expr; readonly name: Name }
    | { readonly kind: "index"; readonly of: Expr; readonly index: Expr }
    | { readonly kind: "call"; readonly name: Name; readonly args: readonly Argument[] }
    | { readonly kind: "method"; readonly of: Expr; readonly name: Name; readonly args: readonly Argument[] }
    | { readonly kind: "not" | "negate"; readonly operand: Expr }
    | { readonly kind: "and" | "or"; readonly operands: readonly Expr[] }
    | { readonly kind: "compare"; readonly operands: readonly Expr[]; readonly operators: readonly Comparison[] }
    | { readonly kind: "in"; readonly negated: boolean; readonly item: Expr; readonly collection: Expr }
    | { readonly kind: "is"; readonly operand: Expr; readonly type: Name }
    | { readonly kind: "matches"; readonly operand: Expr; readonly pattern: Expr }
    | Regex
    | { readonly kind: "fallback"; readonly path: Expr; readonly otherwise: Expr }
    | { readonly kind: "arithmetic"; readonly operator: Operator; readonly left: Expr; readonly right: Expr }
    | { readonly kind: "conditional"; readonly condition: Expr; readonly ifTrue: Expr; readonly ifFalse: Expr }
  );

export type ExprOf<Kind extends Expr["kind"]> = Expr & { readonly kind: Kind };
export type Argument = Expr | Lambda;

export interface StringLiteral extends Node {
  readonly kind: "literal";
  readonly value: string;
}

export interface Regex extends Node {
  readonly kind: "regex";
  readonly source: string;
  readonly flags: string;
}

export interface Spread extends Node {
  readonly kind: "spread";
  readonly value: Expr;
}

/** In the short form `{ mode }`, the key and the value have the same span. */
export interface Entry extends Node {
  readonly kind: "entry";
  readonly key: Name;
  readonly value: Expr;
}

export interface Lambda extends Node {
  readonly kind: "lambda";
  readonly params: readonly Name[];
  readonly body: Expr;
}
