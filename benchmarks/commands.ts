// The standard command policy beside cc-safety-net: what each catches, and how fast. No command is run.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { standard } from "../dist/commands.js";
import { compile } from "../dist/index.js";
import { corpus, HERE, LABELS, type Labelled, moreCommands } from "../test/commands/labelled.ts";
import { compare, table } from "./measure.ts";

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
const timed = Object.entries(GUARDS);
const means = compare(
  Object.fromEntries(timed.map(([name, guard]) => [name, (n: number) => guard(lines[n % lines.length] as string)])),
);

/** The time for the median command, where each command counts by its best pass through the corpus. */
function median(guard: (command: string) => string, passes: number): number {
  const best = lines.map(() => Infinity);
  for (let pass = 0; pass < passes; pass++) {
    lines.forEach((line, index) => {
      const start = performance.now();
      guard(line);
      best[index] = Math.min(best[index] as number, performance.now() - start);
    });
  }
  return (best.sort((a, b) => a - b)[best.length >> 1] as number) * 1000;
}

const times = timed.map(([name, guard]) => [
  name,
  median(guard, name === "cc-safety-net" ? 5 : 100),
  (means[name] as number) / 1000,
]);
console.log(table(["Guard", "Median command (µs)", "Mean over the corpus (µs)"], times));
rmSync(home, { recursive: true });
