import type { CommandPolicy, Decision } from "../command/types.ts";
// What generated code calls, beside the built-ins.

import { Fault } from "../fault.ts";
import { isObject, own, unanchored } from "../json.ts";
import type { Externs } from "../types.ts";
import { length } from "../values/collections.ts";
import { type Exact, isInteger } from "../values/fraction.ts";
import { conversion, describe, kindOf } from "../values/kind.ts";
import { showThrown } from "../values/show.ts";
import { toPlain } from "../values/snapshot.ts";

/** Goes up whenever generated code and the runtime would no longer understand each other. */
export const ABI = 2;

export function requireAbi(built: number): void {
  if (built === ABI) return;
  throw new Error(
    `This policy was built for shieldlang runtime ABI ${built}, but ${ABI} is installed. Run shield build again.`,
  );
}

/** Says what is wrong with a value without giving it away, since it may come from state. */
export function mismatch(label: string, value: unknown, wanted: string): string {
  if (value === undefined) return `${label} is missing`;
  const advice = typeof value === "object" && !kindOf(value) ? ` (${conversion(value)})` : "";
  return `${label} is ${describe(value)}, not ${wanted}${advice}`;
}

/** `collection[position]`, or undefined if there is nothing there. */
export function element(collection: object, position: Exact | string): unknown {
  if (Array.isArray(collection)) {
    if (!isInteger(position)) return new Fault(mismatch("the position in a list", position, "an integer"));
    if (typeof position !== "number" || position < 0 || position >= collection.length) return undefined;
    const item = collection[position];
    return item === undefined ? new Fault("the list has a hole") : item;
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

/** What a function throws may quote the state or the host's own secrets, so only the host is told. */
export function callExtern(externs: Externs | undefined, name: string, args: unknown[]): unknown {
  const host = externs && own(externs, name);
  if (typeof host !== "function") return new Fault(`the host did not supply ${name}`);
  const plain = args.every((arg) => typeof arg === "string" || Number.isFinite(arg)) ? args : toPlain(args);
  if (plain instanceof Fault) return plain;
  try {
    const result = host(...(plain as unknown[]));
    if (typeof result?.then !== "function") return unanchored(result);
    // Nothing will wait for it, and its rejection must not end the host's process.
    if (result instanceof Promise) result.catch(() => {});
    return new Fault(`${name} returned a promise, but must be synchronous`);
  } catch (error) {
    return new Fault(`${name} threw an error`, `${name} threw: ${showThrown(error)}`);
  }
}
