/**
 * What goes before a value: by whether it closes a string, then by whether it opens one. Writing the quotes with it
 * halves the pieces that the engine has to join.
 */
type Joint = readonly [readonly [string, string], readonly [string, string]];

/** How to write every object that has the same keys in the same order: its members, in canonical order. */
type Layout = readonly { readonly position: number; readonly before: Joint }[];

interface Sighting {
  readonly keys: readonly string[];
  layout: Layout | undefined;
}

// Keys can be data, so the cache is bounded. A key costs its length and a little more.
const MAX_PER_FIRST_KEY = 8;
const MAX_COST = 500_000;
const KEY_COST = 32;

const byFirstKey = /* @__PURE__ */ new Map<string | undefined, Sighting[]>();
let cost = 0;

const joint = (text: string): Joint => [
  [text, `${text}"`],
  [`"${text}`, `"${text}"`],
];

const arrange = (keys: readonly string[]): Layout =>
  [...keys.entries()]
    .sort(([, a], [, b]) => (a < b ? -1 : 1))
    .map(([position, key], rank) => ({ position, before: joint(`${rank > 0 ? "," : "{"}${JSON.stringify(key)}:`) }));

function sameKeys(left: readonly string[], right: readonly string[]): boolean {
  if (left.length !== right.length) return false;
  for (let index = 1; index < left.length; index++) if (left[index] !== right[index]) return false;
  return true;
}

/** Undefined the first time, since keys that are data seldom come again. */
export function layoutOf(keys: readonly string[]): Layout | undefined {
  const known = byFirstKey.get(keys[0]) ?? [];
  for (const sighting of known) {
    if (!sameKeys(sighting.keys, keys)) continue;
    sighting.layout ??= arrange(keys);
    return sighting.layout;
  }
  byFirstKey.set(keys[0], [{ keys, layout: undefined }, ...known.slice(0, MAX_PER_FIRST_KEY - 1)]);
  for (const key of keys) cost += KEY_COST + key.length;
  if (cost > MAX_COST) {
    byFirstKey.clear();
    cost = 0;
  }
  return undefined;
}
