const MAX_REMEMBERED = 256;

/** Keeps what was read from the last few texts. Patterns, ranges and zones seldom change from one call to the next. */
export function remembered<Result extends object>(read: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    let result = known.get(text);
    if (!result) {
      if (known.size >= MAX_REMEMBERED) known.clear();
      result = read(text);
      known.set(text, result);
    }
    return result;
  };
}
