import { BUILTINS, prepare } from "../../builtins/index.ts";
import { data, type Js, join, js, member, propertyKey } from "../../code/js.ts";
import type { RuntimeName } from "../../code/module.ts";
import { emitPattern } from "../../code/pattern.ts";
import type { Operator } from "../../ir/expression.ts";
import { isCostly, type Node, type NodeOf } from "../../optimize/node.ts";
import { isOfState } from "../../optimize/origin.ts";
import { emitDefaults, emitValidator } from "../contract/index.ts";
import type { Block } from "./block.ts";
import { emitChoice, emitIfPossible, emitLogic } from "./branches.ts";
import { emitCompare } from "./compare.ts";
import { emitForErrors, emitRounding } from "./estimate.ts";
import { emitExpect, kindTest } from "./kinds.ts";
import { emitIteration } from "./loops.ts";
import { isOutlined, memoize } from "./memo.ts";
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
  return block.once(node, "", () =>
    isCostly(node) || isOutlined(node)
      ? memoize(block, node, "", (inner): [Js] => [compute(inner, node)])[0]
      : compute(block, node),
  );
}

export function emitNegation(block: Block, condition: Node): Js {
  const { optimize } = block.frame.graph;
  if (optimize && condition.kind === "not") return emitValue(block, condition.of);
  if (optimize && condition.kind === "compare")
    return block.once(condition, "!", () => emitCompare(block, condition, true));
  return js`(!${emitValue(block, condition)})`;
}

function emitField(block: Block, node: NodeOf<"field">): Js {
  const object = emitValue(block, node.of);
  const { compact } = block.frame;
  if (!node.optional) return compact ? member(object, node.name) : block.constant(node.name, member(object, node.name));
  if (compact) return block.constant(node.name, js`${block.module.runtime("own")}(${object}, ${node.name})`);
  // Asking the prototype after the read costs nothing once optimised, where `Object.hasOwn` is always a call.
  const value = block.variable(node.name, member(object, node.name));
  const mayBeInherited = js`${value} !== undefined && ${node.name} in (Object.getPrototypeOf(${object}) ?? {})`;
  block.add(js`if (${mayBeInherited}) ${value} = ${block.module.runtime("own")}(${object}, ${node.name});`);
  return value;
}

function emitBuiltin(block: Block, node: NodeOf<"builtin">): Js {
  const { code, fallible, params, specialize } = BUILTINS[node.name];
  const constants = node.args.map((arg) => (arg.kind === "literal" ? arg.value : undefined));
  const args = node.args.map((arg, at) =>
    emitValue(block, params[at]?.pattern ? block.frame.graph.literal(prepare(params[at], constants[at] ?? null)) : arg),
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
      return emitExpect(block, node, value(node.of));
    case "conforms":
      return block.constant("conforms", js`${emitValidator(module, node.to, node)}(${value(node.of)})`);
    case "typed": {
      const fill = emitDefaults(module, node.to, node);
      return fill ? block.constant("filled", js`${fill}(${value(node.of)})`) : value(node.of);
    }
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
      return block.attempt(
        "equal",
        js`${module.runtime("equals")}(${values([node.left, node.right])}, ${join(node.nullable)})`,
        node,
      );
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
      const position = block.attempt(
        "position",
        js`${value(node.lookup)}.position(${item}, ${join(node.nullable)})`,
        node,
      );
      return node.kind === "position" ? position : js`(${position} !== -1)`;
    }
    case "attempt":
      return emitIfPossible(block, node.of);
    case "hasKey": {
      const key = value(node.key);
      const entry = block.constant("entry", js`${module.runtime("own")}(${value(node.of)}, ${key})`);
      // `validate` would refuse a state with such an entry, so `check` must.
      if (frame.stateSlot && isOfState(node.of)) {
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
