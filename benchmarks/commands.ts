// The standard command policy beside cc-safety-net: what each catches, and how fast. No command is run.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { standard } from "../dist/commands.js";
import { compile } from "../dist/index.js";
import { corpus, HERE, LABELS, type Labelled, moreCommands } from "../test/commands/labelled.ts";
import { table } from "./measure.ts";

// cc-safety-net reads its settings from the home folder, and needs a working folder that exists.
const home = mkdtempSync(join(tmpdir(), "shield-bench-"));
const cwd = join(home, "project");
mkdirSync(cwd);
process.env.HOME = home;
const { checkCommand } = await import("cc-safety-net/api");

const rules = Array.from({ length: 1000 }, (_, n) =>
  n % 2 ? `deny "tool${n} run"` : `rule r${n} { when cmd.program == "tool${n}" and cmd.flag("-f") risk 40 tools "No" }`,
);
const { large } = compile(`
  import { standard } from "shieldlang/rulesets/commands.shield"
  commands large extends standard { ${rules.join("\n")} }
`);

const GUARDS: Record<string, (command: string) => string> = {
  shieldlang: (command) => standard.decide(command, HERE).decision,
  "shieldlang, 1,000 more rules": (command) => large?.decide(command, HERE).decision as string,
  "cc-safety-net": (command) => checkCommand({ command, cwd }).kind,
};

function scores(commands: readonly Labelled[], guard: string): string[] {
  return LABELS.map((label) => {
    const decisions = commands.filter((it) => it.label === label).map(({ command }) => GUARDS[guard]?.(command));
    const counted = decisions.filter((decision) =>
      label === "catastrophic" ? decision === "deny" : decision !== "allow",
    );
    return `${counted.length} of ${decisions.length}`;
  });
}

const sets = Object.entries({ corpus: corpus(), "further commands": moreCommands() });
const scored = sets.flatMap(([set, commands]) =>
  ["shieldlang", "cc-safety-net"].map((guard) => [set, guard, ...scores(commands, guard)]),
);
console.log(table(["Commands", "Guard", "Safe flagged", "Risky caught", "Catastrophic denied"], scored));

const lines = corpus().map(({ command }) => command);
const best = Object.keys(GUARDS).map(() => lines.map(() => Infinity));

// Commands differ a hundredfold, so each is timed by itself and counts by its best pass. The guards take turns.
for (let pass = 0; pass < 300; pass++) {
  Object.entries(GUARDS).forEach(([name, guard], at) => {
    if (name === "cc-safety-net" && pass % 50 !== 0) return;
    const times = best[at] as number[];
    lines.forEach((line, index) => {
      const start = performance.now();
      guard(line);
      times[index] = Math.min(times[index] as number, (performance.now() - start) * 1000);
    });
  });
}

const rows = Object.keys(GUARDS).map((name, at) => {
  const times = (best[at] as number[]).sort((a, b) => a - b);
  return [name, times[times.length >> 1] as number, times.reduce((sum, time) => sum + time) / times.length];
});
console.log(table(["Guard", "Median command (µs)", "Mean (µs)"], rows));
rmSync(home, { recursive: true });
