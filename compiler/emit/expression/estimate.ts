import type { Node, NodeOf } from "../../optimize/node.ts";
import { type Js, join, js } from "../js.ts";
import type { Block } from "./block.ts";
import { emitChoice } from "./branches.ts";
import { emitLoop } from "./loops.ts";
import { memoize } from "./memo.ts";
import { emitValue } from "./value.ts";

/** A double, and a bound on its distance from the exact number. An overflow makes the bound infinite or NaN. */
export type Estimate = readonly [value: Js, error: Js];

/** Nine times what one rounding can lose, which leaves room for the rounding in the bounds themselves. */
const RELATIVE_ERROR = 1e-15;
/** Covers underflow, and is large enough that the product of two bounds is no subnormal, which would be slow. */
const ABSOLUTE_ERROR = 1e-150;

const rounding = (value: Js): Js => js`Math.abs(${value}) * ${RELATIVE_ERROR} + ${ABSOLUTE_ERROR}`;

function rounded(block: Block, hint: string, formula: Js, carried: (result: Js) => Js): Estimate {
  const value = block.constant(hint, formula);
  return [value, block.constant("error", js`${carried(value)} + ${rounding(value)}`)];
}

function estimateArithmetic(block: Block, node: NodeOf<"arithmetic">): Estimate | undefined {
  if (node.operator === "%") return undefined;
  const [a, aError] = emitEstimate(block, node.left);
  const [b, bError] = emitEstimate(block, node.right);
  switch (node.operator) {
    case "+":
      return rounded(block, "sum", js`${a} + ${b}`, () => js`${aError} + ${bError}`);
    case "-":
      return rounded(block, "difference", js`${a} - ${b}`, () => js`${aError} + ${bError}`);
    case "*":
      return rounded(
        block,
        "product",
        js`${a} * ${b}`,
        () => js`Math.abs(${a}) * ${bError} + (Math.abs(${b}) + ${bError}) * ${aError}`,
      );
    case "/": {
      if (node.right.kind !== "literal" || node.right.value === 0) {
        const maybeZero = block.child();
        maybeZero.failIf(
          js`${emitValue(maybeZero, node.right)} === 0`,
          () => js`${`${block.label(node)}: division by zero`}`,
        );
        block.nest(js`if (!(Math.abs(${b}) > ${bError}))`, maybeZero);
      }
      const least = js`Math.max(0, Math.abs(${b}) - ${bError})`;
      return rounded(
        block,
        "quotient",
        js`${a} / ${b}`,
        (quotient) => js`(${aError} + Math.abs(${quotient}) * ${bError}) / ${least}`,
      );
    }
  }
}

function estimateSum(block: Block, addends: NodeOf<"iterate">): Estimate {
  const [total, error] = [block.variable("total", js`0`), block.variable("error", js`0`)];
  emitLoop(block, addends, (body) => {
    const [addend, addendError] = emitEstimate(body, addends.body);
    body.add(js`${total} += ${addend};`);
    body.add(js`${error} += ${addendError} + ${rounding(total)};`);
  });
  return [total, error];
}

function estimateBuiltin(block: Block, node: NodeOf<"builtin">): Estimate | undefined {
  const [first] = node.args as [Node];
  if (node.name === "sum" && first.kind === "iterate")
    return memoize(block, node, "~", (inner) => estimateSum(inner, first));
  const isExtreme = (node.name === "min" || node.name === "max") && node.args.length > 1;
  if (!isExtreme && node.name !== "abs") return undefined;
  const args = node.args.map((arg) => emitEstimate(block, arg));
  const operation = node.name === "abs" ? js`Math.abs` : node.name === "min" ? js`Math.min` : js`Math.max`;
  const value = block.constant(node.name, js`${operation}(${join(args.map(([each]) => each))})`);
  return [
    value,
    block.constant(
      "error",
      join(
        args.map(([, error]) => error),
        js` + `,
      ),
    ),
  ];
}

function estimateOperation(block: Block, node: Node): Estimate | undefined {
  if (node.kind === "arithmetic") return estimateArithmetic(block, node);
  if (node.kind === "builtin") return estimateBuiltin(block, node);
  if (node.kind === "negate") {
    const [value, error] = emitEstimate(block, node.of);
    return [block.constant("negated", js`-${value}`), error];
  }
  if (node.kind === "conditional") {
    const branch = (chosen: Node) => (inner: Block) => emitEstimate(inner, chosen);
    return emitChoice(block, emitValue(block, node.condition), branch(node.ifTrue), branch(node.ifFalse));
  }
  if (node.kind !== "sequence") return undefined;
  for (const each of node.first) emitForErrors(block, each);
  return emitEstimate(block, node.result);
}

/** A number in doubles. It fails exactly where computing it exactly would. */
export function emitEstimate(block: Block, node: Node): Estimate {
  return block.once(node, "~", () => {
    const estimate = node.fractional ? estimateOperation(block, node) : undefined;
    if (estimate) return estimate;
    const exact = emitValue(block, node);
    if (node.kind === "literal") {
      const error = Number.isSafeInteger(node.value)
        ? 0
        : Math.abs(node.value as number) * RELATIVE_ERROR + ABSOLUTE_ERROR;
      return [exact, js`${error}`];
    }
    const value = node.fractional
      ? block.constant("nearest", js`${block.module.runtime("approximate")}(${exact})`)
      : exact;
    return [value, js`(${rounding(value)})`];
  });
}

/** Evaluates a node whose value may never be needed, in the cheapest way that finds its errors. */
export function emitForErrors(block: Block, node: Node): void {
  const { graph } = block.frame;
  if (graph.optimize && node.fractional && graph.proves(node, ["number"])) emitEstimate(block, node);
  else emitValue(block, node);
}
