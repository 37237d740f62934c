import type { Externs, Outcome } from "../types.ts";
import { Analysis } from "./analysis.ts";
import { Judge } from "./judge.ts";
import { levelOf, MODES, STRICTNESS } from "./levels.ts";
import { indexPolicy } from "./rules.ts";
import { analyse, textOf } from "./subject.ts";
import type { PolicyTables } from "./tables.ts";
import type { CommandPolicy, DecideOptions, Decision, Mode, Subject } from "./types.ts";

type Index = ReturnType<typeof indexPolicy>;

function modeOf(mode: Mode = "balanced"): Mode {
  if (Object.hasOwn(MODES, mode)) return mode;
  throw new TypeError(`The mode is strict, balanced or loose, not ${JSON.stringify(mode)}`);
}

function decide(
  tables: PolicyTables,
  index: Index,
  externs: Externs,
  subject: Subject,
  options: DecideOptions,
): Decision {
  const mode = modeOf(options.mode ?? tables.mode);
  const analysis = new Analysis(textOf(subject), index.programs, options, externs);
  analyse(subject, options.shell ?? "bash", analysis);
  analysis.budget.lift();

  // An allow-list names commands, so it says nothing about other tools.
  const isCommand = typeof subject === "string" || Array.isArray(subject);
  const judge = new Judge(analysis, index.rules, mode, (isCommand && tables.fallback) || "allow");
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
  for (const label of judge.labels) if (!categories.includes(label)) categories.push(label);
  const result = { decision, score, level: levelOf(score), categories, reasons, mode, policyHash: tables.policyHash };
  const { details, wants } = analysis;
  return details || wants ? { ...result, ...(details && { details: [...details] }), ...(wants && { wants }) } : result;
}

/** Makes a command policy from the tables that the compiler writes. They are indexed at the first decision. */
export function commandPolicy(tables: PolicyTables, externs: Externs = {}): CommandPolicy {
  let index: Index | undefined;
  return {
    kind: "commands",
    name: tables.name,
    policyHash: tables.policyHash,
    decide(subject, options = {}) {
      index ??= indexPolicy(tables);
      return decide(tables, index, externs, subject, options);
    },
    with: (options) => commandPolicy(tables, { ...externs, ...options.externs }),
  };
}
