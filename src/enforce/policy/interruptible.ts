import { runInNewContext } from "node:vm";

const PATIENCE_MS = 15_000;

/**
 * Throws if synchronous work goes on and on. A policy always ends, but one from an untrusted
 * project could take long enough for an agent to give up on the hook, and run the command.
 */
export function interruptible<Result>(work: () => Result): Result {
  return runInNewContext("work()", { work }, { timeout: PATIENCE_MS, displayErrors: false });
}
