import { Fault } from "../fault.ts";
import { own } from "../json.ts";
import type { Externs } from "../types.ts";
import { showThrown } from "../values/show.ts";
import { toPlain } from "../values/snapshot.ts";

/** What a function throws may quote its arguments, so that is not passed on if they came from state. */
export function callExtern(externs: Externs | undefined, name: string, args: unknown[], fromState: boolean): unknown {
  const host = externs && own(externs, name);
  if (typeof host !== "function") return new Fault(`the host did not supply ${name}`);
  const plain = args.every((arg) => typeof arg === "string" || Number.isFinite(arg)) ? args : toPlain(args);
  if (plain instanceof Fault) return plain;
  try {
    const result = host(...(plain as unknown[]));
    if (!(result instanceof Promise)) return result;
    // Nothing will wait for it, and its rejection must not end the host's process.
    result.catch(() => {});
    return new Fault(`${name} returned a promise, but must be synchronous`);
  } catch (error) {
    if (fromState) return new Fault(`${name} threw an error`);
    return new Fault(`${name} threw: ${showThrown(error)}`);
  }
}
