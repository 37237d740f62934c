import type { Kind } from "../../../runtime/json.ts";
import { type Js, join, js, member } from "../../code/js.ts";
import { describeKinds } from "../../diagnostics/wording.ts";
import type { Node, NodeOf } from "../../optimize/node.ts";
import { KINDS } from "../../shapes.ts";
import type { Block } from "./block.ts";
import { emitValue } from "./value.ts";

const checked = (node: Node): Node => (node.kind === "expect" ? checked(node.of) : node);

/**
 * Whether the value is an object as `JSON.parse` makes them, which settles nearly every case. The first test tells
 * the engine the object's layout, which makes the others free. It is asked once, however many fields are read.
 */
export function emitIsLiteral(block: Block, node: Node, given: Js): Js {
  const subject = checked(node);
  const test = (inner: Block): [Js] => {
    const value = inner === block ? given : emitValue(inner, subject);
    const tests = [
      // With `?.` in place of this, V8 would forget the layout.
      ...(inner.frame.graph.proves(subject, ["object"]) ? [] : [js`${value} != null`]),
      ...(inner.module.options.sealed
        ? [js`(${value}).__proto__ === Object.prototype`]
        : [
            js`${member(value, "constructor")} === Object`,
            js`Object.getPrototypeOf(${value}) === Object.prototype`,
            js`${member(value, "toJSON")} === undefined`,
          ]),
    ];
    return [inner.constant("isLiteral", join(tests, js` && `))];
  };
  return block.once(subject, "{}", () => block.frame.record?.read(block, subject, "{}", test) ?? test(block))[0];
}

/** The kind that the node's value is sure to have here, by its shape or by a check that must have run. */
export function knownKind(block: Block, node: Node): Kind | undefined {
  return KINDS.find((kind) => block.frame.graph.proves(node, [kind])) ?? block.recall<Kind>(checked(node), "kind");
}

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
      if (block.frame.isCompact) return block.lazily(node, "{}", js`${module.runtime("isObject")}(${value})`);
      return js`${emitIsLiteral(block, node, value)} || ${module.runtime("isObject")}(${value})`;
  }
}

function passes(block: Block, { of, kinds }: NodeOf<"expect">, value: Js): Js {
  const { shapes, optimize } = block.frame.graph;
  if (optimize && shapes.within(of.shape, kinds)) return js`${value} !== undefined`;
  const anyOf = (some: readonly Kind[]): Js =>
    join(
      some.map((kind) => kindTest(block, of, value, kind)),
      js` || `,
    );
  if (kinds.length <= 3) return anyOf(kinds);
  const isJson = js`${block.module.runtime("kindOf")}(${value}) !== undefined`;
  const excluded = KINDS.filter((kind) => !kinds.includes(kind));
  const test = excluded.reduce((all, kind) => js`${all} && !(${kindTest(block, of, value, kind)})`, isJson);
  const usual = kinds.filter((kind) => kind === "string" || kind === "number");
  return block.frame.isCompact || usual.length === 0 ? test : js`${anyOf(usual)} || ${test}`;
}

export function emitExpect(block: Block, node: NodeOf<"expect">): Js {
  const { of, kinds } = node;
  const value = emitValue(block, of);
  const known = block.recall<Kind>(checked(of), "kind");
  if (known && kinds.includes(known)) return value;
  const wanted = (): string => (kinds.length > 3 ? "a JSON value" : describeKinds(kinds));
  const cause = (): Js => js`${block.module.runtime("mismatch")}(${block.label(node)}, ${value}, ${wanted()})`;
  block.failIf(js`!(${passes(block, node, value)})`, cause);
  if (kinds.length === 1) block.once(checked(of), "kind", () => kinds[0]);
  return value;
}
