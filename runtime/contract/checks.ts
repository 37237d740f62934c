/** Whether the text has from `min` to `max` code points. It counts them only when its length leaves that open. */
export function hasLength(text: string, min: number, max: number): boolean {
  const units = text.length;
  if (units <= max && units >= 2 * min) return true;
  if (units < min || units > 2 * max) return false;
  let points = 0;
  for (let index = 0; index < units; points++) index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  return points >= min && points <= max;
}

export const hasOnlyKeys = (object: object, keys: ReadonlySet<string>): boolean =>
  Object.keys(object).every((key) => keys.has(key));

type Check = (value: unknown, depth: number) => boolean;

let results: Map<Check, Map<unknown, boolean>[]> | undefined;

/**
 * Runs a check once for each value and depth. Without it, nested unions whose options look alike would try every
 * combination. Results last only until the outermost call returns, because the value may change after that.
 */
export function checkOnce(check: Check, value: unknown, depth: number): boolean {
  const outer = results;
  results ??= new Map();
  try {
    const byDepth = results.get(check) ?? [];
    const byValue = byDepth[depth] ?? new Map<unknown, boolean>();
    byDepth[depth] = byValue;
    results.set(check, byDepth);
    const result = byValue.get(value) ?? check(value, depth);
    byValue.set(value, result);
    return result;
  } finally {
    results = outer;
  }
}
