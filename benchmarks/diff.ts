// `shield diff`: how much it decides of edits to ported policies and of mutants of the examples, and its time.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Change } from "../src/author/diff/change.ts";
import { Z3Solver } from "../src/author/diff/z3.ts";
import { largePolicy } from "../test/diff/large.ts";
import { mutants, tryMutant } from "../test/diff/mutants.ts";
import { table, timeProcesses } from "./measure.ts";

const SHIELD = join(import.meta.dirname, "../dist/shield.cjs");

const EDITS = process.env.EDITS ?? join(import.meta.dirname, "../../shared/public/ports/edits.jsonl");

const cwd = mkdtempSync(join(tmpdir(), "shield-diff-"));

/** The whole command on one edit. The last declaration is the policy. */
function timeEdit(before: string, after: string): { change: Change; seconds: number } {
  writeFileSync(join(cwd, "old.shield"), before);
  writeFileSync(join(cwd, "new.shield"), after);
  const start = performance.now();
  const { stdout } = spawnSync(process.execPath, [SHIELD, "diff", "old.shield", "new.shield", "--json"], { cwd });
  return { change: JSON.parse(String(stdout)).changes.at(-1), seconds: (performance.now() - start) / 1000 };
}

const MOVES: Record<string, readonly string[]> = {
  looser: ["looser"],
  stricter: ["stricter"],
  changed: ["looser", "stricter"],
};

if (existsSync(EDITS)) {
  const edits = readFileSync(EDITS, "utf8").trim().split("\n");
  const runs = edits.map((line) => {
    const { name, relation, before, after } = JSON.parse(line);
    const { change, seconds } = timeEdit(before, after);
    const moves = MOVES[relation] ?? [];
    const isWrong =
      change.examples.some((it) => !moves.includes(it.direction)) || change.ruledOut.some((it) => moves.includes(it));
    if (change.relation !== relation) console.error(`${isWrong ? "wrong" : "unknown"}: ${name}`);
    return { isRight: change.relation === relation, isWrong, seconds, startUp: timeEdit(before, before).seconds };
  });
  const sorted = (key: "seconds" | "startUp"): number[] => runs.map((run) => run[key]).sort((a, b) => a - b);
  const counts = [runs, runs.filter((run) => run.isRight), runs.filter((run) => run.isWrong)].map(
    ({ length }) => length,
  );
  const times = [sorted("seconds")[runs.length >> 1], sorted("seconds").at(-1), sorted("startUp")[runs.length >> 1]];
  console.log(
    table(
      ["Edits", "Right", "Wrong", "Median (s)", "Slowest (s)", "With no edit (s)"],
      [[...counts, ...(times as number[])]],
    ),
  );
}

const solver = new Z3Solver();
const all = mutants();
let [decided, wrong] = [0, 0];
for (const mutant of all) {
  const outcome = await tryMutant(mutant, solver, 10_000);
  if (outcome.isDecided) decided++;
  else console.error(`unknown: ${mutant.title}`);
  for (const input of outcome.wrong) console.error(`wrong: ${mutant.title}: ${JSON.stringify(input)}`);
  wrong += outcome.wrong.length;
}
await solver.close();
console.log(table(["Mutants", "Decided", "Wrong claims"], [[`${all.length}`, `${decided}`, `${wrong}`]]));

function oneEdit(name: string, isTyped: boolean): { args: string[]; cwd: string } {
  writeFileSync(join(cwd, `${name}-old.shield`), largePolicy(500, 1, isTyped));
  writeFileSync(join(cwd, `${name}-new.shield`), largePolicy(500, 2, isTyped));
  return { args: [SHIELD, "diff", `${name}-old.shield`, `${name}-new.shield`, "--fail-on", "stricter"], cwd };
}
const times = timeProcesses({ typed: oneEdit("typed", true), untyped: oneEdit("untyped", false) }, 3);
console.log(table(["One edit in 500 rules", "Whole process (ms)"], Object.entries(times)));
rmSync(cwd, { recursive: true });
