import { Script } from "node:vm";

/** A policy always ends, but one from an untrusted project could take hours to. */
const PATIENCE_MS = 15_000;

const WORK = Symbol.for("shieldlang.work");
const doWork = /* @__PURE__ */ new Script('globalThis[Symbol.for("shieldlang.work")]()');

let deadline = Infinity;

/** For a process that must have ended by this time. No timer fires during synchronous work. */
export function setDeadline(time: number): void {
  deadline = time;
}

/** Throws if synchronous work goes on and on. */
export function interruptible<Result>(work: () => Result, patience = PATIENCE_MS): Result {
  const timeout = Math.max(1, Math.min(patience, deadline - Date.now()));
  if (timeout === Infinity) return work();
  Reflect.set(globalThis, WORK, work);
  try {
    return doWork.runInThisContext({ timeout, displayErrors: false });
  } finally {
    Reflect.deleteProperty(globalThis, WORK);
  }
}

/** Throws if synchronous work goes on past the process's deadline, if it has one. */
export const inTime = <Result>(work: () => Result): Result => interruptible(work, Infinity);
