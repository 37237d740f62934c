import { BUILTINS, prepare } from "../../builtins/index.ts";
import { data, type Js, join, js, member, propertyKey } from "../../code/js.ts";
import type { RuntimeName } from "../../code/module.ts";
import { emitPattern } from "../../code/pattern.ts";
import type { Operator } from "../../ir/expression.ts";
import { isMeasure, isStream, type Node, type NodeOf, operands } from "../../optimize/node.ts";
import { isOfState } from "../../optimize/origin.ts";
import { contractOf } from "../../optimize/unfilled.ts";
import { KINDS } from "../../shapes.ts";
import { onStatePart } from "../contract/fields.ts";
import { emitDefaults, emitValidator } from "../contract/index.ts";
import type { Block } from "./block.ts";
import { emitChoice, emitIfPossible, emitLogic } from "./branches.ts";
import { emitCompare } from "./compare.ts";
import { emitForErrors, emitRounding } from "./estimate.ts";
import { emitExpect, emitIsLiteral, kindTest, knownKind } from "./kinds.ts";
import { emitIteration } from "./loops.ts";
import { memoize } from "./memo.ts";
import { emitView } from "./view.ts";

const EXACT: Readonly<Record<Operator, RuntimeName>> = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "%": "remainder",
};

/** Up to this many `===` tests are quicker than a set. */
const MAX_CHAIN = 8;

/**
 * Adds the statements that compute the node, and gives an expression for its exact value. That expression is
 * cheap, cannot fail, and needs no parentheses.
 */
export function emitValue(block: Block, node: Node): Js {
  if (node.kind === "literal" || node.kind === "input") return compute(block, node);
  return block.once(node, "", () => {
    const exact = (inner: Block): [Js] => [compute(inner, node)];
    // The exact form of a computed number is slow to work out, and seldom needed.
    const ahead = node.optional || node.fractional ? undefined : block.frame.record?.read(block, node, "", exact);
    return (ahead ?? memoize(block, node, "", exact))[0];
  });
}

export function emitNegation(block: Block, condition: Node): Js {
  const { optimize } = block.frame.graph;
  if (optimize && condition.kind === "not") return emitValue(block, condition.of);
  if (optimize && condition.kind === "compare")
    return block.once(condition, "!", () => emitCompare(block, condition, true));
  return js`(!${emitValue(block, condition)})`;
}

function emitOwnField(block: Block, of: Node, name: string): Js {
  const object = emitValue(block, of);
  const own = js`${block.module.runtime("own")}(${object}, ${name})`;
  if (block.frame.isCompact) return own;
  if (block.module.options.sealed)
    return name in Object.prototype ? own : js`${emitIsLiteral(block, of, object)} ? ${member(object, name)} : ${own}`;
  // This test costs nothing once optimised, where `Object.hasOwn` is always a call.
  return js`${emitIsLiteral(block, of, object)} && !(${name} in Object.prototype) ? ${member(object, name)} : ${own}`;
}

function emitField(block: Block, node: NodeOf<"field">): Js {
  const { of, name } = node;
  const { isCompact, unfilled, graph } = block.frame;
  const fields = unfilled?.has(of) ? contractOf(graph, of)?.fields : undefined;
  const fallback = fields?.find((field) => field.name === name)?.default;
  if (!node.optional && fallback === undefined) {
    const value = member(emitValue(block, of), name);
    return isCompact ? value : block.constant(name, value);
  }
  const own = emitOwnField(block, of, name);
  const given = block.constant(name, isCompact ? block.lazily(node, "own", own) : own);
  if (fallback === undefined) return given;
  return block.constant(name, js`${given} === undefined ? ${emitValue(block, graph.literal(fallback))} : ${given}`);
}

/** An object's value for a key, which `key in object` and `object[key]` share. */
function emitEntry(block: Block, node: NodeOf<"hasKey" | "index">): Js {
  const key = node.kind === "hasKey" ? node.key : node.index;
  if (key.kind === "literal") return block.constant("entry", emitOwnField(block, node.of, key.value as string));
  const values = new Map(operands(node).map((operand) => [operand, emitValue(block, operand)]));
  const read = js`${block.module.runtime("own")}(${values.get(node.of) as Js}, ${values.get(key) as Js})`;
  return block.once(node.of, `${read}`, () => block.constant("entry", read));
}

/** Two strings or two doubles need no call. */
function emitEquals(block: Block, node: NodeOf<"equals">): Js {
  const [left, right] = [emitValue(block, node.left), emitValue(block, node.right)];
  const deeply = (inner: Block): [Js] => [
    inner.attempt("equal", js`${inner.module.runtime("equals")}(${left}, ${right}, ${join(node.nullable)})`, node),
  ];
  const [kind, otherKind] = [knownKind(block, node.left), knownKind(block, node.right)];
  if (block.frame.isCompact || kind === "list" || kind === "object") return deeply(block)[0];
  const identical = js`(${left} === ${right})`;
  if (kind && kind === otherKind && !node.left.fractional && !node.right.fractional) return identical;
  const areSimple = js`(typeof ${left} === "string" ? typeof ${right} === "string" : Number.isFinite(${left}) && Number.isFinite(${right}))`;
  return emitChoice(block, areSimple, (): [Js] => [identical], deeply)[0];
}

/** A list's length is at hand, and a `filter` that is only measured need not be built. */
function emitLength(block: Block, list: Node): Js {
  if (isStream(list) && list.name === "filter" && !block.repeats(list))
    return emitIteration(block, { ...list, name: "count" });
  return member(emitValue(block, list), "length");
}

/** A call of a function that walks the value beside its contract. */
function emitWalk(block: Block, walk: Js, { of, to, open }: NodeOf<"typed" | "conforms">): Js {
  const value = emitValue(block, of);
  return open ? onStatePart(block.module, walk, value, to) : js`${walk}(${value})`;
}

function emitTyped(block: Block, node: NodeOf<"typed">): Js {
  const { module, frame } = block;
  const { of, to, open } = node;
  // The state is read ahead of the step that checks its contract.
  if (frame.purpose === "state")
    block.leaveIf(js`!${emitValue(block, frame.graph.add({ kind: "conforms", of, to, open }))}`);
  const fill = !frame.unfilled?.has(node) && emitDefaults(module, to, node);
  return fill ? block.constant("filled", emitWalk(block, fill, node)) : emitValue(block, of);
}

function emitBuiltin(block: Block, node: NodeOf<"builtin">): Js {
  const { code, fallible, params, specialize } = BUILTINS[node.name];
  const { graph } = block.frame;
  const [first] = node.args as [Node];
  if (graph.optimize && isMeasure(node) && graph.proves(first, ["list"])) return emitLength(block, first);
  const constants = node.args.map((arg) => (arg.kind === "literal" ? arg.value : undefined));
  const args = node.args.map((arg, at) =>
    emitValue(block, params[at]?.pattern ? graph.literal(prepare(params[at], constants[at] ?? null)) : arg),
  );
  const result = js`${block.module.runtime(specialize?.(constants) ?? code)}(${join(args)})`;
  const mayFail = typeof fallible === "function" ? fallible(constants) : fallible;
  return mayFail ? block.attempt(node.name, result, node) : block.constant(node.name, result);
}

function compute(block: Block, node: Node): Js {
  const { module, frame } = block;
  const value = (operand: Node): Js => emitValue(block, operand);
  const values = (operands: readonly Node[]): Js => join(operands.map(value));
  const call = (name: RuntimeName, ...operands: Node[]): Js => js`${module.runtime(name)}(${values(operands)})`;

  switch (node.kind) {
    case "literal":
      return typeof node.value === "object" && node.value
        ? module.constant("data", data(node.value))
        : data(node.value);
    case "nothing":
      return js`undefined`;
    case "input":
      return frame.inputs[node.position] as Js;
    case "variable":
      return block.valueOf(node);
    case "expect":
      return emitExpect(block, node);
    case "conforms":
      return block.constant("conforms", emitWalk(block, emitValidator(module, node.to, node), node));
    case "typed":
      return emitTyped(block, node);
    case "assert":
      block.failIf(
        js`!${value(node.condition)}`,
        () => js`${`${block.label(node.subject)} is not of its declared type`}`,
      );
      return js`true`;
    case "sequence":
      for (const each of node.first) emitForErrors(block, each);
      return value(node.result);
    case "list":
      return block.constant(
        "list",
        js`[${join(node.items.map((item, at) => (node.spreads[at] ? js`...${value(item)}` : value(item))))}]`,
      );
    case "object": {
      const entries = node.values.map((entry, at) => {
        const key = node.keys[at] ?? null;
        return key === null ? js`...${value(entry)}` : js`${propertyKey(key)}: ${value(entry)}`;
      });
      return block.constant("object", js`{ ${join(entries)} }`);
    }
    case "field":
      return emitField(block, node);
    case "index":
      if (frame.graph.optimize && frame.graph.proves(node.of, ["object"]) && frame.graph.proves(node.index, ["string"]))
        return emitEntry(block, node);
      return block.attempt("element", call("element", node.of, node.index), node);
    case "absent":
      return js`(${value(node.of)} == null)`;
    case "empty":
      if (frame.graph.proves(node.of, ["string"]) || frame.graph.proves(node.of, ["list"]))
        return js`(${member(value(node.of), "length")} === 0)`;
      return block.constant("empty", call("isEmpty", node.of));
    case "not":
      return emitNegation(block, node.of);
    case "negate":
      return block.constant("negated", call("negate", node.of));
    case "lookup":
      return block.constant("lookup", call("lookup", node.of));
    case "is":
      return js`(${kindTest(block, node.of, value(node.of), node.type)})`;
    case "and":
    case "or":
      return emitLogic(block, node);
    case "conditional": {
      const branch = (chosen: Node) => (inner: Block) => [emitValue(inner, chosen)] as const;
      return emitChoice(block, value(node.condition), branch(node.ifTrue), branch(node.ifFalse))[0];
    }
    case "compare":
      return emitCompare(block, node);
    case "equals":
      return emitEquals(block, node);
    case "oneOf": {
      const item = value(node.of);
      if (node.values.length <= MAX_CHAIN)
        return js`(${join(
          node.values.map((each) => js`${item} === ${each}`),
          js` || `,
        )})`;
      return block.constant(
        "listed",
        js`${module.constant("set", js`/* @__PURE__ */ new Set(${data(node.values)})`)}.has(${item})`,
      );
    }
    case "inList":
    case "position": {
      const item = value(node.item);
      const search = member(value(node.lookup), node.kind === "inList" ? "has" : "position");
      return block.attempt("found", js`${search}(${item}, ${join(node.nullable)})`, node);
    }
    case "attempt":
      return emitIfPossible(block, node.of);
    case "hasKey": {
      const entry = emitEntry(block, node);
      const { shapes } = frame.graph;
      // `validate` would refuse a state with such an entry, so `check` must.
      if (frame.record && isOfState(node.of) && !shapes.within(shapes.element(node.of.shape), KINDS)) {
        const cause = (): Js => js`${`${block.label(node.of)} has an entry that is not plain data`}`;
        block.failIf(js`${entry} !== undefined && !${module.runtime("kindOf")}(${entry})`, cause);
      }
      return js`(${entry} !== undefined)`;
    }
    case "matches":
      return block.constant("matches", js`${emitPattern(module, node.pattern)}.test(${value(node.of)})`);
    case "arithmetic":
      return block.attempt("exact", call(EXACT[node.operator], node.left, node.right), node);
    case "join":
      return block.constant("joined", js`${value(node.left)} + ${value(node.right)}`);
    case "builtin":
      return emitRounding(block, node, (inner) => emitBuiltin(inner, node));
    case "iterate":
      return emitIteration(block, node);
    case "method":
      return block.constant(node.name, js`${member(value(node.of), node.name)}(${values(node.args)})`);
    case "extern":
      return block.attempt(
        node.name,
        js`${module.runtime("callExtern")}(${frame.externs}, ${node.name}, [${values(node.args)}])`,
        node,
      );
    case "view":
      return emitView(frame, node);
    case "run":
      if (frame.commandPolicy) {
        const args = js`${frame.commandPolicy(node.ref)}, [${values(node.args)}], ${frame.externs}`;
        return block.attempt("decision", js`${module.runtime("decideCommand")}(${args})`, node);
      }
      return block.attempt(
        "result",
        js`${frame.externs}[Symbol.for("shield.run")](${node.ref}, [${values(node.args)}])`,
        node,
      );
  }
}
