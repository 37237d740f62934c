import { setFlagsFromString } from "node:v8";

/** V8 11 optimises a function once it has run this much bytecode. Later versions have no such flag. */
const USUAL_BUDGET = 67_584;
const RAISED_BUDGET = 1_000_000;

/**
 * Runs work that is spread thinly over many functions, as compiling is. V8 would otherwise spend over a third of the
 * process's time on optimising ones that are nearly done with. A hot loop is still optimised.
 */
export async function withLateOptimisation(work: () => Promise<void>): Promise<void> {
  if (!process.versions.v8.startsWith("11.")) return work();
  setFlagsFromString(`--interrupt-budget=${RAISED_BUDGET}`);
  try {
    await work();
  } finally {
    // Bytecode that is saved under other flags would be refused by the next process.
    setFlagsFromString(`--interrupt-budget=${USUAL_BUDGET}`);
  }
}
