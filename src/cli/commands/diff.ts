import { type Command, InvalidArgumentError, Option } from "commander";
import type { Change, Relation } from "../../author/diff/change.ts";
import { compare, isEdited } from "../../author/diff/compare.ts";
import { pairUp } from "../../author/diff/pairs.ts";
import { replay } from "../../author/diff/replay.ts";
import { loadSides } from "../../author/diff/sides.ts";
import { Z3Solver } from "../../author/diff/z3.ts";
import { EXIT } from "../../system/exit.ts";
import { loadExterns } from "../../system/externs.ts";
import { readJsonInput } from "../../system/input.ts";
import { write, writeJson } from "../../system/output.ts";
import { changesAsMarkdown, describeChanges } from "../reports/diff.ts";

/** The relations that each choice of `--fail-on` accepts. */
const ACCEPTED: Readonly<Record<string, readonly Relation[]>> = {
  looser: ["equivalent", "stricter"],
  stricter: ["equivalent", "looser"],
  changed: ["equivalent"],
};

const MAX_TIMEOUT_SECS = 3_600;

interface DiffOptions {
  readonly json?: true;
  readonly markdown?: true;
  readonly failOn?: string;
  readonly replay?: string;
  readonly state?: string;
  readonly externs?: string;
  readonly timeout: number;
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
    .addOption(new Option("--fail-on <relation>", failOn).choices(Object.keys(ACCEPTED)))
    .option("--replay <file>", "also run a ledger, or NDJSON of real inputs, through both versions")
    .option("--state <file>", "the state for replayed proposals that come without one")
    .option("--externs <file>", "a module with the policy's extern functions")
    .option("--timeout <seconds>", "how long the solver may take over one question", seconds, 5)
    .action(diff);
}

async function diff(before: string, after: string, options: DiffOptions): Promise<void> {
  if (options.state !== undefined && options.replay === undefined) throw new Error("--state goes with --replay");
  const pairs = pairUp(...(await loadSides(before, after)), await loadExterns(options.externs));
  const state = options.state === undefined ? undefined : await readJsonInput(options.state);
  const replayed =
    options.replay === undefined ? undefined : await replay(options.replay, state, pairs.filter(isEdited));

  const solver = new Z3Solver();
  const changes: Change[] = [];
  try {
    for (const pair of pairs)
      changes.push(await compare(pair, { solver, timeoutMs: options.timeout * 1000 }, replayed?.get(pair)));
  } finally {
    await solver.close();
  }

  const accepted = options.failOn === undefined ? undefined : ACCEPTED[options.failOn];
  process.exitCode = changes.every(({ relation }) => accepted?.includes(relation) ?? true) ? EXIT.allow : EXIT.deny;
  if (options.json) await writeJson({ changes });
  else await write(options.markdown ? changesAsMarkdown(changes) : describeChanges(changes));
}
