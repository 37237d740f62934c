import { parseCommandPattern } from "../../../runtime/command/command-patterns.ts";
import { levelOf, MODES, STRICTNESS } from "../../../runtime/command/levels.ts";
import { reachOf } from "../../emit/commands.ts";
import type { CommandPolicy } from "../../ir/commands.ts";
import { meaningOf } from "../../ir/hash.ts";
import { expressionsIn, type Version } from "../outline.ts";
import { mayFail, widthOfRule } from "./widening.ts";

type Policy = Version<CommandPolicy>;

/** A rule by what it does: allow a command, hold it back so strictly, or add so much to its score. */
interface Effect {
  readonly rule: CommandPolicy["rules"][number];
  readonly policy: Policy;
  /** A hash of when it applies: the rule without its name, its outcome and its wording. */
  readonly test: string;
  readonly allows: boolean;
  readonly strictness: number;
  readonly score: number;
}

function effectsOf(policy: Policy): Effect[] {
  return policy.declaration.rules.flatMap((rule) => {
    const outcome = rule.kind === "prefix" ? rule : rule.outcome;
    // What a message interpolates stays, since an error there changes the decision.
    const message = rule.message.filter((part) => typeof part !== "string");
    const test = meaningOf({ ...rule, name: "", decision: null, outcome: null, message }, policy.declarations);
    if ("decision" in outcome)
      return {
        rule,
        policy,
        test,
        allows: outcome.decision === "allow",
        strictness: STRICTNESS[outcome.decision],
        score: 0,
      };
    // A score of 0 only labels.
    return outcome.score > 0 ? { rule, policy, test, allows: false, strictness: 0, score: outcome.score } : [];
  });
}

const modeOf = ({ declaration }: Policy) => MODES[declaration.mode ?? "balanced"];

/** No `allow` waives it, and nothing is stricter. */
const denies = ({ strictness, score }: Effect): boolean =>
  strictness === STRICTNESS.deny || levelOf(score) === "critical";

/** Where it applies, the command is held back at least as a doubt about it would hold it. */
const holdsAlone = ({ strictness, score, policy }: Effect): boolean =>
  strictness > 0 || levelOf(score) in modeOf(policy);

const outweighs = (effect: Effect, other: Effect): boolean =>
  denies(effect) || (effect.strictness >= other.strictness && effect.score >= other.score);

const isPrefix = (words: readonly string[], of: readonly string[]): boolean =>
  words.every((word, at) => word === of[at]);

function isWider(wide: Effect, narrow: Effect): boolean {
  const [ours, theirs] = [wide.policy.declarations, narrow.policy.declarations];
  if (wide.rule.kind === "prefix")
    return narrow.rule.kind === "prefix" && isPrefix(wide.rule.words, narrow.rule.words) && !mayFail(wide.rule, ours);
  const width = narrow.rule.kind === "prefix" ? undefined : widthOfRule(wide.rule, ours, narrow.rule, theirs);
  return width === "doubts" || (width === "holds" && holdsAlone(wide));
}

/** For each restriction, one of the others that does as much. A score stands in for one only. */
function matchUp(restrictions: readonly Effect[], others: readonly Effect[]): Effect[] | undefined {
  const free = new Set(others);
  const take = (effect: Effect, fits: (other: Effect) => boolean): Effect | undefined => {
    const found = [...free].find((other) => outweighs(other, effect) && fits(other));
    if (found?.score) free.delete(found);
    return found;
  };
  const matches = restrictions
    .map((effect) => take(effect, ({ test }) => test === effect.test))
    .map((same, at) => same ?? take(restrictions[at] as Effect, (other) => isWider(other, restrictions[at] as Effect)));
  return matches.every((match) => match !== undefined) ? matches : undefined;
}

/** A rule that reads `cmd.flagged` may fall silent once an earlier one applies, which must then do as much. */
function silencesNothing(
  restrictions: readonly Effect[],
  matches: readonly Effect[],
  others: readonly Effect[],
): boolean {
  const readsFlag = ({ rule, policy }: Effect): boolean =>
    expressionsIn(rule, policy.declarations).some((it) => it.kind === "field" && it.name === "flagged");
  return restrictions.every((reader, position) => {
    if (!readsFlag(reader)) return true;
    const before = restrictions.slice(0, position).map(({ test }) => test);
    const now = others.slice(0, others.indexOf(matches[position] as Effect));
    return (
      matches.slice(0, position).every((it) => now.includes(it)) &&
      now.every((it) => before.includes(it.test) || (outweighs(it, reader) && holdsAlone(it)))
    );
  });
}

const WRAPPING = ["runs", "script", "evaluates", "powershell", "batch"];

/** A longer `allow` also covers a command that it names inside a wrapper, which a shorter one does not. */
function allowsMore(wide: Effect, narrow: Effect): boolean {
  if (wide.test === narrow.test) return true;
  if (wide.rule.kind !== "prefix" || narrow.rule.kind !== "prefix") return false;
  const { words } = narrow.rule;
  const operands = words.slice(1).filter((word) => !word.startsWith("-"));
  const namesIt = (name: string): boolean => {
    const { programs, operands: subcommands } = parseCommandPattern(name);
    return (
      programs.has(words[0] as string) &&
      subcommands.every((names) => operands.some((word) => names?.has(word) ?? true))
    );
  };
  const mayWrap = wide.policy.declaration.programs.some(
    ({ names, clauses }) => clauses.some(({ effect }) => WRAPPING.includes(effect)) && names.some(namesIt),
  );
  const dropped = words.slice(wide.rule.words.length);
  return isPrefix(wide.rule.words, words) && (!mayWrap || dropped.every((word) => word.startsWith("-")));
}

/**
 * The redirections of an allowed command are judged apart by every rule, and those of other commands only by the
 * rules that start from an effect. So an `allow` makes nothing stricter if each other rule names its programs.
 */
function isSameBesideAllow({ rule, policy }: Effect): boolean {
  if (rule.kind === "prefix") return true;
  const { needs, patterns } = reachOf(policy.declarations, rule);
  return needs !== undefined || (patterns?.every((text) => !parseCommandPattern(text).programs.has("")) ?? false);
}

function waivesNoMore(ours: readonly Effect[], theirs: readonly Effect[]): boolean {
  const [allowed, stillAllowed] = [ours, theirs].map((all) => all.filter((it) => it.allows)) as [Effect[], Effect[]];
  const lacking = (some: readonly Effect[], all: readonly Effect[]): Effect[] =>
    some.filter(({ test }) => !all.some((other) => other.test === test));
  const dropped = lacking(allowed, stillAllowed);
  // No `allow` covers a command inside a wrapper that has a score.
  const [risks, newRisks] = [ours, theirs].map((all) => all.filter((it) => it.score > 0)) as [Effect[], Effect[]];
  const coversLess = dropped.length > 0 || (allowed.length > 0 && lacking(newRisks, risks).length > 0);
  return (
    stillAllowed.every((narrow) => allowed.some((wide) => allowsMore(wide, narrow))) &&
    dropped.every(({ rule, policy }) => !mayFail(rule, policy.declarations)) &&
    (!coversLess || ours.every(isSameBesideAllow))
  );
}

/** How strict the policy is at each level of risk, and with a command that it does not list. */
function settingsOf(policy: Policy): number[] {
  const { medium, high, critical } = modeOf(policy);
  return [medium, high, critical, policy.declaration.fallback].map((outcome) => STRICTNESS[outcome ?? "allow"]);
}

/**
 * Whether no command can get a milder decision from `other`. The strictest match wins, so that holds when the two
 * read commands alike, and `other` restricts all that `base` does and allows no more.
 */
export function isNoMilder(base: Policy, other: Policy): boolean {
  const programsOf = ({ declaration, declarations }: Policy): string => meaningOf(declaration.programs, declarations);
  const [ours, theirs] = [effectsOf(base), effectsOf(other)];
  const [restrictions, others] = [ours, theirs].map((all) => all.filter((it) => !it.allows)) as [Effect[], Effect[]];
  const matches = matchUp(restrictions, others);
  return (
    matches !== undefined &&
    settingsOf(base).every((setting, at) => setting <= (settingsOf(other)[at] as number)) &&
    silencesNothing(restrictions, matches, others) &&
    waivesNoMore(ours, theirs) &&
    programsOf(base) === programsOf(other)
  );
}
