import { type Command, InvalidArgumentError, Option } from "commander";
import { Budget } from "../../author/diff/budget.ts";
import { DIRECTIONS, type Direction } from "../../author/diff/change.ts";
import { compareAll } from "../../author/diff/compare.ts";
import { isEdited, pairUp } from "../../author/diff/pairs.ts";
import { replay } from "../../author/diff/replay.ts";
import { loadSides, testFiles } from "../../author/diff/sides.ts";
import { Tests } from "../../author/diff/tests.ts";
import { Z3Solver } from "../../author/diff/z3.ts";
import { EXIT } from "../../system/exit.ts";
import { loadExterns } from "../../system/externs.ts";
import { readJsonInput } from "../../system/input.ts";
import { write, writeJson } from "../../system/output.ts";
import { changesAsMarkdown, describeChanges } from "../reports/diff.ts";
import { Progress } from "../reports/progress.ts";

/** The directions that each choice of `--fail-on` wants ruled out. */
const FORBIDDEN: Readonly<Record<string, readonly Direction[]>> = {
  looser: ["looser"],
  stricter: ["stricter"],
  changed: DIRECTIONS,
};

/** Without `--timeout`, a run has this long, and a little more for each declaration that was edited. */
const DEFAULT_SECS = { run: 10, edit: 1 };

const MAX_TIMEOUT_SECS = 3_600;

interface DiffOptions {
  readonly json?: true;
  readonly markdown?: true;
  readonly failOn?: string;
  readonly replay?: string;
  readonly state?: string;
  readonly externs?: string;
  readonly timeout?: number;
}

function seconds(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value <= MAX_TIMEOUT_SECS))
    throw new InvalidArgumentError(`Give seconds, up to ${MAX_TIMEOUT_SECS}.`);
  return value;
}

export function define(command: Command): void {
  const failOn = "exit with 1 unless it is proved that nothing got looser, got stricter, or changed at all";
  command
    .description("Show what a change to a policy lets through, and what it holds back.")
    .argument("<old>", "a file, a folder, a git revision or REVISION:PATH")
    .argument("<new>", "the same; a revision alone takes the other side's path")
    .option("--json", "print the changes as JSON")
    .addOption(new Option("--markdown", "print them for a pull request").conflicts("json"))
    .addOption(new Option("--fail-on <relation>", failOn).choices(Object.keys(FORBIDDEN)))
    .option("--replay <file>", "also run a ledger, or NDJSON of real inputs, through both versions")
    .option("--state <file>", "the state for replayed proposals that come without one")
    .option("--externs <file>", "a module with the policy's extern functions")
    .option("--timeout <seconds>", "how long the whole run may take (default: 10, and 1 for each edit)", seconds)
    .action(diff);
}

async function diff(before: string, after: string, options: DiffOptions): Promise<void> {
  if (options.state !== undefined && options.replay === undefined) throw new Error("--state goes with --replay");
  let start = performance.now();
  const [sides, externs] = [await loadSides(before, after), await loadExterns(options.externs)];
  const pairs = pairUp(...sides, externs);
  const edited = pairs.filter(isEdited);
  const state = options.state === undefined ? undefined : await readJsonInput(options.state);
  const replayed = options.replay === undefined ? undefined : await replay(options.replay, state, edited);
  // Counts of a part of the file would mislead, so it is read to its end before the clock starts.
  if (replayed) start = performance.now();

  const { timeout = DEFAULT_SECS.run + DEFAULT_SECS.edit * edited.length } = options;
  const progress = new Progress();
  const budget = new Budget(timeout * 1000 - (performance.now() - start), (activity) =>
    progress.update(() => `${Math.round((performance.now() - start) / 1000)} s: ${activity}`),
  );
  const others = edited.length > 0 ? await testFiles(sides.flat(), budget.share(9, "tests")) : [];
  const tests = new Tests([...sides.flat().map(({ program }) => program), ...others], externs);
  const solver = new Z3Solver();
  try {
    const changes = await compareAll(pairs, { solver, budget, tests, replayed });
    progress.clear();
    const forbidden = FORBIDDEN[options.failOn ?? ""] ?? [];
    const passes = changes.every(({ ruledOut }) => forbidden.every((direction) => ruledOut.includes(direction)));
    process.exitCode = passes ? EXIT.allow : EXIT.deny;
    if (options.json) await writeJson({ changes });
    else await write(options.markdown ? changesAsMarkdown(changes) : describeChanges(changes));
  } finally {
    await solver.close();
  }
}
