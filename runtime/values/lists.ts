import { Fault } from "../fault.ts";
import { isObject, own } from "../json.ts";
import { keys } from "./collections.ts";
import { compare } from "./exact.ts";
import { type Exact, isNumber } from "./fraction.ts";
import { describe } from "./kind.ts";

type Fields = Readonly<Record<string, unknown>>;

/** The same list may be in another many times, so flattening could otherwise make one too long to hold. */
export const MAX_ITEMS = 16_000_000;

export const entries = (object: Fields): Fields[] => keys(object).map((key) => ({ key, value: object[key] }));

export function flat(lists: readonly unknown[]): unknown[] | Fault {
  const items: unknown[] = [];
  for (let index = 0; index < lists.length; index++) {
    const list = lists[index];
    if (!Array.isArray(list)) return new Fault(`flat needs lists, but item ${index} is ${describe(list)}`);
    if (items.length + list.length > MAX_ITEMS) return new Fault(`the result has more than ${MAX_ITEMS} items`);
    for (let at = 0; at < list.length; at++) items.push(list[at]);
  }
  return items;
}

type Order = (a: never, b: never) => number;

const alphabetical = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

function orderOf(keys: readonly unknown[]): Order | Fault {
  const areTexts = typeof keys[0] === "string";
  const odd = keys.findIndex((key) => !(areTexts ? typeof key === "string" : isNumber(key)));
  if (odd >= 0) return new Fault(`sorting needs all numbers or all strings, but item ${odd} is ${describe(keys[odd])}`);
  return areTexts ? alphabetical : compare;
}

export function sort(list: readonly unknown[]): unknown[] | Fault {
  const order = orderOf(list);
  return order instanceof Fault ? order : ([...list] as never[]).sort(order);
}

export function sortByKeys(list: readonly unknown[], keys: readonly (string | Exact)[]): unknown[] | Fault {
  const order = orderOf(keys);
  if (order instanceof Fault) return order;
  const positions = keys.map((_, position) => position).sort((a, b) => order(keys[a] as never, keys[b] as never));
  return positions.map((position) => list[position]);
}

/** Breadth first. A name that is no key of the graph leads nowhere. */
export function reachable(graph: Fields, start: string | readonly unknown[], field?: string): unknown[] | Fault {
  const reached = new Set<unknown>(typeof start === "string" ? [start] : start);
  for (const name of reached) {
    if (typeof name !== "string")
      return new Fault(`a graph's nodes are named by strings, but one is ${describe(name)}`);
    const node = own(graph, name);
    if (node === undefined) continue;
    const next = field === undefined ? node : isObject(node) ? own(node, field) : undefined;
    if (!Array.isArray(next))
      return new Fault(`each node needs a list of those that it leads to, but one's is ${describe(next)}`);
    for (let index = 0; index < next.length; index++) reached.add(next[index]);
  }
  return [...reached];
}
