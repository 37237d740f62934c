import type { Json, Kind } from "../../runtime/json.ts";
import type { Shape } from "../../runtime/shape.ts";
import { BUILTINS, type BuiltinName, ITERATIONS, isMapping, MAPPINGS } from "../builtins/index.ts";
import type { Expr, Operand } from "../ir/expression.ts";
import type { Binding, Extern, Helper, Parameter, RuleHead } from "../ir/program.ts";
import { KINDS, PLAIN } from "../shapes.ts";
import { unlessAbsent } from "./absence.ts";
import { certain, UNCHECKED } from "./facts.ts";
import { type Graph, unchecked } from "./graph.ts";
import { type Level, type Loop, type Node, type NodeOf, type Nullable, operands } from "./node.ts";
import { arithmetic, comparison, membership } from "./operators.ts";
import { isOfState, mayHaveExtraKeys } from "./origin.ts";
import { indexedSearch, screenWords } from "./search.ts";
import { askSession, isSession, quicken, sessionInput } from "./session.ts";
import { isAmong, mayHoldObject } from "./shapes.ts";

const HOST = new Set(["host"] as const);

const nullability = (left: Operand, right: Operand): Nullable => [left.nullable === true, right.nullable === true];

/** Turns expressions into nodes. An instance is one lexical scope. */
export class Lowering {
  readonly graph: Graph;
  readonly #names = new Map<string, Node>();
  readonly #parent: Lowering | undefined;
  /** How many loops are around this scope. */
  readonly #nesting: number;
  /** Constants and calls that have been inlined, so that each is lowered once however often it is used. */
  readonly #inlined: Map<string, Node>;

  constructor(graph: Graph, parent?: Lowering, nesting = parent ? parent.#nesting : 0) {
    this.graph = graph;
    this.#parent = parent;
    this.#nesting = nesting;
    this.#inlined = parent ? parent.#inlined : new Map();
  }

  name(name: string, node: Node): void {
    this.#names.set(name, node);
  }

  /** A node is only evaluated where it is used, so naming one is all that a lazy `let` needs. */
  bind(bindings: readonly Binding[]): void {
    for (const { name, value } of bindings) this.name(name, this.value(value));
  }

  enterLoop(head: { readonly list: Expr; readonly item: string; readonly index?: string }): [Loop, Lowering] {
    const loop = this.graph.loop(this.typed(head.list, "list"), head, this.#nesting);
    const inner = new Lowering(this.graph, this, this.#nesting + 1);
    inner.name(head.item, loop.item);
    if (head.index !== undefined) inner.name(head.index, loop.index);
    return [loop, inner];
  }

  /** A rule's levels, outermost first, and the scope of its outcome. */
  enterRule(head: RuleHead): [Level[], Lowering] {
    let scope = new Lowering(this.graph, this);
    const levels = [...(head.outer ?? []), head].map((level): Level => {
      let loop: Loop | undefined;
      if (level.loop) [loop, scope] = scope.enterLoop(level.loop);
      scope.bind(level.bindings);
      return { loop, when: level.when && scope.typed(level.when, "bool") };
    });
    return [levels, scope];
  }

  typed(expr: Expr, ...kinds: Kind[]): Node {
    return this.value(expr, kinds);
  }

  /** A node that fails unless the expression gives a value of one of the kinds. */
  value(expr: Expr, kinds: readonly Kind[] = KINDS): Node {
    const node = quicken(this.graph, this.#lower(expr));
    attribute(node, expr);
    return this.graph.expect(node, kinds);
  }

  #lower(expr: Expr): Node {
    const { graph } = this;
    switch (expr.kind) {
      case "literal":
        return graph.literal(expr.value);
      case "variable":
        return this.#lookup(expr.name);
      case "constant":
      case "call":
        if (expr.kind !== "call") return this.#use(expr.ref, []);
        return this.#use(
          expr.ref,
          expr.args.map((arg, at) => (expr.line && at === 0 ? this.typed(arg, "string") : this.value(arg))),
        );
      case "list": {
        const spreads = expr.items.map((item) => item.spread === true);
        const items = expr.items.map(({ value, spread }) => (spread ? this.typed(value, "list") : this.value(value)));
        const values = literalValues(items);
        if (!values) return graph.add({ kind: "list", items, spreads });
        return graph.literal(values.flatMap((value, at) => (spreads[at] ? value : [value])));
      }
      case "object": {
        const keys = expr.entries.map(({ key }) => key ?? null);
        const nodes = expr.entries.map(({ key, value }) =>
          key === undefined ? this.typed(value, "object") : this.value(value),
        );
        const values = keys.includes(null) ? undefined : literalValues(nodes);
        if (!values) return graph.add({ kind: "object", keys, values: nodes });
        return graph.literal(Object.fromEntries(values.map((value, at) => [keys[at], value])));
      }
      case "field": {
        const of = this.typed(expr.of, "object");
        if (expr.name === "messages" && isSession(of)) return askSession(graph, of, expr.name, []);
        return graph.add({ kind: "field", of, name: expr.name });
      }
      case "index":
        return this.#index(expr.of, expr.index);
      case "has":
        return unlessAbsent(
          graph,
          this.value(expr.path),
          (of) => graph.sequence([of], graph.literal(true)),
          graph.literal(false),
        );
      case "present":
        return unlessAbsent(
          graph,
          this.value(expr.path),
          (of) => graph.not(graph.add({ kind: "empty", of })),
          graph.literal(false),
        );
      case "fallback":
        return unlessAbsent(graph, this.value(expr.path), (value) => value, this.value(expr.otherwise));
      case "not":
        return graph.not(this.typed(expr.operand, "bool"));
      case "negate": {
        const of = this.typed(expr.operand, "number");
        return of.kind === "literal" ? graph.literal(0 - (of.value as number)) : graph.add({ kind: "negate", of });
      }
      case "and":
      case "or":
        return graph.add({ kind: expr.kind, operands: expr.operands.map((operand) => this.typed(operand, "bool")) });
      case "conditional":
        return graph.conditional(this.typed(expr.condition, "bool"), this.value(expr.ifTrue), this.value(expr.ifFalse));
      case "compare": {
        const areNumbers = expr.operators.every((operator) => operator !== "==" && operator !== "!=");
        const kinds: readonly Kind[] = areNumbers ? ["number"] : KINDS;
        const sides = expr.operands.map((operand) => ({ operand, node: this.value(operand.value, kinds) }));
        const links = expr.operators.map((operator, at) => {
          const [left, right] = sides.slice(at) as [(typeof sides)[0], (typeof sides)[0]];
          return comparison(graph, operator, left.node, right.node, nullability(left.operand, right.operand));
        });
        return graph.all(links);
      }
      case "in":
        return membership(
          graph,
          this.value(expr.item.value),
          this.value(expr.collection.value),
          nullability(expr.item, expr.collection),
        );
      case "is":
        return graph.add({ kind: "is", of: this.value(expr.operand), type: expr.type });
      case "matches":
        return graph.add({ kind: "matches", of: this.typed(expr.operand, "string"), pattern: expr.pattern });
      case "arithmetic":
        return arithmetic(graph, expr.operator, this.value(expr.left), this.value(expr.right));
      case "builtin":
        return this.#builtin(expr.name, expr.args);
      case "iterate": {
        const [loop, inner] = this.enterLoop(expr);
        const { name } = expr;
        if (isMapping(name)) {
          const { body, finish } = MAPPINGS[name];
          const results = graph.add({ kind: "iterate", name: "map", ...loop, body: inner.value(expr.body, body) });
          return graph.add({
            kind: "builtin",
            name: finish,
            args: [loop.list, results].slice(-BUILTINS[finish].params.length),
          });
        }
        const body = ITERATIONS[name].body === "bool" ? inner.typed(expr.body, "bool") : inner.value(expr.body);
        const plainly = () => graph.add({ kind: "iterate", name, ...loop, body }) as NodeOf<"iterate">;
        if (!graph.optimize) return plainly();
        return indexedSearch(graph, name, loop, body) ?? screenWords(graph, plainly());
      }
      case "method": {
        const [of, args] = [this.value(expr.of), expr.args.map((arg) => this.value(arg))];
        if (isSession(of)) return askSession(graph, of, expr.name, args);
        return graph.add({ kind: "method", of, name: expr.name, args }, certain(expr.returns));
      }
    }
  }

  /** Only a position that is written as negative counts from the end: a proposal's -1 must not pick the last item. */
  #index(collection: Expr, position: Expr): Node {
    const { graph } = this;
    const of = this.typed(collection, "list", "object");
    const index = this.typed(position, "number", "string");
    const written = unchecked(index.kind === "expect" ? index.of : index);
    const isNegative = written.kind === "literal" && typeof written.value === "number" && written.value < 0;
    if (!isNegative && position.kind !== "negate") return graph.add({ kind: "index", of, index });
    const length = graph.add({ kind: "builtin", name: "len", args: [of] });
    return graph.add({ kind: "index", of, index: arithmetic(graph, "+", length, index) });
  }

  #lookup(name: string): Node {
    const node = this.#names.get(name) ?? (this.#parent ? this.#parent.#lookup(name) : undefined);
    if (!node) throw new Error(`The IR uses the variable ${name}, which is not in scope`);
    return node;
  }

  #builtin(name: BuiltinName, exprs: readonly Expr[]): Node {
    const { graph } = this;
    const { params, shortcut } = BUILTINS[name];
    const args = exprs.map((expr, at) =>
      params[at]?.pattern ? this.#lower(expr) : this.typed(expr, ...((params[at] ?? params.at(-1))?.kinds ?? KINDS)),
    );
    const [first] = args as [Node];
    // `min` and `max` take a list only as their one argument.
    if (params.at(-1)?.repeats && args.length > 1) args[0] = graph.expect(first, ["number"]);
    if (shortcut?.kind === "total" && graph.optimize) args[0] = this.#addends(first);
    return graph.add({ kind: "builtin", name, args });
  }

  /** The list as a `map` that gives numbers, so that the emitter can add them up without building it. */
  #addends(list: Node): Node {
    const isMap = list.kind === "iterate" && list.name === "map";
    const loop = isMap ? list : this.graph.loop(list, { item: "an item" }, this.#nesting);
    const body = this.graph.expect(isMap ? list.body : loop.item, ["number"]);
    return this.graph.add({ kind: "iterate", name: "map", list: loop.list, item: loop.item, index: loop.index, body });
  }

  #use(ref: string, args: readonly Node[]): Node {
    const key = JSON.stringify([ref, this.#nesting, args.map((arg) => arg.id)]);
    let node = this.#inlined.get(key);
    if (!node) {
      const declaration = this.graph.declarations.declaration(ref);
      if (declaration.kind === "const") node = new Lowering(this.graph, this).value(declaration.value);
      else if (declaration.kind === "fn") node = this.#inline(declaration, args);
      else if (declaration.kind === "extern") node = this.#callHost(declaration, args);
      else node = this.graph.add({ kind: "run", ref, args }, UNCHECKED, HOST);
      this.#inlined.set(key, node);
    }
    return node;
  }

  #inline(helper: Helper, args: readonly Node[]): Node {
    const checked = this.#arguments(helper.params, args);
    const inner = new Lowering(this.graph, this);
    if (helper.readsSession) inner.name("session", sessionInput(this.graph));
    for (const [at, { name }] of helper.params.entries()) inner.name(name, checked[at] as Node);
    inner.bind(helper.bindings ?? []);
    return this.graph.sequence(checked, inner.value(helper.body));
  }

  #callHost(extern: Extern, args: readonly Node[]): Node {
    const call = { kind: "extern", name: extern.name, args: this.#arguments(extern.params, args) } as const;
    return this.#declared(this.graph.add(call, UNCHECKED, HOST), extern.result);
  }

  #arguments(params: readonly Parameter[], args: readonly Node[]): Node[] {
    return args.map((arg, at) => this.#declared(arg, params[at]?.shape));
  }

  /** Holds a value to the type that a signature gives it. */
  #declared(node: Node, shape: Shape | undefined): Node {
    const { graph } = this;
    if (!shape || shape.kind === "any") return graph.expect(node);
    const written = JSON.stringify(shape);
    const kind = KINDS.find((each) => JSON.stringify(PLAIN[each]) === written);
    if (kind) return graph.expect(node, [kind]);
    const open = isOfState(node);
    // A mix of proposal and state is held to the closed contract, which the state's part has not been.
    const isStricter = !open && mayHaveExtraKeys(node) && mayHoldObject(graph.declarations, shape);
    const isProved = !node.optional && !isStricter && isAmong(node.shape, shape);
    // A validator is for JSON, and would refuse a fraction.
    if (isProved && (graph.optimize || node.fractional)) return node;
    const condition = graph.add({ kind: "conforms", of: node, to: shape, open });
    const of = graph.sequence([graph.add({ kind: "assert", condition, subject: node })], node);
    return graph.add({ kind: "typed", of, to: shape, open });
  }
}

/** Names the expression as the source of the nodes that were made for it. Those of its operands have theirs. */
function attribute(node: Node, expr: Expr): void {
  if (node.source) return;
  node.source = expr;
  for (const operand of operands(node)) attribute(operand, expr);
}

function literalValues(nodes: readonly Node[]): Json[] | undefined {
  return nodes.every((node) => node.kind === "literal") ? nodes.map((node) => node.value) : undefined;
}
