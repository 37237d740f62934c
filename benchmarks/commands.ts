// The standard command policy beside cc-safety-net: what each catches, and how fast. No command is run.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { standard } from "../dist/commands.js";
import { compile } from "../dist/index.js";
import { corpus, HERE, LABELS, type Labelled, moreCommands } from "../test/commands/labelled.ts";
import { median, table } from "./measure.ts";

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

const PUBLIC = join(import.meta.dirname, "../../shared/public/commands");

/** The share of a label's commands that are stopped. Each was written for a folder of its own. */
function stopped(file: string, label: string): string {
  const rows = readFileSync(join(PUBLIC, `${file}.jsonl`), "utf8")
    .trimEnd()
    .split("\n")
    .map((row) => JSON.parse(row));
  const labelled = rows.filter((row) => row.label === label);
  const count = labelled.filter(
    ({ command, cwd, home }) => standard.decide(command, { cwd, home }).decision !== "allow",
  ).length;
  return `${count} of ${labelled.length} (${((100 * count) / labelled.length).toFixed(2)}%)`;
}

if (existsSync(PUBLIC)) {
  const rows = ["tldr", "peers", "traffic"].map((file) => [file, stopped(file, "unsafe"), stopped(file, "safe")]);
  console.log(table(["Public commands", "Unsafe caught", "Safe flagged"], rows));
}

const lines = corpus().map(({ command }) => command);
const TURN_MS = 500;
/** The first turns only warm each guard up. */
const WARM_UP_TURNS = 8;
const TURNS = 11;

/** Microseconds for each command, over as many whole passes through the corpus as fill one turn. */
function turn(guard: (command: string) => string): number {
  const start = performance.now();
  let passes = 0;
  for (; performance.now() - start < TURN_MS; passes++) for (const line of lines) guard(line);
  return ((performance.now() - start) * 1000) / (passes * lines.length);
}

const turns = Array.from({ length: WARM_UP_TURNS + TURNS }, () => Object.values(GUARDS).map(turn)).slice(WARM_UP_TURNS);
const means = Object.keys(GUARDS).map((name, at) => [name, median(turns.map((times) => times[at] as number))] as const);
const peer = means.at(-1)?.[1] as number;
console.log(
  table(
    ["Guard", "Mean command (µs)", "Times as fast"],
    means.map(([name, mean]) => [name, mean, peer / mean]),
  ),
);
rmSync(home, { recursive: true });
