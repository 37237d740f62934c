import type { Kind } from "../../../runtime/json.ts";
import { type Js, join, js, member } from "../../code/js.ts";
import { describeKinds } from "../../diagnostics/wording.ts";
import type { Node, NodeOf } from "../../optimize/node.ts";
import { KINDS } from "../../shapes.ts";
import type { Block } from "./block.ts";

/** Settles nearly every case. The first test tells the engine the object's layout, which makes the others free. */
const isLiteralObject = (value: Js): Js =>
  js`(${value}?.constructor === Object && Object.getPrototypeOf(${value}) === Object.prototype && ${member(value, "toJSON")} === undefined)`;

export function kindTest(block: Block, node: Node, value: Js, kind: Kind | "int"): Js {
  const { module } = block;
  switch (kind) {
    case "string":
      return js`typeof ${value} === "string"`;
    case "bool":
      return js`typeof ${value} === "boolean"`;
    case "null":
      return js`${value} === null`;
    case "list":
      return js`Array.isArray(${value})`;
    case "number":
      return node.fractional ? js`${module.runtime("isNumber")}(${value})` : js`Number.isFinite(${value})`;
    case "int":
      return node.fractional ? js`${module.runtime("isInteger")}(${value})` : js`Number.isInteger(${value})`;
    case "object":
      if (block.frame.compact) return js`${module.runtime("isObject")}(${value})`;
      return js`${isLiteralObject(value)} || ${module.runtime("isObject")}(${value})`;
  }
}

function passes(block: Block, { of, kinds }: NodeOf<"expect">, value: Js): Js {
  const { shapes, optimize } = block.frame.graph;
  if (optimize && shapes.within(of.shape, kinds)) return js`${value} !== undefined`;
  if (kinds.length <= 3) {
    return join(
      kinds.map((kind) => kindTest(block, of, value, kind)),
      js` || `,
    );
  }
  const isJson = js`${block.module.runtime("kindOf")}(${value}) !== undefined`;
  const excluded = KINDS.filter((kind) => !kinds.includes(kind));
  return excluded.reduce((test, kind) => js`${test} && !(${kindTest(block, of, value, kind)})`, isJson);
}

export function emitExpect(block: Block, node: NodeOf<"expect">, value: Js): Js {
  const wanted = node.kinds.length > 3 ? "a JSON value" : describeKinds(node.kinds);
  const cause = (): Js => js`${block.module.runtime("mismatch")}(${block.label(node)}, ${value}, ${wanted})`;
  block.failIf(js`!(${passes(block, node, value)})`, cause);
  return value;
}
