import { isNoMilder, likelyCommands, prefixCommands } from "../../../compiler/analyze/commands.ts";
import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import { shrink } from "../../../compiler/analyze/inputs/shrink.ts";
import { changedConstants, variations } from "../../../compiler/analyze/inputs/vary.ts";
import { refusalsOf } from "../../../compiler/analyze/model/refusals.ts";
import type { Version } from "../../../compiler/analyze/outline.ts";
import { findMilder, type Search } from "../../../compiler/analyze/search.ts";
import type { CommandPolicy } from "../../../compiler/ir/commands.ts";
import type { Contract, Ruleset } from "../../../compiler/ir/program.ts";
import type { Direction, Example } from "./change.ts";
import { directionOf, type Judge, type Ruling, tryInput } from "./judge.ts";

export type SolverOptions = Pick<Search, "solver" | "timeoutMs">;

export interface Evidence {
  readonly examples: readonly Example[];
  /** The directions in which it is proved that no decision moves. */
  readonly ruledOut: readonly Direction[];
}

/** How many inputs have each of their values varied. */
const MAX_SEEDS = 24;

const unique = (inputs: readonly Input[]): Input[] => [
  ...new Map(inputs.map((it) => [JSON.stringify(it), it])).values(),
];

export function commandEvidence(old: Judge, current: Judge): Evidence {
  const [before, after] = [old, current] as Version[] as [Version<CommandPolicy>, Version<CommandPolicy>];
  const prefixes = [before, after].flatMap(({ declaration }) => prefixCommands(declaration));
  const flips = (inputs: readonly Input[]): Example[] =>
    unique(inputs)
      .map((input) => tryInput(old, current, input))
      .filter((trial) => typeof trial === "object");
  const examples = flips([...old.testInputs(), ...current.testInputs(), ...prefixes]);
  const guessed = flips([before, after].flatMap(({ declaration }) => likelyCommands(declaration)));
  const ruledOut: Direction[] = [];
  for (const [direction, strict, lenient] of [
    ["looser", before, after],
    ["stricter", after, before],
  ] as const) {
    const shows = (example: Example): boolean => directionOf(example) === direction;
    if (!examples.some(shows)) examples.push(...guessed.filter(shows).slice(0, 1));
    if (isNoMilder(strict, lenient)) ruledOut.push(direction);
  }
  return { examples, ruledOut };
}

/** Breaking more rules, or keeping one from being evaluated, would make an input smaller but beside the point. */
function smallest(old: Judge, current: Judge, input: Input): Example {
  const keepers = [old, current].map((judge) => {
    const first = judge.rule(input) as Ruling;
    return (candidate: Input): boolean => {
      const { decision, rules = [], errors = 0 } = judge.rule(candidate) ?? {};
      return (
        decision === first.decision && errors <= (first.errors ?? 0) && rules.every((it) => first.rules.includes(it))
      );
    };
  });
  const small = shrink(input, (candidate) => keepers.every((keeps) => keeps(candidate)));
  return tryInput(old, current, small) as Example;
}

/** For rulesets and contracts: in each direction a proof, or one example, or neither. */
export async function ruleEvidence(old: Judge, current: Judge, options: SolverOptions): Promise<Evidence> {
  const refusals = ({ declarations, declaration }: Judge) =>
    refusalsOf(declarations, declaration as Ruleset | Contract);
  const [before, after] = [refusals(old), refusals(current)];
  const examples: Example[] = [];
  const ruledOut: Direction[] = [];

  function nearby(inputs: readonly Input[], shows: Search["shows"]): Input | undefined {
    const seeds = unique(inputs);
    const direct = seeds.find(shows);
    if (direct) return direct;
    const constants = changedConstants(before, after);
    for (const seed of seeds.slice(0, MAX_SEEDS)) {
      for (const input of variations(seed, constants)) if (shows(input)) return input;
    }
    return undefined;
  }

  for (const [direction, strict, lenient] of [
    ["looser", before, after],
    ["stricter", after, before],
  ] as const) {
    const shows = (input: Input): boolean => {
      const trial = tryInput(old, current, input);
      return typeof trial === "object" && directionOf(trial) === direction;
    };
    const familiar = (): Input | undefined => nearby([...old.testInputs(), ...current.testInputs()], shows);
    const finding = await findMilder(strict, lenient, { ...options, shows, familiar });
    if (finding === "none") {
      ruledOut.push(direction);
    } else {
      const input = "example" in finding ? finding.example : nearby(finding.misses, shows);
      if (input) examples.push(smallest(old, current, input));
    }
  }
  return { examples, ruledOut };
}
