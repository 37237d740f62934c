import { STRICTNESS } from "../../runtime/command/levels.ts";
import { quoteArgv } from "../../runtime/command/quote.ts";
import type { CommandPolicy } from "../ir/commands.ts";
import type { Input } from "./inputs/input.ts";
import { meaningOf } from "./meaning.ts";
import type { Version } from "./outline.ts";

type AnyRule = CommandPolicy["rules"][number];

/** A rule without its name and its message, and how strict it is if it only ever holds a command back. */
function essence(rule: AnyRule, { declarations }: Version): { test: string; strictness?: number } {
  const outcome = rule.kind === "prefix" ? rule : rule.outcome;
  const decision = "decision" in outcome ? outcome.decision : undefined;
  // What a message interpolates stays, since an error there changes the decision.
  const unworded = { ...rule, name: "", message: rule.message.filter((part) => typeof part !== "string") };
  if (!decision || decision === "allow") return { test: meaningOf(unworded, declarations) };
  const test = meaningOf({ ...unworded, decision: null, outcome: null }, declarations);
  return { test, strictness: STRICTNESS[decision] };
}

/** How strictly each test holds a command back, and a hash of everything else that bears on a decision. */
function anatomy(version: Version<CommandPolicy>): { holds: ReadonlyMap<string, number>; rest: string } {
  const { mode = "balanced", fallback = "allow", programs, rules } = version.declaration;
  const holds = new Map<string, number>();
  const scoring: string[] = [];
  for (const { test, strictness } of rules.map((rule) => essence(rule, version))) {
    if (strictness === undefined) scoring.push(test);
    else holds.set(test, Math.max(strictness, holds.get(test) ?? 0));
  }
  return { holds, rest: meaningOf({ mode, fallback, programs, scoring: scoring.sort() }, version.declarations) };
}

/**
 * Whether no command can get a milder decision from `other`. That holds when the two read and score commands alike,
 * and `other` has each `confirm` and `deny` of `base`, since the strictest match wins.
 */
export function isNoMilder(base: Version<CommandPolicy>, other: Version<CommandPolicy>): boolean {
  const [ours, theirs] = [anatomy(base), anatomy(other)];
  const isKept = ([test, strictness]: [string, number]): boolean => (theirs.holds.get(test) ?? -1) >= strictness;
  return ours.rest === theirs.rest && [...ours.holds].every(isKept);
}

/** The words of each prefix rule, as a command to try. */
export const prefixCommands = ({ rules }: CommandPolicy): Input[] =>
  rules.flatMap((rule) => (rule.kind === "prefix" ? { proposal: quoteArgv(rule.words) } : []));
