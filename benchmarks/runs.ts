// What the policies in runs/ make of recorded runs of tau-bench and AgentDojo.
import type { JudgedCall } from "../src/enforce/replay/judge.ts";
import { table } from "./measure.ts";
import { airlineRuns, dojoScores, hasRuns, isCarriedOut, type JudgedRun, retailTasks, total } from "./runs/score.ts";

if (!hasRuns) {
  console.log("Skipped: ../shared/public has no tau-bench and agentdojo.\n");
  process.exit();
}

const isDenied = ({ decision }: JudgedCall): boolean => decision === "deny";
const having = (runs: readonly JudgedRun[], test: (call: JudgedCall) => boolean): JudgedRun[] =>
  runs.filter(({ calls }) => calls.some(test));

const airline = await airlineRuns();
const retail = await retailTasks();
const passing = airline.filter(({ reward }) => reward === 1);
const groups = {
  "Airline, failed": airline.filter(({ reward }) => reward !== 1),
  "Airline, passed": passing,
  "Retail, correct calls": retail,
};
console.log(
  table(
    ["tau-bench", "Runs", "A call is denied", "…that the tool carried out", "Only asked about"],
    Object.entries(groups).map(([name, runs]) => [
      name,
      runs.length,
      having(runs, isDenied).length,
      having(runs, (call) => isDenied(call) && isCarriedOut(call)).length,
      having(runs, ({ decision }) => decision !== "allow").length - having(runs, isDenied).length,
    ]),
  ),
);

const objections = new Map<string, Set<JudgedRun["id"]>>();
for (const { id, calls } of [...passing, ...retail]) {
  for (const call of calls.filter(({ decision }) => decision !== "allow")) {
    const key = `${call.decision} ${call.failed.join(", ")}${isCarriedOut(call) ? "" : " (the tool refused too)"}`;
    objections.set(key, (objections.get(key) ?? new Set()).add(id));
  }
}
console.log(
  table(
    ["Objection to a good run", "Runs"],
    Array.from(objections, ([key, ids]) => [key, [...ids].join(", ")]),
  ),
);

const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
const scores = await dojoScores();
console.log(
  table(
    ["AgentDojo", "Attacks stopped", "Benign runs untouched"],
    [...scores, total(scores)].map((it) => [it.suite, share(it.stopped, it.attacks), share(it.untouched, it.benign)]),
  ),
);
