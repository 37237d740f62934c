import { MODES, STRICTNESS } from "../../runtime/command/levels.ts";
import { quoteArgv } from "../../runtime/command/quote.ts";
import type { CommandPolicy } from "../ir/commands.ts";
import { meaningOf } from "../ir/hash.ts";
import type { Input } from "./inputs/input.ts";
import type { Version } from "./outline.ts";

type AnyRule = CommandPolicy["rules"][number];

/** A weight for each test that a policy makes of a command. */
type Weights = Map<string, number>;

/** A hash of when a rule applies: the rule without its name, its outcome and its wording. */
function testOf(rule: AnyRule, { declarations }: Version): string {
  // What a message interpolates stays, since an error there changes the decision.
  const message = rule.message.filter((part) => typeof part !== "string");
  return meaningOf({ ...rule, name: "", decision: null, outcome: null, message }, declarations);
}

/** The rules by what they do: hold a command back so strictly, add so much to its score, or allow it. */
function sortRules(version: Version<CommandPolicy>): Record<"holds" | "risks" | "allows", Weights> {
  const [holds, risks, allows]: [Weights, Weights, Weights] = [new Map(), new Map(), new Map()];
  for (const rule of version.declaration.rules) {
    const [test, outcome] = [testOf(rule, version), rule.kind === "prefix" ? rule : rule.outcome];
    if ("score" in outcome) risks.set(test, outcome.score + (risks.get(test) ?? 0));
    else if (outcome.decision === "allow") allows.set(test, 0);
    else holds.set(test, Math.max(STRICTNESS[outcome.decision], holds.get(test) ?? 0));
  }
  return { holds, risks, allows };
}

const covers = (larger: Weights, smaller: Weights): boolean =>
  [...smaller].every(([test, weight]) => (larger.get(test) ?? -1) >= weight);

/** How strict the policy is at each level of risk, and with a command that it does not list. */
function settingsOf({ mode = "balanced", fallback = "allow" }: CommandPolicy): Weights {
  const outcomes = [...Object.entries(MODES[mode]), ["default", fallback] as const];
  return new Map(outcomes.map(([setting, outcome]) => [setting, STRICTNESS[outcome]]));
}

/** Whether the two add up scores and waive them by the very same rules. */
function scoreAlike(...versions: readonly Version<CommandPolicy>[]): boolean {
  const scoring = versions.map((version) =>
    version.declaration.rules
      .flatMap((rule) => {
        const outcome = rule.kind === "prefix" ? rule : rule.outcome;
        if ("score" in outcome) return `${outcome.score} ${testOf(rule, version)}`;
        return outcome.decision === "allow" ? testOf(rule, version) : [];
      })
      .sort()
      .join(),
  );
  return new Set(scoring).size === 1;
}

/**
 * Whether no command can get a milder decision from `other`. The strictest match wins, so that holds when the two
 * read commands alike, and `other` restricts all that `base` does and allows no more.
 */
export function isNoMilder(base: Version<CommandPolicy>, other: Version<CommandPolicy>): boolean {
  const [ours, theirs] = [sortRules(base), sortRules(other)];
  const programsOf = ({ declaration, declarations }: typeof base): string =>
    meaningOf(declaration.programs, declarations);
  // The redirections of an allowed command are judged apart, where a `rule` may apply that otherwise does not.
  const mayAllowRestrict = ours.allows.size > 0 && base.declaration.rules.some(({ kind }) => kind !== "prefix");
  return (
    programsOf(base) === programsOf(other) &&
    covers(settingsOf(other.declaration), settingsOf(base.declaration)) &&
    covers(theirs.holds, ours.holds) &&
    (mayAllowRestrict
      ? scoreAlike(base, other)
      : covers(theirs.risks, ours.risks) && covers(ours.allows, theirs.allows))
  );
}

/** The words of each prefix rule, as a command to try. */
export const prefixCommands = ({ rules }: CommandPolicy): Input[] =>
  rules.flatMap((rule) => (rule.kind === "prefix" ? { proposal: quoteArgv(rule.words) } : []));

function textsIn(part: unknown): string[] {
  if (typeof part !== "object" || part === null) return [];
  if ("value" in part && typeof part.value === "string") return [part.value];
  return Object.values(part).flatMap(textsIn);
}

/** Guesses at commands that the rules are about, and one that no rule is likely to be about. */
export function likelyCommands({ rules }: CommandPolicy): Input[] {
  const texts = rules.flatMap((rule) => (rule.kind === "prefix" ? [] : textsIn(rule.when)));
  // Of the alternatives in a pattern such as `git stash drop|clear`, the first will do.
  return ["make", ...texts].map((text) => ({ proposal: text.replace(/\|\S*/g, "") }));
}
