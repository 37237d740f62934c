// `shield diff`: how much it decides of every mutant of the shipped examples, and its time on a large policy.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Z3Solver } from "../src/author/diff/z3.ts";
import { largePolicy } from "../test/diff/large.ts";
import { mutants, tryMutant } from "../test/diff/mutants.ts";
import { table, timeProcesses } from "./measure.ts";

const SHIELD = join(import.meta.dirname, "../dist/shield.cjs");

const solver = new Z3Solver();
const all = mutants();
let [decided, wrong] = [0, 0];
for (const mutant of all) {
  const outcome = await tryMutant(mutant, solver, 5_000);
  if (outcome.isDecided) decided++;
  else console.error(`unknown: ${mutant.title}`);
  for (const input of outcome.wrong) console.error(`wrong: ${mutant.title}: ${JSON.stringify(input)}`);
  wrong += outcome.wrong.length;
}
await solver.close();
console.log(table(["Mutants", "Decided", "Wrong claims"], [[`${all.length}`, `${decided}`, `${wrong}`]]));

const cwd = mkdtempSync(join(tmpdir(), "shield-diff-"));
function oneEdit(name: string, isTyped: boolean): { args: string[]; cwd: string } {
  writeFileSync(join(cwd, `${name}-old.shield`), largePolicy(500, 1, isTyped));
  writeFileSync(join(cwd, `${name}-new.shield`), largePolicy(500, 2, isTyped));
  return { args: [SHIELD, "diff", `${name}-old.shield`, `${name}-new.shield`, "--fail-on", "stricter"], cwd };
}
const times = timeProcesses({ typed: oneEdit("typed", true), untyped: oneEdit("untyped", false) }, 3);
console.log(table(["One edit in 500 rules", "Whole process (ms)"], Object.entries(times)));
rmSync(cwd, { recursive: true });
