import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import { MODES } from "../../../runtime/command/levels.ts";
import { Fault } from "../../../runtime/fault.ts";
import { isObject, type Json } from "../../../runtime/json.ts";
import { maskJson } from "../../../runtime/ledger/mask/index.ts";
import { type LedgerRecord, parseRecord } from "../../../runtime/ledger/record.ts";
import { parseStrict } from "../../../runtime/repair/read/strict.ts";
import { inputChunks } from "../../system/input.ts";
import { type Line, lineBatches } from "../../system/lines.ts";
import { inputName } from "../../system/read.ts";
import type { Example, ReplayCounts } from "./change.ts";
import { commandInput, isCommand, type Judge, tryInput } from "./judge.ts";
import type { Pair } from "./pairs.ts";

/** How many examples in each direction, and how many unknown lines, are kept for one declaration. */
const MAX_KEPT = 20;

export interface Replayed {
  readonly counts: ReplayCounts;
  readonly examples: Example[];
}

/** What a line holds for a declaration: nothing if it is meant for another. */
type Reading = (judge: Judge) => Input | "unknown" | undefined;

const isMode = (mode: unknown): boolean => typeof mode === "string" && Object.hasOwn(MODES, mode);

function readRecord({ event, argv, cwd, data }: LedgerRecord): Reading {
  const mode = isObject(data) ? data.mode : undefined;
  return ({ declaration }) => {
    // Only a command's record holds what was judged.
    if (declaration.kind !== "commands" || event !== "decision" || argv[0] === "mcp") return undefined;
    if (argv.some((word) => word.includes("***"))) return "unknown";
    const command = argv.length === 3 && argv[0] === "bash" && argv[1] === "-c" ? (argv[2] as string) : argv;
    // The old policy's own mode is left for the new policy to set.
    const wasChosen = isMode(mode) && mode !== (declaration.mode ?? "balanced");
    return commandInput(command, { cwd, ...(wasChosen && { mode }) });
  };
}

function readValue(value: Json, sharedState: Json | undefined): Reading {
  const fields = isObject(value) ? (value as Record<string, Json>) : {};
  const { proposal, ruleset, command = fields.argv ?? value, state = sharedState, mode, cwd, home, source } = fields;
  return ({ declaration: { kind, name } }) => {
    if (kind === "commands") {
      if (!isCommand(command)) return undefined;
      const places = Object.entries({ mode, cwd, home, source }).filter(([, it]) => typeof it === "string");
      return mode === undefined || isMode(mode)
        ? commandInput(command, { ...Object.fromEntries(places), state })
        : "unknown";
    }
    // `shield replay --against` is for conversations.
    if (kind === "agent") return undefined;
    if (proposal === undefined) return { proposal: value, state: kind === "ruleset" ? sharedState : undefined };
    return ruleset === undefined || ruleset === name
      ? { proposal, state: kind === "ruleset" ? state : undefined }
      : undefined;
  };
}

function readLine(line: Line, state: Json | undefined): Reading | undefined {
  if (typeof line !== "string") return undefined;
  const record = parseRecord(line);
  if (record) return readRecord(record);
  const value = parseStrict(line);
  return value instanceof Fault ? undefined : readValue(value as Json, state);
}

function tally({ counts, examples }: Replayed, flips: readonly Example[] | undefined, line: number): void {
  counts.inputs++;
  if (!flips && counts.unknown++ < MAX_KEPT) counts.unknownLines.push(line);
  const [trial] = flips ?? [];
  if (!trial) return;
  const { direction } = trial;
  counts[direction]++;
  if (examples.filter((kept) => kept.direction === direction).length >= MAX_KEPT) return;
  // Real inputs may hold credentials, and the report may be posted.
  const [proposal, state] = [maskJson(trial.proposal), trial.state && maskJson(trial.state)];
  const isRepeat = (kept: Example): boolean =>
    JSON.stringify([kept.proposal, kept.state]) === JSON.stringify([proposal, state]);
  if (!examples.some(isRepeat)) examples.push({ ...trial, proposal, state, line });
}

/** Runs each line of a ledger, or of NDJSON, through both versions of what it is meant for. */
export async function replay(
  path: string,
  state: Json | undefined,
  pairs: readonly Pair[],
): Promise<Map<Pair, Replayed>> {
  const start = (): Replayed => ({
    counts: { inputs: 0, looser: 0, stricter: 0, unknown: 0, unknownLines: [] },
    examples: [],
  });
  const results = new Map(pairs.map((pair) => [pair, start()]));
  let [number, readable, unreadable] = [0, 0, 0];
  for await (const batch of lineBatches(inputChunks(path))) {
    for (const line of batch) {
      number++;
      if (typeof line === "string" && line.trim() === "") continue;
      const reading = readLine(line, state);
      if (reading) readable++;
      else unreadable++;
      for (const [{ old, current }, replayed] of results) {
        if (!old || !current) continue;
        const input = reading ? reading(old) : "unknown";
        if (input) tally(replayed, input === "unknown" ? undefined : tryInput(old, current, input), number);
      }
    }
  }
  const name = inputName(path);
  if (readable === 0)
    throw new Error(unreadable > 0 ? `${name} is not a ledger, nor one JSON value a line` : `${name} is empty`);
  const edited = [...results].filter(([{ old, current }]) => old && current);
  if (edited.length > 0 && edited.every(([, { counts }]) => counts.inputs === counts.unknown)) {
    throw new Error(`nothing was replayed: no line of ${name} could be run through what was edited`);
  }
  return results;
}
