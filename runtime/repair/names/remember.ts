/** A longer key is data rather than a name, and comparing all of it would only cost time. */
export const MAX_NAME_LENGTH = 80;

const MAX_REMEMBERED = 1000;

/** Caches a pure function of a name: a model makes the same slip in every item of a list, and in every reply. */
export function remember<T>(compute: (name: string) => T): (name: string) => T {
  const known = new Map<string, T>();
  return (name) => {
    let result = known.get(name);
    if (result === undefined) {
      result = compute(name);
      if (known.size >= MAX_REMEMBERED) known.clear();
      if (name.length <= MAX_NAME_LENGTH) known.set(name, result);
    }
    return result;
  };
}
