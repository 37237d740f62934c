import type { Pattern } from "../../runtime/shape.ts";
import { linearPattern, type Matcher, type Translation } from "../../runtime/values/re2.ts";
import { data, type Js, js, trustedCode } from "../emit/js.ts";
import type { ModuleBuilder } from "../emit/module.ts";
import { unrolledSize } from "./automaton.ts";
import { backtracksLinearly, canFillStack } from "./backtracking.ts";
import { parsePattern } from "./parse.ts";
import { translate } from "./translate.ts";

/** RE2 writes out every repetition, and its time for each character grows with the result. */
const MAX_UNROLLED_SIZE = 20_000;
const MAX_REMEMBERED = 1024;

/** The engine's own matcher, RE2, or the first for short texts and the second for long ones. */
type Plan =
  | { readonly native: RegExp; readonly translation?: undefined }
  | { readonly native?: RegExp; readonly translation: Translation };

const plans = new Map<string, Plan>();

function choosePlan({ source, flags }: Pattern): Plan {
  const tree = parsePattern({ source, flags });
  const native = backtracksLinearly(tree, flags) ? new RegExp(source, flags) : undefined;
  if (native && !canFillStack(tree, flags)) return { native };
  if (unrolledSize(tree, Number.POSITIVE_INFINITY) > MAX_UNROLLED_SIZE) {
    throw new SyntaxError(`the pattern has more than ${MAX_UNROLLED_SIZE} parts once its repetitions are written out`);
  }
  return { native, translation: translate(tree, flags) };
}

function planFor(pattern: Pattern): Plan {
  const key = JSON.stringify([pattern.source, pattern.flags]);
  const plan = plans.get(key) ?? choosePlan(pattern);
  if (plans.size >= MAX_REMEMBERED) plans.clear();
  plans.set(key, plan);
  return plan;
}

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
  const plan = planFor(pattern);
  return plan.translation ? linearPattern(plan.translation, plan.native) : plan.native;
}

/** The engine escapes slashes and line breaks when it prints a pattern, so nothing in one can end the literal. */
const literal = (native: RegExp): Js => trustedCode(String(native));

/** The name of a module constant whose `.test(text)` is that of `compilePattern`. */
export function emitPattern(module: ModuleBuilder, pattern: Pattern): Js {
  const { native, translation } = planFor(pattern);
  if (!translation) return module.constant("pattern", literal(native));
  const args = native ? js`${data(translation)}, ${literal(native)}` : data(translation);
  return module.constant("pattern", js`/* @__PURE__ */ ${module.runtime("linearPattern")}(${args})`);
}
