import type { Shape } from "../../../runtime/shape.ts";
import { policyHash } from "../../ir/hash.ts";
import { definition, hasDefaults, reachable } from "../../ir/shapes.ts";
import type { Graph } from "../../optimize/graph.ts";
import { type Loop, type Node, type NodeOf, operands } from "../../optimize/node.ts";
import { mayHaveExtraKeys } from "../../optimize/origin.ts";
import { KINDS, type Option } from "../../shapes.ts";
import { filter, firstItem, lengthOf, positionOf } from "../../symbolic/collections.ts";
import { and, anyOf, FALSE, ite, not, or, type Term, TRUE } from "../../symbolic/smt/term.ts";
import {
  choose,
  type Items,
  MISSING,
  ofItems,
  ofNumber,
  ofTruth,
  type Presence,
  type Result,
  safe,
  test,
  type Value,
} from "../../symbolic/value.ts";
import { Contracts } from "./contracts.ts";
import { operate } from "./operations.ts";
import type { SessionModel } from "./session.ts";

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
  readonly #session: SessionModel | undefined;
  readonly #pass: Pass | undefined;

  constructor(graph: Graph, inputs: readonly Value[], session?: SessionModel, pass?: Pass) {
    this.#graph = graph;
    this.#contracts = new Contracts(graph.declarations);
    this.#inputs = inputs;
    this.#session = session;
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
    return {
      items,
      inside: (slot) => new Evaluator(this.#graph, this.#inputs, this.#session, { outer: this, loop, items, slot }),
    };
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
    if (node.kind === "input") return safe(this.#inputs[node.position] as Value);
    if (node.kind === "variable") {
      const { items, slot } = this.#pass as Pass;
      return safe(node.role === "item" ? items.at(slot) : ofNumber(positionOf(items, slot)));
    }
    if ("operands" in node) return this.#logic(node);
    if (node.kind === "iterate") return this.#iterate(node);
    const parts = operands(node).map((operand) => this.result(operand));
    if ((node.kind === "conforms" || node.kind === "typed") && this.#isOfType(node)) {
      const [subject] = parts as [Result];
      return node.kind === "typed" ? subject : test(TRUE, subject.error);
    }
    if (node.kind === "conditional") {
      const [{ value, error }, ifTrue, ifFalse] = parts as [Result, Result, Result];
      return {
        value: choose(value.truth(), ifTrue.value, ifFalse.value),
        error: or(error, ite(value.truth(), ifTrue.error, ifFalse.error)),
      };
    }
    // An included command policy is an unknown function, and another one whenever its meaning changes.
    const operation =
      node.kind === "run"
        ? { ...node, kind: "extern" as const, name: policyHash(this.#graph.declarations, node.ref) }
        : node;
    const values = parts.map((part) => part.value);
    const { value, error } =
      operation.kind === "method" && this.#session
        ? safe(this.#session.ask(operation, values as [Value, Value]))
        : operate(operation, values, this.#contracts);
    return { value, error: anyOf([...parts.map((part) => part.error), error]) };
  }

  /** A value that has passed a contract, and has its defaults, passes it again as it is. */
  #isOfType({ of, to, open }: NodeOf<"conforms" | "typed">): boolean {
    const { shapes, declarations } = this.#graph;
    const wanted = shapes.options(to);
    const isPlain = wanted.length === 1 || wanted.every(({ kind }) => kind !== "object" && kind !== "list");
    const isImported = reachable(declarations, to).some(
      (shape) => shape.kind === "named" && definition(declarations, shape.ref).schema !== undefined,
    );
    if (of.optional || !isPlain || isImported || (!open && mayHaveExtraKeys(of))) return false;
    return this.#isWithin(of.shape, to, hasDefaults(declarations, to) ? 0 : 1);
  }

  /** Whether each option of a shape is one of the other's, or to a depth a list of such items. */
  #isWithin(shape: Shape, other: Shape, depth: number): boolean {
    const { shapes } = this.#graph;
    const covers = (wanted: Option, option: Option): boolean => {
      if (JSON.stringify(wanted) === JSON.stringify(option)) return true;
      if (depth === 0 || wanted.kind !== "list" || option.kind !== "list") return false;
      return !wanted.minLength && wanted.maxLength === undefined && this.#isWithin(option.item, wanted.item, depth - 1);
    };
    return shapes.options(shape).every((option) => shapes.options(other).some((wanted) => covers(wanted, option)));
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
}
