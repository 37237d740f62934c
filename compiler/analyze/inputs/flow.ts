import { isObject, type Json, type Kind } from "../../../runtime/json.ts";
import type { Pattern } from "../../../runtime/shape.ts";
import { BUILTINS } from "../../builtins/index.ts";
import type { CommandPolicy } from "../../ir/commands.ts";
import type { Graph } from "../../optimize/graph.ts";
import { type Loop, type Node, type NodeOf, operands } from "../../optimize/node.ts";
import { specimenOf } from "../../symbolic/regex.ts";
import { symbol } from "../../symbolic/smt/term.ts";
import { literal, MISSING, safe, unknown } from "../../symbolic/value.ts";
import { Evaluator } from "../model/evaluate.ts";
import { Random } from "./random.ts";
import type { Slot } from "./slot.ts";

/** Where a value may come from. It only guides guesses, so it may be wrong. */
export interface Flow {
  /** It is the value in one of these. */
  readonly slots?: readonly Slot[];
  /** It is computed from those. */
  readonly sources?: readonly Slot[];
  readonly constants?: readonly Json[];
  /** For a list or an object that the rules build. */
  readonly items?: readonly Flow[];
  readonly fields?: readonly (readonly [string, Flow])[];
}

/** A table may be long, and its start stands for it. */
const MAX_PARTS = 200;

function merge(flows: readonly Flow[]): Flow {
  const all = <Part>(read: (flow: Flow) => readonly Part[] | undefined): Part[] =>
    [...new Set(flows.flatMap((flow) => read(flow) ?? []))].slice(0, MAX_PARTS);
  if (flows.length === 1) return flows[0] as Flow;
  return {
    slots: all((it) => it.slots),
    sources: all((it) => it.sources),
    constants: all((it) => it.constants),
    items: all((it) => it.items),
    fields: all((it) => it.fields),
  };
}

export function read(slot: Slot): Slot {
  slot.isRead = true;
  return slot;
}

const involved = ({ slots = [], sources = [] }: Flow): Slot[] => [...slots, ...sources];

const computedFrom = (...flows: Flow[]): Flow =>
  merge(flows.map((flow) => ({ sources: involved(flow), constants: flow.constants })));

export const itemsOf = ({ slots = [], sources, constants = [], items = [] }: Flow): Flow =>
  merge([
    ...items,
    {
      slots: slots.map((slot) => read(slot.item())),
      sources: items.length > 0 ? [] : sources,
      constants: constants.flatMap((it) => (Array.isArray(it) ? it : [])),
    },
  ]);

function fieldOf({ slots = [], sources, constants = [], fields = [] }: Flow, name: string): Flow {
  const given = constants.flatMap((it) => (isObject(it) && Object.hasOwn(it, name) ? [it[name] as Json] : []));
  const built = fields.flatMap(([key, flow]) => (key === name ? flow : []));
  return merge([...built, { slots: slots.map((slot) => read(slot.field(name))), sources, constants: given }]);
}

function entriesOf({ slots = [], constants = [], fields = [] }: Flow, part: "key" | "value"): Flow {
  const given = constants.flatMap((it) =>
    isObject(it) ? (Object[part === "key" ? "keys" : "values"](it) as Json[]) : [],
  );
  const built = fields.map(([key, flow]): Flow => (part === "key" ? { constants: [key] } : flow));
  return merge([...built, { slots: slots.map((slot) => read(slot.entries()[part])), constants: given }]);
}

/** Notes that the values meet, in a comparison or a calculation. */
export function meet(...flows: Flow[]): void {
  const slots = flows.flatMap(involved);
  const constants = flows.flatMap((flow) => flow.constants ?? []);
  for (const slot of slots) {
    slots[0]?.meet(slot);
    for (const constant of constants) if (!slot.constants.includes(constant)) slot.constants.push(constant);
  }
}

export function specimensOf(pattern: Pattern): string[] {
  const random = new Random();
  const others = Array.from({ length: 8 }, () => specimenOf(pattern, (count) => random.below(count)));
  return [specimenOf(pattern), ...others];
}

/** The arguments that are worth trying are those of which the built-in would tell the solver. */
function hintsOf({ name, args }: NodeOf<"builtin">): Slot["hints"] {
  const hints: Slot["hints"] = [];
  const [first, ...others] = args.map((it) => {
    const arg = it.kind === "expect" ? it.of : it;
    return arg.kind === "literal" ? literal(arg.value) : unknown(symbol("Json", "argument", []));
  });
  BUILTINS[name].model?.([first ?? MISSING, ...others], (traits) => {
    if (traits?.likely || traits?.likeliest || traits?.numbers)
      hints.push({ ...traits, parses: BUILTINS[name].fallible !== undefined });
    return safe(MISSING);
  });
  return hints;
}

/** Answers a question to a session. */
export type SessionFlow = (question: NodeOf<"method">, args: readonly Flow[]) => Flow;

/** Follows the values of an input through the rules, and notes in its slots what is done with them. */
export class Tracer {
  readonly #graph: Graph;
  readonly #inputs: readonly Flow[];
  readonly #session: SessionFlow | undefined;
  readonly #flows = new Map<Node, Flow>();

  constructor(graph: Graph, inputs: readonly Flow[], session?: SessionFlow) {
    this.#graph = graph;
    this.#inputs = inputs;
    this.#session = session;
  }

  enter({ list, item }: Loop): void {
    this.#flows.set(item, itemsOf(this.trace(list)));
  }

  trace(node: Node): Flow {
    const flow = this.#flows.get(node) ?? this.#follow(node);
    this.#flows.set(node, flow);
    return flow;
  }

  #expect({ slots = [] }: Flow, kinds: readonly Kind[]): void {
    if (kinds.length <= 3) for (const slot of slots) if (slot.kinds.length < MAX_PARTS) slot.kinds.push(...kinds);
  }

  #follow(node: Node): Flow {
    if (node.kind === "iterate") this.enter(node);
    const parts = operands(node).map((operand) => this.trace(operand));
    const [a = {}, b = {}] = parts;
    switch (node.kind) {
      case "literal":
        return { constants: [node.value] };
      case "input":
        return this.#inputs[node.position] ?? {};
      case "expect":
        this.#expect(a, node.kinds);
        return a;
      case "is":
        this.#expect(a, [node.type === "int" ? "number" : node.type]);
        return {};
      case "conforms":
      case "typed":
        for (const slot of a.slots ?? []) slot.declare({ shape: node.to, declarations: this.#graph.declarations });
        return a;
      case "sequence":
      case "lookup":
        return parts.at(-1) as Flow;
      case "conditional":
        return merge(parts.slice(1));
      case "list": {
        const spread = parts.filter((_, at) => node.spreads[at]);
        return merge([...spread, { items: parts.filter((_, at) => !node.spreads[at]) }]);
      }
      case "object":
        return merge(parts.map((flow, at): Flow => (node.keys[at] ? { fields: [[node.keys[at], flow]] } : flow)));
      case "field":
        return fieldOf(a, node.name);
      case "index":
        return this.#element(node, a, b);
      case "hasKey":
        meet(a, entriesOf(b, "key"));
        return {};
      case "inList":
        meet(a, itemsOf(b));
        return {};
      case "matches":
        meet(a, { constants: specimensOf(node.pattern) });
        return {};
      case "compare":
      case "equals":
        meet(a, b);
        return {};
      case "negate":
      case "arithmetic":
      case "extern":
        return this.#computed(node, parts);
      case "join": {
        const [starts = [], ends = []] = parts.map(({ constants = [] }) =>
          constants.filter((it) => typeof it === "string"),
        );
        const joined = starts.slice(0, 10).flatMap((start) => ends.slice(0, 10).map((end) => start + end));
        const flow = computedFrom(a, b);
        return joined.length > 0 && involved(flow).length === 0 ? { constants: joined } : flow;
      }
      case "iterate":
        if (node.name === "find") return itemsOf(a);
        if (node.name === "map") return { sources: involved(a), items: [b] };
        return node.name === "filter" ? a : { sources: involved(a) };
      case "builtin":
        return this.#builtin(node, parts);
      case "method":
        return this.#session?.(node, parts.slice(1)) ?? {};
      case "run": {
        const { declarations } = this.#graph;
        const declaration = declarations.declaration(node.ref) as CommandPolicy;
        for (const slot of involved(a)) slot.commands.push({ declarations, declaration });
        return {};
      }
      default:
        return {};
    }
  }

  #element({ of, index }: NodeOf<"index">, collection: Flow, key: Flow): Flow {
    const { shapes } = this.#graph;
    const isList = !shapes.mayBe(of.shape, "object") || !shapes.mayBe(index.shape, "string");
    this.#expect(collection, isList ? ["list", "list"] : ["object", "object", "object"]);
    if (isList) return itemsOf(collection);
    this.#expect(key, ["string", "string", "string"]);
    meet(key, entriesOf(collection, "key"));
    return merge([entriesOf(collection, "value"), { sources: collection.slots?.length ? [] : involved(key) }]);
  }

  #computed(node: Node, parts: readonly Flow[]): Flow {
    const flow = computedFrom(...parts);
    if (node.reads.size > 0 || node.free.size > 0 || !this.#graph.shapes.within(node.shape, ["number"])) return flow;
    const { constant } = new Evaluator(this.#graph, []).result(node).value.number();
    return constant === undefined ? flow : merge([flow, { constants: [constant] }]);
  }

  #builtin(node: NodeOf<"builtin">, parts: readonly Flow[]): Flow {
    const [first = {}, ...others] = parts;
    const { name, args, shape } = node;
    const { shapes } = this.#graph;
    if (name === "keys" || name === "values") return { items: [entriesOf(first, name === "keys" ? "key" : "value")] };
    if (name === "entries")
      return { items: [{ fields: (["key", "value"] as const).map((part) => [part, entriesOf(first, part)]) }] };
    if (name === "flat") return { items: [itemsOf(itemsOf(first))] };
    if (name === "len") return { sources: involved(first) };
    if (name === "reachable") {
      const members = merge([entriesOf(first, "key"), itemsOf(entriesOf(first, "value")), ...others]);
      this.#expect(entriesOf(first, "value"), ["list"]);
      meet(members);
      return { items: [members] };
    }
    if (shapes.within((args[0] as Node).shape, ["list"])) {
      if (shapes.within(shape, ["list"])) return first;
      this.#expect(itemsOf(first), [name === "join" ? "string" : "number"]);
      return computedFrom({ sources: involved(first) }, itemsOf(first), ...others);
    }
    meet(...parts);
    for (const slot of parts.flatMap(involved)) slot.hints.push(...hintsOf(node));
    return BUILTINS[name].selects ? first : this.#computed(node, parts);
  }
}
