import type { Source, ViewDefinition } from "../../runtime/agent/view.ts";
import type { Json, Kind, Scalar } from "../../runtime/json.ts";
import type { Pattern, Shape } from "../../runtime/shape.ts";
import { BUILTINS, type BuiltinName, type IterationName } from "../builtins/index.ts";
import type { Comparison, Expr, Operator } from "../ir/expression.ts";
import { KINDS } from "../shapes.ts";

/** `host` is a function that the host supplies. */
export type Input = "proposal" | "state" | "session" | "host";

/**
 * What the emitter turns into code. Unlike the IR it has no names and no implicit checks: `let`, `const` and `fn`
 * are inlined, and each operation takes operands that an `expect` or their shape has shown to be of the right kind.
 */
export type Operation =
  | { readonly kind: "literal"; readonly value: Json }
  | { readonly kind: "nothing" }
  /** `block` tells apart the arguments that different blocks of an agent read from the log. */
  | {
      readonly kind: "input";
      readonly name: string;
      readonly position: number;
      readonly required: boolean;
      readonly block?: number;
    }
  /** Describes a list that a session keeps up. Its steps run for each item as it arrives, so they are no operands. */
  | {
      readonly kind: "view";
      readonly over: Source;
      readonly tools: readonly string[];
      readonly steps: readonly RowStep[];
      /** The steps from this position on run for each part of the list that the earlier ones give. */
      readonly flattenedAt?: number | undefined;
      readonly purpose: ViewDefinition["purpose"];
    }
  /** Of a loop over `list`, which stands inside `nesting` others. */
  | {
      readonly kind: "variable";
      readonly name: string;
      readonly role: "item" | "index";
      readonly list: Node;
      readonly nesting: number;
    }
  /** Fails unless the value is there and of one of these kinds. */
  | { readonly kind: "expect"; readonly of: Node; readonly kinds: readonly Kind[] }
  | { readonly kind: "conforms"; readonly of: Node; readonly to: Shape; readonly open: boolean }
  /** A value that is known to conform, with its defaults filled in. */
  | { readonly kind: "typed"; readonly of: Node; readonly to: Shape; readonly open: boolean }
  /** Fails, saying that `subject` is not of its declared type, unless the condition holds. */
  | { readonly kind: "assert"; readonly condition: Node; readonly subject: Node }
  /** Evaluates `first` only for its errors. */
  | { readonly kind: "sequence"; readonly first: readonly Node[]; readonly result: Node }
  | { readonly kind: "list"; readonly items: readonly Node[]; readonly spreads: readonly boolean[] }
  /** A null key marks a spread. */
  | { readonly kind: "object"; readonly keys: readonly (string | null)[]; readonly values: readonly Node[] }
  | { readonly kind: "field"; readonly of: Node; readonly name: string }
  | { readonly kind: "index"; readonly of: Node; readonly index: Node }
  | { readonly kind: "absent" | "empty" | "not" | "negate" | "lookup"; readonly of: Node }
  /** Gives nothing where `of` would fail. */
  | { readonly kind: "attempt"; readonly of: Node }
  | { readonly kind: "is"; readonly of: Node; readonly type: Kind | "int" }
  | { readonly kind: "and" | "or"; readonly operands: readonly Node[] }
  | { readonly kind: "conditional"; readonly condition: Node; readonly ifTrue: Node; readonly ifFalse: Node }
  /** Two numbers, or for `==` and `!=` two strings or two bools. */
  | { readonly kind: "compare"; readonly operator: Comparison; readonly left: Node; readonly right: Node }
  | { readonly kind: "equals"; readonly left: Node; readonly right: Node; readonly nullable: Nullable }
  | { readonly kind: "oneOf"; readonly of: Node; readonly values: readonly Scalar[] }
  /** `position` gives -1 where `inList` is false. */
  | { readonly kind: "inList" | "position"; readonly item: Node; readonly lookup: Node; readonly nullable: Nullable }
  | { readonly kind: "hasKey"; readonly key: Node; readonly of: Node }
  | { readonly kind: "matches"; readonly of: Node; readonly pattern: Pattern }
  | { readonly kind: "arithmetic"; readonly operator: Operator; readonly left: Node; readonly right: Node }
  | { readonly kind: "join"; readonly left: Node; readonly right: Node }
  | { readonly kind: "builtin"; readonly name: BuiltinName; readonly args: readonly Node[] }
  | ({ readonly kind: "iterate"; readonly name: IterationName; readonly body: Node } & Loop)
  | { readonly kind: "method"; readonly of: Node; readonly name: string; readonly args: readonly Node[] }
  | { readonly kind: "extern"; readonly name: string; readonly args: readonly Node[] }
  /** A call of a command policy; in a test, also of a ruleset, a contract or an agent. */
  | { readonly kind: "run"; readonly ref: string; readonly args: readonly Node[] };

/** `item` names the value so far, `test` may drop it, `key` files it, and `value` replaces it. */
export type RowStep = readonly [kind: "item" | "test" | "key" | "value", node: Node];

export type Nullable = readonly [left: boolean, right: boolean];

export interface Loop {
  readonly list: Node;
  readonly item: Node;
  readonly index: Node;
}

/** What lies inside it runs for each item of the loop for which the condition holds. */
export interface Level {
  readonly loop?: Loop;
  readonly when?: Node;
}

/** What holds of a value whenever computing it does not fail. */
export interface Facts {
  /** With `any`, nothing has been checked: it may be missing, NaN or not JSON at all. */
  readonly shape: Shape;
  readonly optional: boolean;
  /** It may be, or hold, a fraction that no double can stand for. */
  readonly fractional: boolean;
}

/** Equal operations on equal operands are one node, which is how common subexpressions are found. */
export type Node = Operation &
  Facts & {
    readonly id: number;
    readonly reads: ReadonlySet<Input>;
    /** The loop variables that it depends on. */
    readonly free: ReadonlySet<Node>;
    readonly depth: number;
    /** How many places use it, counting through the cheap nodes that they share. It stops at 2. */
    uses: number;
    /** The first expression that gave it, for messages. */
    source?: Expr;
    /** The node whose name it goes by in messages. */
    alias?: Node;
  };

export type NodeOf<K extends Operation["kind"]> = Node & { readonly kind: K };

export function operands(operation: Operation): readonly Node[] {
  switch (operation.kind) {
    case "literal":
    case "nothing":
    case "input":
    case "variable":
    case "view":
      return [];
    case "expect":
    case "conforms":
    case "typed":
    case "field":
    case "absent":
    case "empty":
    case "not":
    case "negate":
    case "lookup":
    case "attempt":
    case "is":
    case "oneOf":
    case "matches":
      return [operation.of];
    case "assert":
      return [operation.condition];
    case "sequence":
      return [...operation.first, operation.result];
    case "list":
      return operation.items;
    case "object":
      return operation.values;
    case "index":
      return [operation.of, operation.index];
    case "and":
    case "or":
      return operation.operands;
    case "conditional":
      return [operation.condition, operation.ifTrue, operation.ifFalse];
    case "compare":
    case "equals":
    case "arithmetic":
    case "join":
      return [operation.left, operation.right];
    case "inList":
    case "position":
      return [operation.item, operation.lookup];
    case "hasKey":
      return [operation.key, operation.of];
    case "iterate":
      return [operation.list, operation.body];
    case "method":
      return [operation.of, ...operation.args];
    case "builtin":
    case "extern":
    case "run":
      return operation.args;
  }
}

export const readsOnly = (node: Node, input: Input): boolean => [...node.reads].every((read) => read === input);

/** Whether the value is settled by the state alone, and so lasts as long as its anchor. */
export const readsOnlyState = ({ reads, free }: Node): boolean =>
  free.size === 0 && reads.size === 1 && reads.has("state");

/** Whether it only reads fields of a parameter, and checks them. */
export function isPath(node: Node): boolean {
  const isStep = node.kind === "field" || node.kind === "expect" || node.kind === "typed" || node.kind === "conforms";
  return isStep ? isPath(node.of) : node.kind === "input";
}

/** A `filter` or a `map` whose list need not be built, since one place goes through it and no anchor could keep it. */
export const isStream = (node: Node): node is NodeOf<"iterate"> =>
  node.kind === "iterate" &&
  (node.name === "filter" || node.name === "map") &&
  node.uses === 1 &&
  !readsOnlyState(node);

const COSTLY = new Set(["iterate", "lookup", "conforms", "typed", "matches", "extern", "run", "list", "object"]);

export const isMeasure = (node: Node): boolean => node.kind === "builtin" && BUILTINS[node.name].measures === true;

/** Whether the work grows with the input, so that it is worth a test to avoid doing it twice. */
export function isCostly(node: Node): boolean {
  if (node.kind !== "builtin") return COSTLY.has(node.kind);
  const isAtHand = isMeasure(node) ? "list" : "number";
  return node.args.some((arg) => arg.shape.kind !== isAtHand);
}

/**
 * Lowering mostly replaces these: the check that a field is there by a narrower one, and a `map` by one that gives
 * numbers to a `sum`. So they count as uses of their operands only once they are used.
 */
export const isProvisional = (node: Node): boolean =>
  node.kind === "expect" ? node.kinds === KINDS && isPath(node) : node.kind === "iterate" && node.name === "map";

export function countUse(node: Node): void {
  if (node.uses === 2) return;
  node.uses++;
  // A costly node is remembered, so its operands are not computed again. A cheap one's are.
  if (node.uses === 2 ? !isCostly(node) : isProvisional(node)) for (const operand of operands(node)) countUse(operand);
}
