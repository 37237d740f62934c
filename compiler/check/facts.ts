import type { Diagnostic } from "../../grammar/diagnostic.ts";
import type { Shape } from "../../runtime/shape.ts";
import { unionOf } from "../shapes.ts";
import type { Value } from "./typed.ts";

/** The paths that are known to lead to a value, each with its narrowed type if it has one. */
export type Facts = ReadonlyMap<string, Shape | undefined>;

export const NO_FACTS: Facts = new Map();

/** The read of a field that may be absent. */
export interface Read {
  readonly parent: Value & { readonly path: string };
  readonly field: string;
  readonly diagnostic: Diagnostic;
}

export const fieldPath = (parent: string, field: string): string => `${parent}.${JSON.stringify(field)}`;

/** What is known when both hold. `later` was found under `earlier`, so its types are the narrower. */
export function both(earlier: Facts = NO_FACTS, later: Facts = NO_FACTS): Facts {
  if (earlier.size === 0 || later.size === 0) return later.size > 0 ? later : earlier;
  const facts = new Map(earlier);
  for (const [path, type] of later) facts.set(path, type ?? earlier.get(path));
  return facts;
}

/** What is known when at least one holds. */
export function either(first: Facts = NO_FACTS, second: Facts = NO_FACTS): Facts {
  const facts = new Map<string, Shape | undefined>();
  for (const [path, type] of first) {
    const other = second.get(path);
    if (second.has(path)) facts.set(path, type && other && unionOf([type, other]));
  }
  return facts;
}

/** The facts at and under one path, moved to another: from a function's parameter to its argument. */
export function moved(facts: Facts, from: string, to: string, withTypes: boolean): Facts {
  const under = [...facts].filter(([path]) => path === from || path.startsWith(`${from}.`));
  return new Map(under.map(([path, type]) => [to + path.slice(from.length), withTypes ? type : undefined]));
}
