import type { Span } from "../../grammar/diagnostic.ts";
import type { Kind, Scalar } from "../../runtime/json.ts";
import type { ObjectShape, Pattern, Shape } from "../../runtime/shape.ts";
import type { BuiltinName, BuiltinParameter, IterationName, MappingName } from "../builtins/index.ts";

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type Operator = "+" | "-" | "*" | "/" | "%";

/**
 * Variables are scoped lexically, by name. A reference to a declaration is always a `ref` holding its id, so
 * that a plain walk of the JSON finds everything that a declaration depends on.
 */
export type Expr = { readonly span: Span } & (
  | { readonly kind: "literal"; readonly value: Scalar }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "constant"; readonly ref: string }
  | { readonly kind: "list"; readonly items: readonly ListItem[] }
  | { readonly kind: "object"; readonly entries: readonly ObjectEntry[] }
  /** `a.b`, and `a["b"]` with a literal key. */
  | { readonly kind: "field"; readonly of: Expr; readonly name: string }
  | { readonly kind: "index"; readonly of: Expr; readonly index: Expr }
  /** `has`: the path leads to a value that is not null. `present`: nor `""`, `[]` or `{}`. */
  | { readonly kind: "has" | "present"; readonly path: Expr }
  | { readonly kind: "fallback"; readonly path: Expr; readonly otherwise: Expr }
  | { readonly kind: "not" | "negate"; readonly operand: Expr }
  /** `a and b and c` is one node. */
  | { readonly kind: "and" | "or"; readonly operands: readonly Expr[] }
  | { readonly kind: "conditional"; readonly condition: Expr; readonly ifTrue: Expr; readonly ifFalse: Expr }
  /** `a < b <= c` has three operands and two operators. */
  | { readonly kind: "compare"; readonly operands: readonly Operand[]; readonly operators: readonly Comparison[] }
  /** `a not in b` is a `not` around this. */
  | { readonly kind: "in"; readonly item: Operand; readonly collection: Operand }
  | { readonly kind: "is"; readonly operand: Expr; readonly type: Kind | "int" }
  | { readonly kind: "matches"; readonly operand: Expr; readonly pattern: Pattern }
  | { readonly kind: "arithmetic"; readonly operator: Operator; readonly left: Expr; readonly right: Expr }
  /** A method's receiver is its first argument. */
  | { readonly kind: "builtin"; readonly name: BuiltinName; readonly args: readonly Expr[] }
  | Iteration
  /** A question to `cmd`, such as `cmd.flag("-f")`, which the runtime's own object answers. */
  | {
      readonly kind: "method";
      readonly of: Expr;
      readonly name: string;
      readonly args: readonly Expr[];
      readonly returns: Shape;
    }
  /**
   * Calls a `fn` or an `extern fn`; in a test, also a ruleset, a contract or a command policy. With `line`, a command
   * policy's first argument must be a string.
   */
  | { readonly kind: "call"; readonly ref: string; readonly args: readonly Expr[]; readonly line?: true }
);

interface Iteration {
  readonly kind: "iterate";
  readonly name: IterationName | MappingName;
  readonly list: Expr;
  readonly item: string;
  readonly index?: string;
  readonly body: Expr;
}

export interface Operand {
  readonly value: Expr;
  /**
   * A null here, at any depth, is written as a literal or allowed by a contract. It is then simply unequal to
   * other kinds of value, where an unexpected null is an error.
   */
  readonly nullable?: true;
}

export interface ListItem {
  readonly value: Expr;
  readonly spread?: true;
}

/** An entry with no key is a spread. */
export interface ObjectEntry {
  readonly key?: string;
  readonly value: Expr;
}

/** An object that the language supplies, with methods of its own. */
export interface HostObject extends ObjectShape {
  readonly methods: Readonly<Record<string, HostMethod>>;
}

export interface HostMethod {
  readonly doc: string;
  /** Without the receiver. */
  readonly params: readonly BuiltinParameter[];
  readonly result: Shape;
  lower(receiver: Expr, args: Expr[], span: Span): Expr;
}
