import type { CommandPolicy, Decision } from "../command/types.ts";
import { Fault } from "../fault.ts";
import { isObject, own } from "../json.ts";
import type { Externs } from "../types.ts";
import { length } from "../values/collections.ts";
import { type Exact, isInteger } from "../values/fraction.ts";
import { describe } from "../values/kind.ts";
import { showThrown } from "../values/show.ts";

/** Says what is wrong with a value without giving it away, since it may come from state. */
export const mismatch = (label: string, value: unknown, wanted: string): string =>
  value === undefined ? `${label} is missing` : `${label} is ${describe(value)}, not ${wanted}`;

/** `collection[position]`, or undefined if there is nothing there. */
export function element(collection: object, position: Exact | string): unknown {
  if (Array.isArray(collection)) {
    if (!isInteger(position)) return new Fault(mismatch("the position in a list", position, "an integer"));
    return typeof position === "number" && position >= 0 && position < collection.length
      ? collection[position]
      : undefined;
  }
  return typeof position === "string"
    ? own(collection, position)
    : new Fault(mismatch("the key", position, "a string"));
}

export function isEmpty(value: unknown): boolean {
  if (typeof value === "string") return value === "";
  return (Array.isArray(value) || isObject(value)) && length(value) === 0;
}

const supplied = /* @__PURE__ */ new WeakMap<Externs, Map<CommandPolicy, CommandPolicy>>();

/** A policy indexes its tables at its first decision, so the copy that has these externs is kept. */
function withExterns(policy: CommandPolicy, externs: Externs): CommandPolicy {
  const copies = supplied.get(externs) ?? new Map<CommandPolicy, CommandPolicy>();
  const copy = copies.get(policy) ?? policy.with({ externs });
  supplied.set(externs, copies.set(policy, copy));
  return copy;
}

/** What a command policy decides, for a rule that includes or calls it. */
export function decideCommand(policy: CommandPolicy, args: unknown[], externs?: Externs): Decision | Fault {
  const [command, options] = args as Parameters<CommandPolicy["decide"]>;
  try {
    return (externs ? withExterns(policy, externs) : policy).decide(command, options);
  } catch (error) {
    return new Fault(showThrown(error));
  }
}
