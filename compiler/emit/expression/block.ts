import { type Js, join, js, lines } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import type { Graph } from "../../optimize/graph.ts";
import { TooComplex } from "../../optimize/graph.ts";
import { label } from "../../optimize/label.ts";
import { isPath, type Node } from "../../optimize/node.ts";
import type { StateRecord } from "./state.ts";

const MAX_STATEMENTS = 100_000;

/** The statement that gives up, given the code for a text that says why, and for one that only the host may see. */
export type Failure = (cause: () => Js, detail?: Js) => Js;

/** One generated function. */
export class Frame {
  readonly module: ModuleBuilder;
  readonly graph: Graph;
  /** The code for each of the declaration's parameters. */
  readonly inputs: readonly Js[];
  /** What lasts as long as the anchored state, if there is such a state. */
  readonly record: StateRecord | undefined;
  /** `check` gives only a yes or a no, `explain` reports every failure, and `state` fills in the record. */
  purpose: "check" | "explain" | "state" | "value" = "value";
  /** Some rule of it does, so the host could tell in which order they run. */
  callsHost = false;
  /** Values that are left without their defaults, which are supplied where a field is read. */
  unfilled: ReadonlySet<Node> | undefined;
  statements = 0;
  /** How many places can fail so far. */
  failures = 0;
  usesHost = false;
  /** Gives the name of a command policy's object, outside tests. */
  commandPolicy: ((ref: string) => Js) | undefined;

  constructor(module: ModuleBuilder, graph: Graph, inputs: readonly Js[], record?: StateRecord) {
    this.module = module;
    this.graph = graph;
    this.inputs = inputs;
    this.record = record;
  }

  /** Prefers short code to the quickest. Engines seldom optimise code whose branches are rarely taken. */
  get isCompact(): boolean {
    return this.purpose === "explain" || !this.graph.optimize;
  }

  get externs(): Js {
    this.usesHost = true;
    return js`externs`;
  }
}

/** A run of statements. What it has computed can be reused by all that follows in it, and nowhere else. */
export class Block {
  readonly frame: Frame;
  readonly #parent: Block | undefined;
  readonly #failure: Failure;
  readonly #statements: Js[] = [];
  readonly #known = new Map<string, unknown>();
  #slots: Map<string, Js> | undefined;
  /** The code for each loop variable, if this is a loop's body. */
  #variables: Map<Node, Js> | undefined;

  constructor(frame: Frame, failure: Failure, parent?: Block) {
    this.frame = frame;
    this.#failure = failure;
    this.#parent = parent;
  }

  get module(): ModuleBuilder {
    return this.frame.module;
  }

  get isEmpty(): boolean {
    return this.#statements.length === 0;
  }

  child(failure: Failure = this.#failure): Block {
    return new Block(this.frame, failure, this);
  }

  add(statement: Js): void {
    if (++this.frame.statements > MAX_STATEMENTS)
      throw new TooComplex(`one rule needs over ${MAX_STATEMENTS} statements`);
    this.#statements.push(statement);
  }

  /** Adds a line that is no statement. */
  annotate(line: Js): void {
    this.#statements.push(line);
  }

  /** Adds `head { … }`. */
  nest(head: Js, body: Block): void {
    this.add(js`${head} {\n${body.code()}\n}`);
  }

  constant(hint: string, value: Js): Js {
    const name = this.module.fresh(hint);
    this.add(js`const ${name} = ${value};`);
    return name;
  }

  variable(hint: string, initial?: Js): Js {
    const name = this.module.fresh(hint);
    this.add(initial ? js`let ${name} = ${initial};` : js`let ${name};`);
    return name;
  }

  label(node: Node): string {
    return label(node, this.frame.graph.declarations);
  }

  failIf(condition: Js, cause: () => Js, detail?: Js): void {
    this.frame.failures++;
    this.add(js`if (${condition}) ${this.#failure(cause, detail)}`);
  }

  /** Gives up where a value would never be used, which is no failure of that value. */
  leaveIf(condition: Js): void {
    this.add(js`if (${condition}) ${this.#failure(() => js`""`)}`);
  }

  /** Keeps the result of a runtime call that may give a `Fault`. */
  attempt(hint: string, call: Js, node: Node): Js {
    const result = this.constant(hint, call);
    const cause = (): Js => js`${`${this.label(node)}: `} + ${result}.cause`;
    this.failIf(
      js`${result} instanceof ${this.module.runtime("Fault")}`,
      cause,
      node.kind === "extern" ? js`${result}.detail` : undefined,
    );
    return result;
  }

  bind(variable: Node, code: Js): void {
    this.#variables ??= new Map();
    this.#variables.set(variable, code);
  }

  valueOf(variable: Node): Js {
    return this.#enclosing((block) => block.#variables?.has(variable)).#variables?.get(variable) as Js;
  }

  /** The innermost block in which the node's value can differ: a loop's body, or the whole function. */
  home(node: Node): Block {
    return this.#enclosing((block) => block.#variables && [...node.free].some((each) => block.#variables?.has(each)));
  }

  /** Whether a loop around this block would compute the node again and again. */
  repeats(node: Node): boolean {
    return this.home(node) !== this.#enclosing((block) => block.#variables !== undefined);
  }

  /** A variable that is declared at the top of this block. */
  slot(key: string, hint: string): Js {
    this.#slots ??= new Map();
    const slot = this.#slots.get(key) ?? this.module.fresh(hint);
    this.#slots.set(key, slot);
    return slot;
  }

  /** Computes a form of the node, unless code that must have run by now already did. */
  once<T>(node: Node, form: string, compute: () => T): T {
    if (!this.frame.graph.optimize) return compute();
    const key = this.#key(node, form);
    const known = this.#find(key);
    if (known !== undefined) return known as T;
    const result = compute();
    this.#known.set(key, result);
    return result;
  }

  /** An expression that gives `code`, which runs once in the function if several rules read this path. */
  lazily(node: Node, form: string, code: Js): Js {
    if (!this.frame.graph.optimize || node.uses < 2 || !isPath(node)) return code;
    return js`(${this.home(node).slot(form + node.id, "shared")} ??= ${code})`;
  }

  /** What `once` has been given for this form of the node, if anything. */
  recall<T>(node: Node, form: string): T | undefined {
    return this.#find(this.#key(node, form)) as T | undefined;
  }

  code(): Js {
    const code = lines(this.#statements);
    return this.#slots ? js`let ${join([...this.#slots.values()])};\n${code}` : code;
  }

  /** The same variable may be bound by several loops, so the key names the bindings. */
  #key(node: Node, form: string): string {
    if (node.free.size === 0) return form + node.id;
    return `${form}${node.id} ${[...node.free].map((each) => this.valueOf(each))}`;
  }

  #find(key: string): unknown {
    return this.#known.get(key) ?? (this.#parent ? this.#parent.#find(key) : undefined);
  }

  /** The innermost block that passes, or else the outermost. */
  #enclosing(passes: (block: Block) => boolean | undefined): Block {
    let block: Block = this;
    while (block.#parent && !passes(block)) block = block.#parent;
    return block;
  }
}
