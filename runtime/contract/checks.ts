import { countCodePoints } from "../values/counting.ts";

/** Whether the text has from `min` to `max` code points. It counts them only when its length leaves that open. */
export function hasLength(text: string, min: number, max: number): boolean {
  const units = text.length;
  if (units <= max && units >= 2 * min) return true;
  if (units < min || units > 2 * max) return false;
  const points = countCodePoints(text);
  return points >= min && points <= max;
}

type Check<Result> = (value: unknown, depth: number) => Result;

let results: Map<Check<unknown>, Map<unknown, unknown>[]> | undefined;

/**
 * Runs a check once for each value and depth. Without it, nested unions whose options look alike would try every
 * combination. Results last only until the outermost call returns, because the value may change after that.
 */
export function checkOnce<Result>(check: Check<Result>, value: unknown, depth: number): Result {
  const outer = results;
  results ??= new Map();
  try {
    const byDepth = results.get(check) ?? [];
    const byValue = byDepth[depth] ?? new Map<unknown, unknown>();
    byDepth[depth] = byValue;
    results.set(check, byDepth);
    const result = (byValue.get(value) as Result | undefined) ?? check(value, depth);
    byValue.set(value, result);
    return result;
  } finally {
    results = outer;
  }
}
