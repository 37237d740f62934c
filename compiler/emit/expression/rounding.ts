import { type Js, js } from "../../code/js.ts";
import type { NodeOf } from "../../optimize/node.ts";
import type { Block } from "./block.ts";
import { emitChoice } from "./branches.ts";
import { emitEstimate, tolerance } from "./estimate.ts";

const ROUNDERS: Readonly<Record<string, Js>> = { floor: js`Math.floor`, ceil: js`Math.ceil`, round: js`Math.round` };

/** A decimal with at most this many digits is the one that its nearest double prints as. */
const MAX_DIGITS = 15;

/** Rounds a computed number from its estimate, if both ends of that round alike, and otherwise `exactly`. */
export function emitRounding(block: Block, node: NodeOf<"builtin">, exactly: (block: Block) => Js): Js {
  const [number, given] = node.args;
  const rounder = ROUNDERS[node.name];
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
