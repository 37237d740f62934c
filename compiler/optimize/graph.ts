import type { Json, Kind } from "../../runtime/json.ts";
import type { Shape } from "../../runtime/shape.ts";
import type { Declarations } from "../ir/program.ts";
import { KINDS, PLAIN } from "../shapes.ts";
import { certain, deriveFacts, SESSION, UNCHECKED } from "./facts.ts";
import {
  countUse,
  type Facts,
  type Input,
  isProvisional,
  type Loop,
  type Node,
  type Operation,
  operands,
} from "./node.ts";
import { Shapes } from "./shapes.ts";

/** Limits on a declaration once its `let`s, constants, functions and includes are written out. */
const MAX_NODES = 250_000;
const MAX_CONSTANT_LENGTH = 8_000_000;
const MAX_NESTING = 1_000;

export class TooComplex extends Error {
  constructor(reason: string) {
    super(`the policy is too complex to compile: with its functions and includes written out, ${reason}`);
  }
}

const NONE: ReadonlySet<never> = new Set();

const inputAt = (position: number): ReadonlySet<Input> => new Set([position === 0 ? "proposal" : "state"]);

function union<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): ReadonlySet<T> {
  if (a === b || b.size === 0) return a;
  return a.size === 0 ? b : new Set([...a, ...b]);
}

function keyOfPart(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(keyOfPart)}]`;
  const isNode = typeof value === "object" && value !== null && "uses" in value;
  return isNode ? `#${(value as Node).id}` : JSON.stringify(value);
}

function keyOf(operation: Operation): string {
  if (operation.kind === "literal") return JSON.stringify(operation.value);
  // Most nodes are one of these two.
  if (operation.kind === "field") return `#${operation.of.id}.${operation.name}`;
  if (operation.kind === "expect") return `#${operation.of.id} ${operation.kinds.join()}`;
  return `(${Object.values(operation).map(keyOfPart)})`;
}

/** Builds nodes, each only once. */
export class Graph {
  readonly declarations: Declarations;
  readonly shapes: Shapes;
  readonly optimize: boolean;
  readonly #nodes = new Map<string, Node>();

  constructor(declarations: Declarations, optimize: boolean) {
    this.declarations = declarations;
    this.shapes = new Shapes(declarations);
    this.optimize = optimize;
  }

  add(operation: Operation, facts?: Facts, ownReads: ReadonlySet<Input> = NONE): Node {
    const key = keyOf(operation);
    const known = this.#nodes.get(key);
    if (known) return known;

    if (key.length > MAX_CONSTANT_LENGTH)
      throw new TooComplex(`a constant has more than ${MAX_CONSTANT_LENGTH} characters`);
    const parts = operands(operation);
    const depth = 1 + parts.reduce((deepest, part) => Math.max(deepest, part.depth), 0);
    if (depth > MAX_NESTING) throw new TooComplex(`it nests more than ${MAX_NESTING} operations deep`);
    if (this.#nodes.size >= MAX_NODES) throw new TooComplex(`it has more than ${MAX_NODES} operations`);

    const { shape, optional, fractional } = facts ?? deriveFacts(operation, this.shapes);
    const reads = parts.reduce((all, part) => union(all, part.reads), ownReads);
    const id = this.#nodes.size;
    const node = Object.assign(operation, {
      shape,
      optional,
      fractional,
      id,
      reads,
      depth,
      uses: 0,
      free: NONE as Node["free"],
    });
    node.free = freeVariables(node, parts);
    if (!isProvisional(node)) for (const part of parts) countUse(part);
    this.#nodes.set(key, node);
    return node;
  }

  literal(value: Json): Node {
    return this.add({ kind: "literal", value });
  }

  /** A ruleset's proposal or state. Not even `has` may look into one that is missing or null. */
  input(name: string, position: number): Node {
    return this.add({ kind: "input", name, position, required: true }, UNCHECKED, inputAt(position));
  }

  /** A parameter of some other generated function. A shape is taken on trust. */
  parameter(name: string, position: number, shape?: Shape): Node {
    const facts = shape ? certain(shape) : UNCHECKED;
    return this.add({ kind: "input", name, position, required: false }, facts, inputAt(position));
  }

  /** The variables of a loop that stands inside `nesting` others. */
  loop(list: Node, names: { readonly item: string; readonly index?: string }, nesting: number): Loop {
    const variable = (role: "item" | "index", name: string, shape: Shape, fractional: boolean): Node =>
      this.add({ kind: "variable", name, role, list, nesting }, certain(shape, fractional), list.reads);
    return {
      list,
      item: variable("item", names.item, this.shapes.element(list.shape), list.fractional),
      index: variable("index", names.index ?? "index", PLAIN.number, false),
    };
  }

  /** Whether the node is certain to be there and of one of these kinds. */
  proves(node: Node, kinds: readonly Kind[]): boolean {
    return !node.optional && this.shapes.within(node.shape, kinds);
  }

  /** Checks the value's kind, unless that is already proved. With no kinds, any JSON value will do. */
  expect(node: Node, kinds: readonly Kind[] = KINDS): Node {
    if ((this.optimize || node.shape === SESSION) && this.proves(node, kinds)) return node;
    return this.add({ kind: "expect", of: unchecked(node), kinds });
  }

  sequence(first: readonly Node[], result: Node): Node {
    const fallible = first.filter((node) => node.kind !== "literal");
    return fallible.length === 0 ? result : this.add({ kind: "sequence", first: fallible, result });
  }

  not(of: Node): Node {
    return this.optimize && of.kind === "not" ? of.of : this.add({ kind: "not", of });
  }

  all(conditions: readonly Node[]): Node {
    return conditions.length === 1 ? (conditions[0] as Node) : this.add({ kind: "and", operands: conditions });
  }

  conditional(condition: Node, ifTrue: Node, ifFalse: Node): Node {
    if (condition.kind === "literal") return condition.value ? ifTrue : ifFalse;
    return this.add({ kind: "conditional", condition, ifTrue, ifFalse });
  }
}

/** The node without the check that it is there, which any narrower check makes as well. */
export const unchecked = (node: Node): Node => (node.kind === "expect" && node.kinds === KINDS ? node.of : node);

function freeVariables(node: Node, parts: readonly Node[]): ReadonlySet<Node> {
  if (node.kind === "variable") return new Set([node]);
  if (node.kind !== "iterate") return parts.reduce<Node["free"]>((all, part) => union(all, part.free), NONE);
  const outer = [...node.body.free].filter((variable) => variable !== node.item && variable !== node.index);
  return union(node.list.free, new Set(outer));
}
