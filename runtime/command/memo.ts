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
