/** From digest.wat. With `keysOf`, it hashes the value's canonical JSON. Undefined if memory or stack ran out. */
declare function digest(value: unknown, keysOf?: (part: object) => unknown): string | undefined;

export function hashNatively(value: unknown, keysOf?: (part: object) => unknown): string {
  const hash = digest(value, keysOf);
  if (hash === undefined) throw new RangeError("There is no room to hash the value");
  return hash;
}

/** Takes the place of `#sha256`, which an interpreter runs a hundred times more slowly. */
export const sha256 = (text: string): string => hashNatively(text.replace(/\p{Surrogate}/gu, "\ufffd"));
