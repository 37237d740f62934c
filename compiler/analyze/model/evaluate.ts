import type { Shape } from "../../../runtime/shape.ts";
import type { Comparison, Operator } from "../../ir/expression.ts";
import type { Graph } from "../../optimize/graph.ts";
import { type Loop, type Node, type NodeOf, type Nullable, operands } from "../../optimize/node.ts";
import { KINDS } from "../../optimize/shapes.ts";
import { atMost, below, divide, isInteger, minus, negate, plus, remainder, times, ZERO } from "../smt/numbers.ts";
import { join } from "../smt/spelling.ts";
import { and, anyOf, equal, FALSE, ite, nameFor, not, or, symbol, type Term, TRUE, text } from "../smt/term.ts";
import { callBuiltin } from "./builtins.ts";
import {
  concatenate,
  filter,
  firstItem,
  hasAnyKey,
  hasKey,
  itemAt,
  lengthOf,
  positionOf,
  someItem,
} from "./collections.ts";
import { Contracts } from "./contracts.ts";
import { areSame, clash } from "./equality.ts";
import { matches } from "./strings.ts";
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
  ofTruth,
  type Presence,
  type Result,
  select,
  unknown,
  type Value,
} from "./value.ts";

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

const test = (holds: Term, error: Term = FALSE): Result => ({ value: ofTruth(holds), error });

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

interface Pass {
  readonly outer: Evaluator;
  readonly loop: Loop;
  readonly items: Items;
  readonly slot: Term;
}

/** Gives each node the value and the error that its generated code would. An instance is one pass of one loop. */
export class Evaluator {
  readonly #graph: Graph;
  readonly #contracts: Contracts;
  readonly #inputs: readonly Value[];
  readonly #results = new Map<Node, Result>();
  readonly #pass: Pass | undefined;

  constructor(graph: Graph, inputs: readonly Value[], pass?: Pass) {
    this.#graph = graph;
    this.#contracts = new Contracts(graph.declarations);
    this.#inputs = inputs;
    this.#pass = pass;
  }

  result(node: Node): Result {
    const pass = this.#pass;
    if (pass && !node.free.has(pass.loop.item) && !node.free.has(pass.loop.index)) return pass.outer.result(node);
    let result = this.#results.get(node);
    if (!result) {
      const { value, error } = this.#compute(node);
      result = { value: this.#narrow(value, node.shape, node.optional), error };
      this.#results.set(node, result);
    }
    return result;
  }

  /** The loop's items, and the evaluator of its body for the item in a slot. */
  enter(loop: Loop): { readonly items: Items; readonly inside: (slot: Term) => Evaluator } {
    const items = this.result(loop.list).value.items();
    return { items, inside: (slot) => new Evaluator(this.#graph, this.#inputs, { outer: this, loop, items, slot }) };
  }

  /** Uses what is certain of the value's kind, which keeps the terms small. */
  #narrow(value: Value, shape: Shape, optional: boolean): Value {
    const { shapes } = this.#graph;
    const kinds = KINDS.filter((kind) => shapes.mayBe(shape, kind));
    const possible: readonly Presence[] = optional ? [...kinds, "missing"] : kinds;
    const is = (kind: Presence): Term => {
      if (!possible.includes(kind)) return FALSE;
      return possible.length === 1 ? TRUE : value.is(kind);
    };
    const items = (): Items => {
      const all = value.items();
      return { ...all, at: (slot) => this.#narrow(all.at(slot), shapes.element(shape), false) };
    };
    return { ...value, is, items };
  }

  #compute(node: Node): Result {
    if ("operands" in node) return this.#logic(node);
    if (node.kind === "iterate") return this.#iterate(node);
    const parts = operands(node).map((operand) => this.result(operand));
    if (node.kind === "conditional") {
      const [{ value, error }, ifTrue, ifFalse] = parts as [Result, Result, Result];
      return {
        value: choose(value.truth(), ifTrue.value, ifFalse.value),
        error: or(error, ite(value.truth(), ifTrue.error, ifFalse.error)),
      };
    }
    const { value, error } = this.#operate(
      node,
      parts.map((part) => part.value),
    );
    return { value, error: anyOf([...parts.map((part) => part.error), error]) };
  }

  #logic(node: NodeOf<"and" | "or">): Result {
    const goesOn = (truth: Term): Term => (node.kind === "and" ? truth : not(truth));
    let [isReached, error] = [TRUE, FALSE];
    for (const operand of node.operands) {
      const result = this.result(operand);
      error = or(error, and(isReached, result.error));
      isReached = and(isReached, goesOn(result.value.truth()));
    }
    return test(goesOn(isReached), error);
  }

  #iterate(node: NodeOf<"iterate">): Result {
    const { items, inside } = this.enter(node);
    const body = (slot: Term): Result => inside(slot).result(node.body);
    const passes = (_: Value, slot: Term): Term => body(slot).value.truth();
    const stop = firstItem(items, (_, slot) => {
      const { value, error } = body(slot);
      if (node.name === "all") return or(error, not(value.truth()));
      return node.name === "any" || node.name === "find" ? or(error, value.truth()) : error;
    });
    const values = {
      all: () => ofTruth(not(stop.found)),
      any: () => ofTruth(stop.found),
      find: () => choose(stop.found, items.at(stop.position()), MISSING),
      count: () => ofNumber(lengthOf(filter(items, passes))),
      filter: () => ofItems(filter(items, passes)),
      map: () => ofItems({ ...items, at: (slot) => body(slot).value }),
    };
    return {
      value: values[node.name](),
      error: or(
        this.result(node.list).error,
        stop.where((slot) => body(slot).error),
      ),
    };
  }

  /** An operation that evaluates all of its operands. */
  #operate(node: Exclude<Node, { kind: "and" | "or" | "iterate" | "conditional" }>, values: readonly Value[]): Result {
    const [a, b] = values as [Value, Value];
    const safe = (value: Value): Result => ({ value, error: FALSE });
    switch (node.kind) {
      case "literal":
        return safe(literal(node.value));
      case "nothing":
        return safe(MISSING);
      case "input":
        return safe(this.#inputs[node.position] as Value);
      case "variable": {
        const { items, slot } = this.#pass as Pass;
        return safe(node.role === "item" ? items.at(slot) : ofNumber(positionOf(items, slot)));
      }
      case "expect": {
        const isAny = node.kinds.length === KINDS.length;
        return { value: a, error: isAny ? a.is("missing") : not(anyOf(node.kinds.map(a.is))) };
      }
      case "conforms":
        return test(this.#contracts.accepts(a, node.to, node.open));
      case "typed":
        return safe(this.#contracts.filled(a, node.to, node.open));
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
        return safe(
          ofFields((key) => select(values.map((it, at) => entry(key, it, node.keys[at])).reverse(), MISSING)),
        );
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
      case "run":
        throw new Error(`A ruleset that is not optimised cannot hold the operation ${node.kind}`);
    }
  }
}
