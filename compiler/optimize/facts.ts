import type { Shape } from "../../runtime/shape.ts";
import { BUILTINS, type Builtin, ITERATIONS, type IterationBuiltin, resultOf } from "../builtins/index.ts";
import { ANY, NEVER, PLAIN, unionOf } from "../shapes.ts";
import { type Facts, type Loop, type Node, type Operation, operands } from "./node.ts";
import { type Shapes, shapeOfLiteral } from "./shapes.ts";

export const certain = (shape: Shape, fractional = false): Facts => ({ shape, optional: false, fractional });

/** An agent's `session`, which is known by this very shape. The runtime's own object stands for it. */
export const SESSION: Shape = {
  kind: "object",
  fields: [
    { name: "now", shape: PLAIN.number },
    { name: "tool", shape: PLAIN.string },
  ],
};

export const UNCHECKED: Facts = { shape: ANY, optional: true, fractional: false };

/** Some of a list's items. What its contract says of its length no longer holds. */
const partOf = (list: Node, shapes: Shapes): Facts =>
  certain({ kind: "list", item: shapes.element(list.shape) }, list.fractional);

function builtinFacts(builtin: Builtin, first: Node, fractional: boolean, shapes: Shapes): Facts {
  const result = resultOf(builtin, first.shape, shapes);
  const isTextual = shapes.within(result.kind === "list" ? result.item : result, ["string", "bool"]);
  // An integer may be one that no double holds, which a contract's `int` would refuse.
  return certain(
    result.kind === "number" ? PLAIN.number : result,
    !isTextual && (fractional || !!builtin.makesFractions),
  );
}

function iterationFacts(
  result: IterationBuiltin["result"],
  { list, item, body }: Loop & { body: Node },
  shapes: Shapes,
): Facts {
  switch (result) {
    case "bool":
      return certain(PLAIN.bool);
    case "int":
      return certain(PLAIN.number);
    case "item":
      return { shape: item.shape, optional: true, fractional: list.fractional };
    case "receiver":
      return partOf(list, shapes);
    case "bodies":
      return certain({ kind: "list", item: body.shape }, body.fractional);
  }
}

/** What an operation's result is known to be, given what its operands are. */
export function deriveFacts(operation: Operation, shapes: Shapes): Facts {
  const fractional = operands(operation).some((operand) => operand.fractional);
  switch (operation.kind) {
    case "literal":
      return certain(shapeOfLiteral(operation.value));
    case "nothing":
      return { ...UNCHECKED, shape: NEVER };
    case "input":
    case "variable":
    case "lookup":
    case "method":
    case "view":
    case "extern":
    case "run":
      return UNCHECKED;
    case "attempt":
      return { ...UNCHECKED, fractional };
    case "position":
      return certain(PLAIN.number);
    case "expect":
      return certain(shapes.narrow(operation.of.shape, operation.kinds), fractional);
    case "typed":
      return certain(operation.to, fractional);
    case "sequence": {
      const { result } = operation;
      return { shape: result.shape, optional: result.optional, fractional: result.fractional };
    }
    case "list": {
      const items = operation.items.map(({ shape }, at) => (operation.spreads[at] ? shapes.element(shape) : shape));
      return certain({ kind: "list", item: unionOf(items, NEVER) }, fractional);
    }
    case "object":
      return certain(PLAIN.object, fractional);
    case "field":
      return { ...shapes.field(operation.of.shape, operation.name), fractional };
    case "index":
      return { shape: shapes.element(operation.of.shape), optional: true, fractional: operation.of.fractional };
    case "conditional": {
      const { ifTrue, ifFalse } = operation;
      return {
        shape: unionOf([ifTrue.shape, ifFalse.shape]),
        optional: ifTrue.optional || ifFalse.optional,
        fractional: ifTrue.fractional || ifFalse.fractional,
      };
    }
    case "negate":
      return certain(PLAIN.number, fractional);
    case "arithmetic":
      return certain(PLAIN.number, true);
    case "join":
      return certain(PLAIN.string);
    case "builtin":
      return builtinFacts(BUILTINS[operation.name], operation.args[0] as Node, fractional, shapes);
    case "iterate":
      return iterationFacts(ITERATIONS[operation.name].result, operation, shapes);
    case "conforms":
    case "assert":
    case "absent":
    case "empty":
    case "not":
    case "is":
    case "and":
    case "or":
    case "compare":
    case "equals":
    case "oneOf":
    case "inList":
    case "hasKey":
    case "matches":
      return certain(PLAIN.bool);
  }
}
