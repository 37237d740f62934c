import type { Externs, Outcome } from "../types.ts";
import { Analysis } from "./analysis.ts";
import { Judge } from "./judge.ts";
import { levelOf, MODES, STRICTNESS } from "./levels.ts";
import { LimitError, MAX_LINE } from "./limits.ts";
import { indexPrograms, type Programs } from "./programs.ts";
import { quoteArgv } from "./quote.ts";
import { indexRules, type Rules } from "./rules.ts";
import { analyse } from "./shell/shell.ts";
import type { PolicyTables } from "./tables.ts";
import type { CommandPolicy, DecideOptions, Decision, Mode } from "./types.ts";

interface Index {
  readonly programs: Programs;
  readonly rules: Rules;
}

function lineOf(command: unknown): string {
  if (typeof command === "string") return command;
  if (Array.isArray(command) && command.every((word) => typeof word === "string")) return quoteArgv(command);
  throw new TypeError("A command is a line of Bash or a list of strings");
}

function modeOf(mode: Mode = "balanced"): Mode {
  if (Object.hasOwn(MODES, mode)) return mode;
  throw new TypeError(`The mode is strict, balanced or loose, not ${JSON.stringify(mode)}`);
}

function findCommands(command: string | readonly string[], analysis: Analysis): void {
  const { line } = analysis;
  const extent = { start: 0, end: line.length };
  try {
    if (line.length > MAX_LINE) throw new LimitError(`is longer than ${MAX_LINE} characters`);
    if (line.includes("\0")) analysis.obstruct("unparseable", "The line holds a NUL character", extent);
    analyse(command, analysis);
  } catch (error) {
    // Engines name a stack overflow differently, and whatever else went wrong must not let the line through either.
    const cause = error instanceof LimitError ? error.message : `could not be analysed (${error})`;
    analysis.obstruct("too-large", `The line ${cause}`, extent);
  }
}

function decide(
  tables: PolicyTables,
  index: Index,
  externs: Externs,
  command: string | readonly string[],
  options: DecideOptions,
): Decision {
  const mode = modeOf(options.mode ?? tables.mode);
  const analysis = new Analysis(lineOf(command), index.programs, options, externs);
  findCommands(command, analysis);
  analysis.budget.lift();

  const judge = new Judge(analysis, index.rules, mode, tables.fallback ?? "allow");
  for (const call of analysis.calls) judge.judge(call);
  for (const { rule, message, extent } of analysis.obstacles) judge.add(rule, message, "confirm", extent);
  if ((options.source ?? "user") !== "user")
    judge.add("source", "A model wrote this command", "confirm", { start: 0, end: analysis.line.length });

  const { reasons, score } = judge;
  if (reasons.length > 1)
    reasons.sort((a, b) => STRICTNESS[b.decision] - STRICTNESS[a.decision] || (b.score ?? 0) - (a.score ?? 0));
  const decision: Outcome = reasons[0]?.decision ?? "allow";
  const categories: string[] = [];
  for (const { category } of reasons) if (category && !categories.includes(category)) categories.push(category);
  const result = { decision, score, level: levelOf(score), categories, reasons, mode, policyHash: tables.policyHash };
  return analysis.details ? { ...result, details: [...analysis.details] } : result;
}

/** Makes a command policy from the tables that the compiler writes. They are indexed at the first decision. */
export function commandPolicy(tables: PolicyTables, externs: Externs = {}): CommandPolicy {
  let index: Index | undefined;
  return {
    kind: "commands",
    name: tables.name,
    policyHash: tables.policyHash,
    decide(command, options = {}) {
      if (!index) {
        const programs = indexPrograms(tables.programs);
        index = { programs, rules: indexRules(tables.rules, programs) };
      }
      return decide(tables, index, externs, command, options);
    },
    with: (options) => commandPolicy(tables, { ...externs, ...options.externs }),
  };
}
