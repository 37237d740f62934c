import { BUILTINS } from "../../builtins/index.ts";
import { type Js, join, js, member } from "../../code/js.ts";
import type { Node, NodeOf } from "../../optimize/node.ts";
import type { Block } from "./block.ts";
import { emitChoice } from "./branches.ts";
import { type Accumulator, emitPasses } from "./loops.ts";
import { memoize } from "./memo.ts";
import { emitValue } from "./value.ts";

/**
 * A number computed in doubles, and its scale: the same computation with nothing cancelling. The double is within
 * `roundings × ROUNDING × scale` of the exact number. After an overflow the scale is infinite or NaN.
 */
type Estimate = readonly [value: Js, scale: Js];

/** Nine times what one rounding can lose, which leaves room for the errors of errors. */
const ROUNDING = 1e-15;
/** No scale is smaller, which covers underflow. The product of two is no subnormal, which would be slow. */
const LEAST_SCALE = 1e-150;

const counted = new WeakMap<Node, number>();

/** An upper bound on the roundings that add up in the node's estimate. It is known before the values are. */
function roundings(node: Node): number {
  const count = counted.get(node) ?? parts(node).reduce((total, part) => total + roundings(part), 1);
  counted.set(node, count);
  return count;
}

function parts(node: Node): readonly Node[] {
  if (!node.fractional) return [];
  if (node.kind === "arithmetic") return [node.left, node.right];
  if (node.kind === "conditional") return [node.ifTrue, node.ifFalse];
  if (node.kind === "builtin") return node.args;
  if (node.kind === "negate") return [node.of];
  if (node.kind === "iterate") return [node.body];
  return node.kind === "sequence" ? [node.result] : [];
}

/** What to multiply the nodes' scales by, to bound their errors. From 1 up, nothing is ever clear. */
export const tolerance = (...nodes: Node[]): number =>
  Number(Math.min(2, Math.max(...nodes.map(roundings)) * ROUNDING).toPrecision(2));

function estimateQuotient(
  block: Block,
  node: NodeOf<"arithmetic">,
  [a, aScale]: Estimate,
  [b, bScale]: Estimate,
): Estimate {
  const least = block.constant("least", js`Math.abs(${b}) - ${bScale} * ${tolerance(node.right)}`);
  if (node.right.kind !== "literal" || node.right.value === 0) {
    const maybeZero = block.child();
    maybeZero.failIf(
      js`${emitValue(maybeZero, node.right)} === 0`,
      () => js`${`${block.label(node)}: division by zero`}`,
    );
    block.nest(js`if (!(${least} > 0))`, maybeZero);
  }
  const value = block.constant("quotient", js`${a} / ${b}`);
  return [
    value,
    block.constant("scale", js`(${aScale} + Math.abs(${value}) * ${bScale}) / Math.max(0, ${least}) + ${LEAST_SCALE}`),
  ];
}

function estimateArithmetic(block: Block, node: NodeOf<"arithmetic">): Estimate | undefined {
  if (node.operator === "%") return undefined;
  const [left, right] = [emitEstimate(block, node.left), emitEstimate(block, node.right)];
  const [[a, aScale], [b, bScale]] = [left, right];
  switch (node.operator) {
    case "+":
      return [block.constant("sum", js`${a} + ${b}`), block.constant("scale", js`${aScale} + ${bScale}`)];
    case "-":
      return [block.constant("difference", js`${a} - ${b}`), block.constant("scale", js`${aScale} + ${bScale}`)];
    case "*":
      return [
        block.constant("product", js`${a} * ${b}`),
        block.constant("scale", js`${aScale} * ${bScale} + ${LEAST_SCALE}`),
      ];
    case "/":
      return estimateQuotient(block, node, left, right);
  }
}

/** The number of additions is not known beforehand, so each adds what it may lose to the scale. */
export function estimatedSum(block: Block, addends: NodeOf<"iterate">): Accumulator<Estimate> {
  const [total, scale] = [block.variable("total", js`0`), block.variable("scale", js`0`)];
  const fill = (body: Block): void => {
    const [addend, addendScale] = emitEstimate(body, addends.body);
    body.add(js`${total} += ${addend};`);
    body.add(js`${scale} += ${addendScale} + Math.abs(${total});`);
  };
  return { loop: addends, fill, result: [total, scale] };
}

function estimateBuiltin(block: Block, node: NodeOf<"builtin">): Estimate | undefined {
  const [first] = node.args as [Node];
  const { shortcut, params } = BUILTINS[node.name];
  if (shortcut?.kind === "total" && first.kind === "iterate") {
    const sum = estimatedSum(block, first);
    emitPasses(block, [sum]);
    return sum.result;
  }
  // With fewer arguments, the first may be a list.
  if (shortcut?.kind !== "estimate" || node.args.length < params.length) return undefined;
  const args = node.args.map((arg) => emitEstimate(block, arg));
  const value = block.constant(node.name, js`${member(js`Math`, shortcut.math)}(${join(args.map(([each]) => each))})`);
  const scale = join(
    args.map(([, each]) => each),
    js` + `,
  );
  return [value, args.length > 1 ? block.constant("scale", scale) : scale];
}

function estimateOperation(block: Block, node: Node): Estimate | undefined {
  if (node.kind === "arithmetic") return estimateArithmetic(block, node);
  if (node.kind === "builtin") return estimateBuiltin(block, node);
  if (node.kind === "negate") {
    const [value, scale] = emitEstimate(block, node.of);
    return [block.constant("negated", js`-${value}`), scale];
  }
  if (node.kind === "conditional") {
    const branch = (chosen: Node) => (inner: Block) => emitEstimate(inner, chosen);
    return emitChoice(block, emitValue(block, node.condition), branch(node.ifTrue), branch(node.ifFalse));
  }
  if (node.kind !== "sequence") return undefined;
  for (const each of node.first) emitForErrors(block, each);
  return emitEstimate(block, node.result);
}

const withOwnScale = (value: Js): Estimate => [value, js`(Math.abs(${value}) + ${LEAST_SCALE})`];

/** A number in doubles. It fails exactly where computing it exactly would. */
export function emitEstimate(block: Block, node: Node): Estimate {
  if (node.kind === "literal") return [emitValue(block, node), js`${Math.abs(node.value as number) + LEAST_SCALE}`];
  if (!node.fractional) return block.once(node, "~", () => withOwnScale(emitValue(block, node)));
  const estimate = (inner: Block): Estimate =>
    estimateOperation(inner, node) ??
    withOwnScale(inner.constant("nearest", js`${inner.module.runtime("approximate")}(${emitValue(inner, node)})`));
  const { record } = block.frame;
  return block.once(node, "~", () => record?.read(block, node, "~", estimate) ?? memoize(block, node, "~", estimate));
}

/** Evaluates a node whose value may never be needed, in the cheapest way that finds its errors. */
export function emitForErrors(block: Block, node: Node): void {
  const { graph } = block.frame;
  if (graph.optimize && node.fractional && graph.proves(node, ["number"])) emitEstimate(block, node);
  else emitValue(block, node);
}

/** A decimal with at most this many digits is the one that its nearest double prints as. */
const MAX_DIGITS = 15;

/** Rounds a computed number from its estimate, if both ends of that round alike, and otherwise `exactly`. */
export function emitRounding(block: Block, node: NodeOf<"builtin">, exactly: (block: Block) => Js): Js {
  const [number, given] = node.args;
  const { shortcut } = BUILTINS[node.name];
  const rounder = shortcut?.kind === "rounding" && member(js`Math`, shortcut.math);
  const places = given ? (given.kind === "literal" ? (given.value as number) : Number.NaN) : 0;
  const hasUsualPlaces = Number.isInteger(places) && places >= 0 && places <= MAX_DIGITS;
  if (!block.frame.graph.optimize || !rounder || !number?.fractional || !hasUsualPlaces) return exactly(block);

  const [value, scale] = emitEstimate(block, number);
  const unit = Number(`1e${places}`);
  const error = block.constant("error", js`${scale} * ${tolerance(number)}`);
  const low = block.constant("low", js`${rounder}((${value} - ${error}) * ${unit})`);
  const isClear = js`${low} === ${rounder}((${value} + ${error}) * ${unit}) && Math.abs(${low}) < ${10 ** MAX_DIGITS}`;
  return emitChoice(
    block,
    isClear,
    (): [Js] => [js`${low} / ${unit} + 0`],
    (inner): [Js] => [exactly(inner)],
  )[0];
}
