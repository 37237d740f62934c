/**
 * QuickJS makes a built-in such as `Math` or `trim` when it is first read, and leaves it undefined for good if memory
 * has run out just then. Reading them all at the start keeps an instance sound after it has run out.
 */
export function makeBuiltIns(): void {
  const iterators = [[].values(), new Map().values(), new Set().values(), "".matchAll(/./g), ""[Symbol.iterator]()];
  const holders = new Set<object>([globalThis, ...iterators, (function* () {})()]);
  for (const holder of holders) {
    holders.add(Object.getPrototypeOf(holder) ?? holder);
    for (const key of Reflect.ownKeys(holder)) {
      const value = Object.getOwnPropertyDescriptor(holder, key)?.value;
      if ((holder === globalThis || key === "prototype") && Object(value) === value) holders.add(value);
    }
  }
}
