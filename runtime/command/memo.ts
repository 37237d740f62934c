const MAX_ENTRIES = 4096;

/** Remembers a function's results. Keys can come from the line, so the memory is bounded. */
export function memoize<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      if (results.size >= MAX_ENTRIES) results.clear();
      result = compute(key);
      if (key.length < MAX_ENTRIES) results.set(key, result);
    }
    return result;
  };
}

const MAX_ALIKE = 32;

function isSame(a: readonly string[], b: readonly string[]): boolean {
  let same = a.length === b.length;
  for (let index = 0; same && index < a.length; index++) same = a[index] === b[index];
  return same;
}

/** The same for a list of texts, which is known by its items, as the list itself may be new or have changed. */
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
