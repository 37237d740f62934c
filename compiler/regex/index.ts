import type { AST } from "@eslint-community/regexpp";
import type { Pattern } from "../../runtime/shape.ts";
import { type LookMachine, lookAroundPattern } from "../../runtime/values/look-around.ts";
import { memoize } from "../../runtime/values/memoize.ts";
import { linearPattern, type Matcher, type Translation } from "../../runtime/values/re2.ts";
import { unrolledSize } from "./automaton.ts";
import { backtracksLinearly } from "./backtracking.ts";
import { hasLookAround, lookMachine } from "./look-around.ts";
import { parsePattern } from "./parse.ts";
import { harmlessLength } from "./short-texts.ts";
import { canFillStack, STACK_SAFE_LENGTH } from "./stack.ts";
import { translate } from "./translate.ts";

/** RE2 writes out every repetition, and its time for each character grows with the result. */
const MAX_UNROLLED_SIZE = 20_000;
const MAX_REMEMBERED = 1024;

interface Plan {
  readonly tree: AST.Pattern;
  readonly native: RegExp;
  /** Absent if the engine's own matcher is safe on every text. */
  readonly fallback?: { readonly translation: Translation; readonly fromLength: number };
  /** RE2 has no look-around, so such a pattern runs on this. */
  readonly machine?: LookMachine;
}

export function checkSize(tree: AST.Pattern): void {
  if (unrolledSize(tree, Number.POSITIVE_INFINITY) > MAX_UNROLLED_SIZE) {
    throw new SyntaxError(`the pattern has more than ${MAX_UNROLLED_SIZE} parts once its repetitions are written out`);
  }
}

function choosePlan({ source, flags }: Pattern): Plan {
  const tree = parsePattern({ source, flags });
  const native = new RegExp(source, flags);
  if (hasLookAround(tree)) {
    checkSize(tree);
    return { tree, native, machine: lookMachine(tree, flags) };
  }
  const isLinear = backtracksLinearly(tree, flags);
  if (isLinear && !canFillStack(tree, flags)) return { tree, native };
  checkSize(tree);
  const fromLength = isLinear ? STACK_SAFE_LENGTH : harmlessLength(tree, flags);
  return { tree, native, fallback: { translation: translate(tree, flags), fromLength } };
}

const planOfJson = memoize((pattern) => choosePlan(JSON.parse(pattern)), MAX_REMEMBERED);

export const planFor = ({ source, flags }: Pattern): Plan => planOfJson(JSON.stringify({ source, flags }));

/** Why the pattern cannot be used, if it cannot. */
export function patternProblem(pattern: Pattern): string | undefined {
  try {
    planFor(pattern);
    return undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return error.message.replace(/^Invalid regular expression: .*: (.)/s, (_, initial) => initial.toLowerCase());
  }
}

/** Matches as JavaScript does, in linear time. Throws a SyntaxError if the pattern has a problem. */
export function compilePattern(pattern: Pattern): Matcher {
  const { native, fallback, machine } = planFor(pattern);
  if (machine) return lookAroundPattern(machine);
  return fallback ? linearPattern(fallback.translation, native, fallback.fromLength) : native;
}

/** The reverse of `patternText`, which is how a built-in is given a pattern. */
export function readPatternText(text: string): Pattern {
  const end = text.lastIndexOf("/");
  return { source: text.slice(1, end), flags: text.slice(end + 1) };
}
