const MAX_ENTRIES = 4096;

/** Remembers a function's results. Keys can come from the input, so the memory is bounded. */
export function memoize<Result>(compute: (key: string) => Result, most = MAX_ENTRIES): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      if (results.size >= most) results.clear();
      result = compute(key);
      if (key.length < MAX_ENTRIES) results.set(key, result);
    }
    return result;
  };
}
