import type { Source, ViewDefinition } from "../../runtime/agent/view.ts";
import type { Kind } from "../../runtime/json.ts";
import { BOOL, listOf, NUMBER, PLAIN } from "../shapes.ts";
import { certain, SESSION, UNCHECKED } from "./facts.ts";
import { type Graph, unchecked } from "./graph.ts";
import { type Level, type Loop, type Node, type NodeOf, operands, type RowStep } from "./node.ts";

const ARGUMENT_KINDS: Readonly<Record<string, readonly Kind[]>> = { recent: ["number"], trusts: ["string", "number"] };

export const sessionInput = (graph: Graph): Node =>
  graph.add({ kind: "input", name: "session", position: 2, required: false }, certain(SESSION), new Set(["session"]));

/** Whether the value is the session or a window on it, however it got here. */
export const isSession = (node: Node): boolean => node.shape === SESSION;

const call = (graph: Graph, of: Node, name: string, args: readonly Node[], facts = UNCHECKED): Node =>
  graph.add({ kind: "method", of, name, args }, facts);

/** `session.name(args)`, or `session.messages`. Each list is a `scan`, whose first argument says of what. */
export function askSession(graph: Graph, session: Node, name: string, args: readonly Node[]): Node {
  const checked = args.map((arg) => graph.expect(arg, ARGUMENT_KINDS[name] ?? ["string"]));
  if (name === "recent") return call(graph, session, name, checked, certain(SESSION));
  if (name === "marked" || name === "trusts") return call(graph, session, name, checked, certain(BOOL));
  return call(graph, session, "scan", [graph.literal(name), ...args.map(unchecked)], certain(PLAIN.list));
}

/** What a `scan` reads. */
export function scanned(node: Node): { source: Source; tools: string[] } | undefined {
  if (node.kind !== "method" || node.name !== "scan") return undefined;
  const [source, ...tools] = node.args.map((arg) => (arg as NodeOf<"literal">).value as string);
  return { source: source as Source, tools };
}

/** A list that a view can keep up: a scan, then steps that each depend on one item alone. */
interface Query {
  readonly session: Node;
  readonly source: Source;
  readonly tools: readonly string[];
  readonly steps: readonly RowStep[];
  readonly flattenedAt?: number;
  /** What each `key` step must equal. */
  readonly wanted: readonly Node[];
  /** Evaluated for their errors, as the arguments of a `fn` are. */
  readonly first: readonly Node[];
}

const queries = new WeakMap<Node, Query>();

function queryOf(list: Node): Query | undefined {
  if (list.kind !== "sequence") return queries.get(list);
  const inner = queryOf(list.result);
  return inner && { ...inner, first: [...list.first, ...inner.first] };
}

const flattened = (query: Query | undefined): Query | undefined =>
  query && query.flattenedAt === undefined ? { ...query, flattenedAt: query.steps.length } : undefined;

function dependsOnlyOn(root: Node, item: Node): boolean {
  if ([...root.free].some((variable) => variable !== item)) return false;
  const reached = new Set([root]);
  for (const node of reached) {
    if (node.kind === "input" || node.kind === "extern" || node.kind === "run") return false;
    for (const operand of operands(node)) reached.add(operand);
  }
  return true;
}

const isInvariant = (node: Node, { item, index }: Loop): boolean => !node.free.has(item) && !node.free.has(index);

const conjuncts = (test: Node): readonly Node[] => (test.kind === "and" ? test.operands.flatMap(conjuncts) : [test]);

/** The query with as many of the test's first conditions as a view can take over, and the rest of them. */
function narrow(query: Query, loop: Loop, test: Node): { query: Query; rest: readonly Node[] } {
  const steps: RowStep[] = [...query.steps, ["item", loop.item]];
  const wanted = [...query.wanted];
  const isTakenOver = (condition: Node): unknown => {
    if (dependsOnlyOn(condition, loop.item)) return steps.push(["test", condition]);
    if (condition.kind !== "equals" && !(condition.kind === "compare" && condition.operator === "==")) return false;
    const { left, right } = condition;
    const [key, other] = isInvariant(right, loop) ? [left, right] : [right, left];
    if (!dependsOnlyOn(key, loop.item) || !isInvariant(other, loop)) return false;
    wanted.push(other);
    return steps.push(["key", key]);
  };
  const rest = [...conjuncts(test)];
  while (rest[0] && isTakenOver(rest[0])) rest.shift();
  return { query: { ...query, steps, wanted }, rest };
}

/** Without types, `in` chooses between a list and an object. A view takes the list, and declines if it is not one. */
function asListSearch(test: Node): Node {
  if (test.kind !== "sequence" || test.first.length !== 1 || test.result.kind !== "conditional") return test;
  const { condition, ifTrue } = test.result;
  const isChoice = condition.kind === "is" && condition.type === "list" && ifTrue.kind === "inList";
  if (!isChoice || ifTrue.lookup.kind !== "lookup") return test;
  const collection = (node: Node): Node => (node.kind === "expect" && node.kinds.includes("list") ? node.of : node);
  return collection(condition.of) === collection(ifTrue.lookup.of) && test.first[0] === ifTrue.item ? ifTrue : test;
}

/** `measure operator limit`, where only the measure depends on the item. */
interface Threshold {
  readonly measure: Node;
  readonly operator: Order;
  readonly limit: Node;
}

const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;
const NEGATED = { "<": ">=", "<=": ">", ">": "<=", ">=": "<" } as const;

type Order = keyof typeof MIRRORED;

function thresholdOf(test: Node, loop: Loop): Threshold | undefined {
  const compared = test.kind === "not" ? test.of : test;
  if (compared.kind !== "compare" || compared.operator === "==" || compared.operator === "!=") return undefined;
  const operator = compared === test ? compared.operator : NEGATED[compared.operator];
  const readings: Threshold[] = [
    { measure: compared.left, operator, limit: compared.right },
    { measure: compared.right, operator: MIRRORED[operator], limit: compared.left },
  ];
  return readings.find(({ measure, limit }) => dependsOnlyOn(measure, loop.item) && isInvariant(limit, loop));
}

/** Turns work that grows with the session into questions to views, which are kept up as events arrive. */
class Quickener {
  readonly #graph: Graph;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  quicken(node: Node): Node | undefined {
    const scan = scanned(node);
    if (scan && node.kind === "method")
      return this.#list({ session: node.of, ...scan, steps: [], wanted: [], first: [] }, node);
    if (node.kind === "iterate") return this.#iteration(node);
    if (node.kind === "builtin") return this.#builtin(node);
    if (node.kind !== "inList" || node.lookup.kind !== "lookup") return undefined;
    const query = this.#keyedByValue(node.lookup.of, queryOf(node.lookup.of));
    return query && this.#exists({ ...query, wanted: [...query.wanted, node.item] }, node, ">");
  }

  /** The list's query, with each value as its own key. */
  #keyedByValue(list: Node, query: Query | undefined): Query | undefined {
    if (!query) return undefined;
    const { item } = this.#graph.loop(list, { item: "an item" }, 0);
    return { ...query, steps: [...query.steps, ["item", item], ["key", item]] };
  }

  #builtin(node: NodeOf<"builtin">): Node | undefined {
    const [list] = node.args as [Node];
    if (node.name === "len" && list.kind === "builtin" && list.name === "distinct") {
      const [items] = list.args as [Node];
      const query = this.#keyedByValue(items, queryOf(items));
      return query?.wanted.length === 0 ? this.#count(query, node, "distinct") : undefined;
    }
    if (node.name === "len") {
      const query = queryOf(list);
      return query && this.#count(query, node);
    }
    if ((node.name === "min" || node.name === "max") && node.args.length === 1)
      return this.#graph.add({ kind: "builtin", name: node.name, args: [this.#shortlist(list, node.name)] });
    if (node.name === "flat") {
      const query = flattened(list.kind === "iterate" ? this.#mapped(list) : queryOf(list));
      return query && this.#list(query, node);
    }
    const query = node.name === "sum" && list.kind === "iterate" ? this.#mapped(list) : undefined;
    if (!query) return undefined;
    const graph = this.#graph;
    const matches = this.#search(query, "sum");
    const total = this.#unlessDeclined(matches, graph.add({ kind: "nothing" }), call(graph, matches, "total", []));
    const asNumber = graph.add({ kind: "sequence", first: [], result: total }, certain(NUMBER, true));
    return this.#unlessDeclined(total, node, asNumber);
  }

  /** The list without the session's values that cannot be its smallest or its largest. */
  #shortlist(list: Node, purpose: "min" | "max"): Node {
    if (list.kind === "list") {
      const items = list.items.map((item, at) => (list.spreads[at] ? this.#shortlist(item, purpose) : item));
      return this.#graph.add({ kind: "list", items, spreads: list.spreads });
    }
    const query = queryOf(list);
    if (!query) return list;
    const matches = this.#search(query, purpose);
    return this.#unlessDeclined(matches, list, this.#extremes(matches, purpose));
  }

  #extremes(matches: Node, purpose: "min" | "max"): Node {
    return call(this.#graph, matches, "extremes", [this.#graph.literal(purpose)], certain(listOf(NUMBER), true));
  }

  /** For a test that searches a list inside the item: the parts of all those lists that it would find. */
  #partsSearched(query: Query, test: Node, outer: Loop): Query | undefined {
    const partsOf = (list: Node): Query | undefined =>
      dependsOnlyOn(list, outer.item) ? flattened({ ...query, steps: [...query.steps, ["value", list]] }) : undefined;
    if (test.kind === "iterate" && test.name === "any" && isInvariant(test.body, outer)) {
      const parts = partsOf(test.list);
      const narrowed = parts && narrow(parts, test, test.body);
      return narrowed?.rest.length === 0 ? narrowed.query : undefined;
    }
    const search = asListSearch(test);
    if (search.kind !== "inList" || search.lookup.kind !== "lookup" || !isInvariant(search.item, outer))
      return undefined;
    const parts = this.#keyedByValue(search.lookup.of, partsOf(search.lookup.of));
    return parts && { ...parts, wanted: [...parts.wanted, search.item] };
  }

  /** Some item passes a threshold if the smallest or the largest does. */
  #passes(query: Query, { measure, operator, limit }: Threshold, plain: NodeOf<"iterate">): Node {
    const graph = this.#graph;
    const purpose = operator.startsWith("<") ? "min" : "max";
    const matches = this.#search({ ...query, steps: [...query.steps, ["value", measure]] }, purpose);
    const loop = graph.loop(this.#extremes(matches, purpose), { item: "an item" }, 0);
    const body = graph.add({ kind: "compare", operator, left: loop.item, right: limit });
    const found = graph.add({ kind: "iterate", name: "any", ...loop, body });
    return this.#unlessDeclined(matches, plain, plain.name === "any" ? found : graph.not(found));
  }

  #mapped({ name, list, item, body }: NodeOf<"iterate">): Query | undefined {
    const query = name === "map" && dependsOnlyOn(body, item) ? queryOf(list) : undefined;
    return query && { ...query, steps: [...query.steps, ["item", item], ["value", body]] };
  }

  #iteration(node: NodeOf<"iterate">): Node | undefined {
    const graph = this.#graph;
    const { name, list, item, index, body } = node;
    if (name === "map") {
      const mapped = this.#mapped(node);
      return mapped && this.#list(mapped, node);
    }
    const base = queryOf(list);
    if (!base || body.free.has(index)) return undefined;
    const { query, rest } = narrow(base, node, name === "all" ? graph.not(body) : body);
    const isWhole = rest.length === 0;
    const [last] = (name === "any" || name === "all") && rest.length === 1 ? rest : [];
    const threshold = last && thresholdOf(last, node);
    if (threshold) return this.#passes(query, threshold, node);
    const parts = last && this.#partsSearched(query, last, node);
    if (parts) return this.#exists(parts, node, name === "any" ? ">" : "==");
    if (isWhole && name === "filter") return this.#list(query, node);
    if (isWhole && name === "count") return this.#count(query, node);
    if (isWhole && name !== "find") return this.#exists(query, node, name === "any" ? ">" : "==");
    if (query.steps.length === base.steps.length + 1) return this.#mentioned(base, node);
    // The loop runs as it is written, but over only those items that can pass.
    return graph.add({ kind: "iterate", name, list: this.#values(query, list), item, index, body });
  }

  /** `session.messages.any(text => text.mentions(value))` goes by an index of words. */
  #mentioned({ session, source, steps, flattenedAt, first }: Query, node: NodeOf<"iterate">): Node | undefined {
    const graph = this.#graph;
    const { name, item, body } = node;
    const [text, value] = body.kind === "builtin" && body.name === "mentions" ? body.args : [];
    const isSearch = name === "any" && text?.kind === "expect" && text.of === item && value && isInvariant(value, node);
    if (!isSearch || source !== "messages" || steps.length > 0 || flattenedAt !== undefined) return undefined;
    const found = graph.sequence(first, call(graph, session, "mentioned", [graph.add({ kind: "attempt", of: value })]));
    return this.#unlessDeclined(found, node, graph.expect(found, ["bool"]));
  }

  #search(
    { session, source, tools, steps, flattenedAt, wanted, first }: Query,
    purpose?: ViewDefinition["purpose"],
  ): Node {
    const graph = this.#graph;
    const view = graph.add({ kind: "view", over: source, tools, steps, flattenedAt, purpose });
    // A scan computes a wanted value only if an item gets that far, so failing to is no error yet.
    const keys = wanted.map((of) => graph.add({ kind: "attempt", of }));
    return graph.sequence(first, call(graph, session, "search", [view, ...keys]));
  }

  /** The plain computation decides wherever a view declines to answer, and so decides every error. */
  #unlessDeclined(answer: Node, plain: Node, quick: Node): Node {
    const condition = this.#graph.add({ kind: "absent", of: answer });
    const { shape, optional, fractional } = plain.kind === "nothing" ? UNCHECKED : plain;
    return this.#graph.add(
      { kind: "conditional", condition, ifTrue: plain, ifFalse: quick },
      { shape, optional, fractional },
    );
  }

  #values(query: Query, plain: Node): Node {
    const matches = this.#search(query);
    return this.#unlessDeclined(
      matches,
      plain,
      call(this.#graph, matches, "values", [], certain(plain.shape, plain.fractional)),
    );
  }

  #list(query: Query, plain: Node): Node {
    const list = this.#values(query, plain);
    queries.set(list, query);
    return list;
  }

  #count(query: Query, plain: Node, purpose?: "distinct"): Node {
    const matches = this.#search(query, purpose);
    return this.#unlessDeclined(matches, plain, call(this.#graph, matches, "count", [], certain(NUMBER)));
  }

  #exists(query: Query, plain: Node, operator: ">" | "=="): Node {
    const graph = this.#graph;
    const matches = this.#search(query);
    const left = call(graph, matches, "count", [], certain(NUMBER));
    return this.#unlessDeclined(
      matches,
      plain,
      graph.add({ kind: "compare", operator, left, right: graph.literal(0) }),
    );
  }
}

/** The same value, at a cost that does not grow with the session if that can be done. */
export function quicken(graph: Graph, node: Node): Node {
  if (!graph.optimize || !node.reads.has("session")) return node;
  return new Quickener(graph).quicken(node) ?? node;
}

/** A rule's loop over the session is left out while no item could fail it. Otherwise it runs as it is written. */
export function screenLevels(graph: Graph, levels: readonly Level[], require: Node): readonly Level[] {
  if (!levels.some(({ loop }) => loop && queryOf(loop.list))) return levels;
  const screened = [...levels];
  let fails = graph.not(require);
  for (const [at, { loop, when }] of [...levels.entries()].reverse()) {
    if (when) fails = graph.add({ kind: "and", operands: [when, fails] });
    if (!loop) continue;
    fails = quicken(graph, graph.add({ kind: "iterate", name: "any", ...loop, body: fails }));
    if (!queryOf(loop.list)) continue;
    const passes = graph.add({
      kind: "attempt",
      of: graph.conditional(fails, graph.add({ kind: "nothing" }), graph.literal(true)),
    });
    const condition = graph.add({ kind: "absent", of: passes });
    const { shape, optional, fractional } = loop.list;
    const choice = { kind: "conditional", condition, ifTrue: loop.list, ifFalse: graph.literal([]) } as const;
    const list = graph.add(choice, { shape, optional, fractional });
    list.source ??= loop.list.source;
    screened[at] = { loop: { ...loop, list }, when };
  }
  return screened;
}
