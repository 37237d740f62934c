import { memoize } from "../values/memoize.ts";

const MAX_ALIKE = 32;

function isSame(a: readonly string[], b: readonly string[]): boolean {
  let same = a.length === b.length;
  for (let index = 0; same && index < a.length; index++) same = a[index] === b[index];
  return same;
}

/** `memoize` for a list of texts, which is known by its items, as the list itself may be new or have changed. */
export function memoizeList<Result>(
  compute: (texts: readonly string[]) => Result,
): (texts: readonly string[]) => Result {
  const startingWith = memoize((): { texts: readonly string[]; result: Result }[] => []);
  return (texts) => {
    const entries = startingWith(texts[0] ?? "");
    for (const entry of entries) if (isSame(entry.texts, texts)) return entry.result;
    const result = compute(texts);
    if (entries.push({ texts: [...texts], result }) > MAX_ALIKE) entries.shift();
    return result;
  };
}
