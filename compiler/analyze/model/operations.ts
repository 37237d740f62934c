import * as runtime from "../../../runtime/index.ts";
import type { Json } from "../../../runtime/json.ts";
import { BUILTINS, type BuiltinName, prepare } from "../../builtins/index.ts";
import type { Comparison, Operator } from "../../ir/expression.ts";
import type { Node, Nullable } from "../../optimize/node.ts";
import { KINDS } from "../../shapes.ts";
import { concatenate, firstItem, hasAnyKey, hasKey, itemAt, someItem } from "../../symbolic/collections.ts";
import { areSame, clash } from "../../symbolic/equality.ts";
import { callOpaque, type OpaqueTraits } from "../../symbolic/opaque.ts";
import {
  atMost,
  below,
  divide,
  isInteger,
  minus,
  negate,
  plus,
  remainder,
  times,
  ZERO,
} from "../../symbolic/smt/numbers.ts";
import { join } from "../../symbolic/smt/spelling.ts";
import {
  and,
  anyOf,
  equal,
  FALSE,
  ite,
  nameFor,
  not,
  or,
  symbol,
  type Term,
  TRUE,
  text,
} from "../../symbolic/smt/term.ts";
import { matches } from "../../symbolic/strings.ts";
import {
  choose,
  type Items,
  literal,
  MISSING,
  ofFields,
  ofItems,
  ofList,
  ofNumber,
  ofText,
  type Result,
  safe,
  select,
  test,
  unknown,
  type Value,
} from "../../symbolic/value.ts";
import type { Contracts } from "./contracts.ts";

type StrictNode = Exclude<Node, { kind: "and" | "or" | "iterate" | "conditional" | "input" | "variable" }>;

const ARITHMETIC: Readonly<Record<Operator, (a: Term, b: Term) => Term>> = {
  "+": plus,
  "-": minus,
  "*": times,
  "/": divide,
  "%": remainder,
};

const COMPARISONS: Readonly<Record<Comparison, (a: Value, b: Value) => Term>> = {
  "==": (a, b) => areSame(a, b),
  "!=": (a, b) => not(areSame(a, b)),
  "<": (a, b) => below(a.number(), b.number()),
  "<=": (a, b) => atMost(a.number(), b.number()),
  ">": (a, b) => below(b.number(), a.number()),
  ">=": (a, b) => atMost(b.number(), a.number()),
};

const isEmpty = (value: Value): Term =>
  or(
    and(value.is("string"), equal(value.text(), text(""))),
    and(value.is("list"), not(someItem(value.items(), () => TRUE))),
    and(value.is("object"), not(hasAnyKey(value))),
  );

function element(collection: Value, index: Value): Result {
  const isList = collection.is("list");
  return {
    value: choose(isList, itemAt(collection.items(), index.number()), collection.field(index.text())),
    error: not(ite(isList, and(index.is("number"), isInteger(index.number())), index.is("string"))),
  };
}

function isListed(wanted: Value, items: Items, nullable: Nullable): Result {
  const stop = firstItem(items, (item) => or(clash(wanted, item, nullable), areSame(wanted, item)));
  return test(
    stop.found,
    stop.where((slot) => clash(wanted, items.at(slot), nullable)),
  );
}

function callBuiltin(name: BuiltinName, args: readonly Value[]): Result {
  const { code, fallible, model, params } = BUILTINS[name];
  // biome-ignore lint/performance/noDynamicNamespaceImportAccess: the table of built-ins names the function.
  const implementation = runtime[code] as (...args: Json[]) => unknown;
  const compute = (...constants: Json[]): unknown =>
    implementation(...constants.map((constant, at) => prepare(params[at], constant)));
  const opaque = (traits?: OpaqueTraits, given = args): Result => {
    const terms = given.map((arg) =>
      arg.is("number") === TRUE ? arg.number() : arg.is("string") === TRUE ? arg.text() : arg.whole(),
    );
    const value = callOpaque({ name, compute, ...traits }, terms);
    return { value, error: fallible ? value.is("missing") : FALSE };
  };
  return model ? model(args as [Value], opaque) : opaque();
}

/** An operation that evaluates all of its operands. */
export function operate(node: StrictNode, values: readonly Value[], contracts: Contracts): Result {
  const [a, b] = values as [Value, Value];
  switch (node.kind) {
    case "literal":
      return safe(literal(node.value));
    case "nothing":
      return safe(MISSING);
    case "expect": {
      const isAny = node.kinds.length === KINDS.length;
      return { value: a, error: isAny ? a.is("missing") : not(anyOf(node.kinds.map(a.is))) };
    }
    case "conforms":
      return test(contracts.accepts(a, node.to, node.open));
    case "typed":
      return safe(contracts.filled(a, node.to, node.open));
    case "assert":
      return test(TRUE, not(a.truth()));
    case "sequence":
    case "lookup":
      return safe(values.at(-1) as Value);
    case "list": {
      if (!node.spreads.includes(true)) return safe(ofList(values));
      const parts = values.map((value, at) => (node.spreads[at] ? value : ofList([value])).items());
      return safe(ofItems(parts.reduce(concatenate)));
    }
    case "object": {
      const entry = (key: Term, value: Value, name: string | null | undefined): [Term, Value] =>
        typeof name === "string" ? [equal(key, text(name)), value] : [hasKey(value, key), value.field(key)];
      const object = ofFields((key) =>
        select(values.map((it, at) => entry(key, it, node.keys[at])).reverse(), MISSING),
      );
      const names = node.keys.filter((name) => name !== null);
      return safe(names.length === values.length ? { ...object, keys: [...new Set(names)].sort() } : object);
    }
    case "field":
      return safe(a.field(text(node.name)));
    case "index":
      return element(a, b);
    case "absent":
      return test(or(a.is("missing"), a.is("null")));
    case "empty":
      return test(isEmpty(a));
    case "not":
      return test(not(a.truth()));
    case "negate":
      return safe(ofNumber(negate(a.number())));
    case "is":
      return test(node.type === "int" ? and(a.is("number"), isInteger(a.number())) : a.is(node.type));
    case "compare":
      return test(COMPARISONS[node.operator](a, b));
    case "equals":
      return test(areSame(a, b), clash(a, b, node.nullable));
    case "inList":
      return isListed(a, b.items(), node.nullable);
    case "hasKey":
      return test(hasKey(b, a.text()));
    case "matches":
      return test(matches(a.text(), node.pattern));
    case "arithmetic": {
      const divides = node.operator === "/" || node.operator === "%";
      const value = ofNumber(ARITHMETIC[node.operator](a.number(), b.number()));
      return { value, error: divides ? equal(b.number(), ZERO) : FALSE };
    }
    case "join":
      return safe(ofText(join(a.text(), b.text())));
    case "builtin":
      return callBuiltin(node.name, values);
    case "extern": {
      const args = values.map((value) => value.whole());
      const name = nameFor("extern", node.name, `${args.length}`);
      return { value: unknown(symbol("Json", name, args)), error: symbol("Bool", `${name}_fails`, args) };
    }
    case "oneOf":
    case "position":
    case "attempt":
    case "method":
    case "view":
    case "run":
      throw new Error(`A ruleset that is not optimised cannot hold the operation ${node.kind}`);
  }
}
