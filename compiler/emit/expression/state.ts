import { type Js, js, lines } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import type { Graph } from "../../optimize/graph.ts";
import { isCostly, isPath, type Node, operands, readsOnlyState } from "../../optimize/node.ts";
import { isSteady } from "../../optimize/origin.ts";
import { Block, Frame } from "./block.ts";
import { isOutlined } from "./memo.ts";

/** V8 keeps an object with many more properties as a hash table, which is no quicker to read than the state. */
const MAX_SLOTS = 360;

/** These are not remembered like a costly node, but their work grows with the state all the same. */
const UNBOUNDED = new Set(["equals", "join"]);

const quick = new WeakMap<Node, boolean>();

/** Whether it is worth computing for a state before any rule is known to need it. */
function isQuick(node: Node): boolean {
  let answer = quick.get(node);
  if (answer === undefined) {
    const isSlow = isCostly(node) || isOutlined(node) || UNBOUNDED.has(node.kind);
    // What `unlessAbsent` knows of a value holds only behind its test.
    const isGuarded = node.kind === "sequence" && node.first.length === 0;
    answer = isPath(node) || (!isSlow && !isGuarded && operands(node).every(isQuick));
    quick.set(node, answer);
  }
  return answer;
}

interface Reading {
  readonly parts: readonly Js[];
  readonly mayFail: boolean;
}

/**
 * The flat record, `memo` in generated code, of what has been worked out from one state alone. Costly values are
 * put in it when first needed. Quick ones are read ahead by its constructor, which leaves the slot empty where one
 * fails, so that it is an error only for a rule that gets to it.
 */
export class StateRecord {
  /** The costly slots that hold whatever the state's `now` and `history` are. */
  readonly steady = new Set<string>();
  readonly #module: ModuleBuilder;
  readonly #slots = new Map<string, Js>();
  /** What the constructor puts in each slot that it fills. */
  readonly #initial = new Map<Js, Js>();
  readonly #ahead: Block;

  constructor(module: ModuleBuilder, graph: Graph, inputs: readonly Js[]) {
    this.#module = module;
    const frame = new Frame(module, graph, inputs, this);
    frame.purpose = "state";
    this.#ahead = new Block(frame, () => js``);
  }

  get isEmpty(): boolean {
    return this.#slots.size === 0;
  }

  /** Where a part of a costly node's value is kept. */
  slot(node: Node, key: string, hint: string): Js {
    const property = this.#property(key, hint);
    if (isSteady(node)) this.steady.add(String(property));
    return js`memo.${property}`;
  }

  /** A form of the node, from the record, if it is one that is read ahead. No part of it may be `undefined`. */
  read<Parts extends readonly Js[]>(
    block: Block,
    node: Node,
    form: string,
    compute: (block: Block) => Parts,
  ): Parts | undefined {
    const { purpose, graph } = block.frame;
    // Inside what is read ahead, only a path may be taken out from under its conditions.
    const mayMove = purpose === "state" ? isPath(node) : purpose === "check" && this.#slots.size < MAX_SLOTS;
    if (!graph.optimize || !mayMove || !readsOnlyState(node) || !isQuick(node)) return undefined;

    const { parts, mayFail } = this.#ahead.once(node, `ahead${form}`, () => this.#attempt(node, compute));
    const kept = parts.map((part, position) => {
      if (purpose === "state") return part;
      const property = this.#property(`${form}${node.id} ${position}`, hintFor(node));
      this.#initial.set(property, part);
      return block.constant(hintFor(node), js`memo.${property}`);
    });
    const isMissing = js`${kept[0] as Js} === undefined`;
    if (mayFail) block.failIf(isMissing, () => js`""`);
    else if (purpose === "state") block.leaveIf(isMissing);
    return kept as readonly Js[] as Parts;
  }

  /** The name of the function that makes the record for a state. Nothing may be added after this. */
  define(hint: string): Js {
    const module = this.#module;
    const slots = [...this.#slots.values(), js`verdict`];
    const assignments = slots.map((slot) => js`this.${slot} = ${this.#initial.get(slot) ?? js`undefined`};`);
    const record = module.add(`${hint}_Memo`, (name) =>
      lines([
        js`function ${name}(state) {`,
        ...(this.#ahead.isEmpty ? [] : [this.#ahead.code()]),
        ...assignments,
        js`}`,
      ]),
    );
    return module.add(`${hint}_memo`, (name) => js`const ${name} = (state) => new ${record}(state);`);
  }

  #property(key: string, hint: string): Js {
    const property = this.#slots.get(key) ?? this.#module.fresh(hint);
    this.#slots.set(key, property);
    return property;
  }

  #attempt(node: Node, compute: (block: Block) => readonly Js[]): Reading {
    const ahead = this.#ahead;
    const end = this.#module.fresh("read");
    const attempt = ahead.child(() => js`break ${end};`);
    const failuresBefore = ahead.frame.failures;
    const parts = compute(attempt).map((part) => {
      const result = ahead.variable(hintFor(node));
      attempt.add(js`${result} = ${part};`);
      return result;
    });
    ahead.nest(js`${end}:`, attempt);
    return { parts, mayFail: ahead.frame.failures > failuresBefore };
  }
}

function hintFor(node: Node): string {
  if (node.kind === "expect") return hintFor(node.of);
  return node.kind === "field" ? node.name : node.kind;
}
