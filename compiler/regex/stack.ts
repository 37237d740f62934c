import { type AST, visitRegExpAST } from "@eslint-community/regexpp";
import { charactersOf } from "./characters.ts";

/** No text below this length can fill the engine's backtracking stack. */
export const STACK_SAFE_LENGTH = 20_000;
/** The most repetitions that may each leave an entry on it. */
const MAX_STACKED = 200_000;

/** V8 runs a plain loop over one code unit without its stack. */
function isStackless({ element, min, max }: AST.Quantifier, flags: string): boolean {
  if (element.type === "Assertion" || element.type === "Backreference" || "alternatives" in element) return false;
  const isOneUnit = !flags.includes("u") || charactersOf(element, flags).every(([, last]) => last < 0xd800);
  return isOneUnit && min <= 3 && max === Number.POSITIVE_INFINITY;
}

/** Whether a text of several megabytes could overflow the engine's backtracking stack. */
export function canFillStack(pattern: AST.Pattern, flags: string): boolean {
  let repetitions = [1];
  let fills = false;
  visitRegExpAST(pattern, {
    onQuantifierEnter(node) {
      const [outer = 1] = repetitions;
      fills ||= outer * node.max > MAX_STACKED && !(outer === 1 && isStackless(node, flags));
      repetitions = [outer * node.max, ...repetitions];
    },
    onQuantifierLeave: () => repetitions.shift(),
  });
  return fills;
}
