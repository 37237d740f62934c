const MAX_ENTRIES = 4096;
/** A key counts as one more entry for each so many characters. */
const KEY_LENGTH = 1024;

/** Remembers a function's results. Keys can come from the input, so the memory is bounded. */
export function memoize<Result>(compute: (key: string) => Result, most = MAX_ENTRIES): (key: string) => Result {
  const results = new Map<string, Result>();
  let size = 0;
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      if (size >= most) {
        results.clear();
        size = 0;
      }
      result = compute(key);
      results.set(key, result);
      size += 1 + Math.floor(key.length / KEY_LENGTH);
    }
    return result;
  };
}
