import { BUILTINS } from "../../builtins/index.ts";
import { type Js, js } from "../../code/js.ts";
import type { RuntimeName } from "../../code/module.ts";
import type { Comparison } from "../../ir/expression.ts";
import type { Node, NodeOf } from "../../optimize/node.ts";
import type { Block } from "./block.ts";
import { emitChoice } from "./branches.ts";
import { emitEstimate, tolerance } from "./estimate.ts";
import { emitIteration } from "./loops.ts";
import { emitValue } from "./value.ts";

const SIGNS: Readonly<Record<Comparison, Js>> = {
  "==": js`===`,
  "!=": js`!==`,
  "<": js`<`,
  "<=": js`<=`,
  ">": js`>`,
  ">=": js`>=`,
};

const OPPOSITES: Readonly<Record<Comparison, Comparison>> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};

interface TextCount {
  readonly text: Node;
  readonly compare: RuntimeName;
}

function textCount(block: Block, node: Node): TextCount | undefined {
  if (node.kind !== "builtin" || block.repeats(node)) return undefined;
  const [{ shortcut }, [text]] = [BUILTINS[node.name], node.args];
  const countsText = shortcut?.kind === "count" && text && block.frame.graph.proves(text, ["string"]);
  return countsText ? { text, compare: shortcut.compare } : undefined;
}

/** A side of a comparison. A count that is compared with a literal need only go just past it. */
function side(block: Block, node: Node, other: Node): Js {
  const isLoneCount = node.kind === "iterate" && node.name === "count" && node.uses === 1 && !block.repeats(node);
  const mayStop = isLoneCount && other.kind === "literal" && node.reads.has("proposal");
  return mayStop && !block.recall(node, "")
    ? emitIteration(block, node, other.value as number)
    : emitValue(block, node);
}

function compareDoubles(block: Block, sign: Js, left: Node, right: Node): Js {
  const [leftCount, rightCount] = [textCount(block, left), textCount(block, right)];
  const a = leftCount ? emitValue(block, leftCount.text) : side(block, left, right);
  const b = rightCount && !leftCount ? emitValue(block, rightCount.text) : side(block, right, left);
  if (leftCount) return block.constant("counted", js`${block.module.runtime(leftCount.compare)}(${a}, ${b}) ${sign} 0`);
  if (rightCount)
    return block.constant("counted", js`0 ${sign} ${block.module.runtime(rightCount.compare)}(${b}, ${a})`);
  return js`(${a} ${sign} ${b})`;
}

/** No operand can be NaN, so a comparison is negated by its opposite. */
export function emitCompare(block: Block, node: NodeOf<"compare">, negated = false): Js {
  const { left, right } = node;
  const operator = negated ? OPPOSITES[node.operator] : node.operator;
  const sign = SIGNS[operator];
  const exactly = (inner: Block): [Js] => [
    js`(${inner.module.runtime("compare")}(${emitValue(inner, left)}, ${emitValue(inner, right)}) ${sign} 0)`,
  ];
  const { graph } = block.frame;
  if (!graph.optimize) return exactly(block)[0];
  // Distinct doubles print as distinct decimals, in the same order, so comparing two of them is already exact.
  if (!(left.fractional || right.fractional) || !graph.proves(left, ["number"]))
    return compareDoubles(block, sign, left, right);

  const [a, aScale] = emitEstimate(block, left);
  const [b, bScale] = emitEstimate(block, right);
  const isClear = js`Math.abs(${a} - ${b}) > (${aScale} + ${bScale}) * ${tolerance(left, right)}`;
  return emitChoice(block, isClear, (): [Js] => [js`${a} ${sign} ${b}`], exactly)[0];
}
