import { isNoMilder } from "../../../compiler/analyze/commands/proof.ts";
import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import { Lines, prefixCommands } from "../../../compiler/analyze/inputs/lines.ts";
import { type Sketch, sketchOf } from "../../../compiler/analyze/inputs/sketch.ts";
import { type Comparison, refusalsOf } from "../../../compiler/analyze/model/refusals.ts";
import type { Version } from "../../../compiler/analyze/outline.ts";
import { Attempt, type Goals, goalsOf } from "../../../compiler/analyze/search.ts";
import type { CommandPolicy } from "../../../compiler/ir/commands.ts";
import type { Contract, Ruleset } from "../../../compiler/ir/program.ts";
import type { Solver } from "../../../compiler/symbolic/smt/solver.ts";
import type { Budget } from "./budget.ts";
import { DIRECTIONS, type Direction, type Example } from "./change.ts";
import { Explorer } from "./explore.ts";
import { type Judge, tryInput } from "./judge.ts";

/** Two versions of a declaration, and what there is to compare them with. */
export interface Case {
  readonly old: Judge;
  readonly current: Judge;
  /** What the tests ask of them. */
  readonly seeds: readonly Input[];
  readonly solver: Solver;
  readonly budget: Budget;
}

export interface Evidence {
  readonly examples: readonly Example[];
  /** The directions in which it is proved that no decision moves. */
  readonly ruledOut: readonly Direction[];
}

export const NO_EVIDENCE: Evidence = { examples: [], ruledOut: [] };

/** How many inputs are tried before the solver is asked for a proof, before it is asked for an example, and at last. */
const TRIES = { first: 600, second: 6_000, last: 40_000 };

/** A made-up input seldom keeps so many rules at once, so the solver has the better chance. */
const MANY_RULES = 100;

/** How many made-up command lines are tried. */
const LINES = 10_000;

/** Formulas that take longer to write out are too large to solve, and would take much memory. */
const MAX_WRITING_MS = 4_000;

/** The part of the time left that one question to the solver may take, and that is kept for shrinking the examples. */
const [QUESTION_SHARE, RESERVE] = [0.3, 0.1];

export const unique = (inputs: readonly Input[]): Input[] => [
  ...new Map(inputs.map((it) => [JSON.stringify(it), it])).values(),
];

export function commandEvidence({ old, current, seeds, budget }: Case): Evidence {
  const [before, after] = [old, current] as Version[] as [Version<CommandPolicy>, Version<CommandPolicy>];
  const ruledOut = DIRECTIONS.filter((it) => (it === "looser" ? isNoMilder(before, after) : isNoMilder(after, before)));
  const flips = (proposal: string): Example[] => tryInput(old, current, { proposal }) ?? [];
  const examples: Example[] = [];
  const isOpen = (direction: Direction): boolean => !examples.some((example) => example.direction === direction);

  function shortest(example: Example): Example {
    const words = (example.proposal as string).split(" ");
    const lines = words.map((_, at) => words.toSpliced(at, 1).join(" "));
    const shorter = lines.filter((line) => !/^[|&]|[<>|&]$|^$/.test(line)).flatMap(flips);
    const same = shorter.find((it) => it.before === example.before && it.after === example.after);
    return same ? shortest(same) : example;
  }

  budget.report("trying command lines");
  budget.within(() => {
    const prefixes = [before, after].flatMap(({ declaration }) => prefixCommands(declaration));
    for (const input of unique([...seeds, ...prefixes.map((proposal) => ({ proposal }))]))
      examples.push(...(tryInput(old, current, input) ?? []));
    const isWanted = (direction: Direction): boolean => isOpen(direction) && !ruledOut.includes(direction);
    const lines = DIRECTIONS.some(isWanted) ? new Lines(before, after) : undefined;
    for (let count = 0; lines && count < LINES && budget.left > 0 && DIRECTIONS.some(isWanted); count++)
      examples.push(
        ...flips(lines.next())
          .filter(({ direction }) => isOpen(direction))
          .map(shortest),
      );
  });
  return { examples, ruledOut };
}

/** What is compared, and how to make inputs for it. */
export interface Subject {
  readonly sketch: () => Sketch;
  readonly comparisons: () => readonly Comparison[] | undefined;
  /** Makes an input of what the solver gave. */
  readonly inputOf?: (solution: Input) => Input;
}

export const goalsFor = (direction: Direction, comparisons: readonly Comparison[]): Goals[] =>
  comparisons.flatMap(({ before, after }) =>
    direction === "looser" ? goalsOf(before, after) : goalsOf(after, before),
  );

/** In each direction a proof, or one example, or neither. Running the two versions is cheap, so it comes first. */
export async function inquire({ old, current, seeds, solver, budget }: Case, subject: Subject): Promise<Evidence> {
  const explorer = budget.within(() => new Explorer(old, current, subject.sketch(), seeds));
  if (!explorer) return NO_EVIDENCE;
  const reserve = budget.left * RESERVE;
  const left = (): number => Math.max(0, budget.left - reserve);
  const ruledOut: Direction[] = [];
  const open = (): Direction[] => DIRECTIONS.filter((it) => !explorer.has(it) && !ruledOut.includes(it));

  function explore(tries: number, share: number, isEnough: (direction: Direction) => boolean): void {
    const until = left() * (1 - share);
    budget.report("trying inputs");
    const isDone = (): boolean => left() <= until || DIRECTIONS.every((it) => ruledOut.includes(it) || isEnough(it));
    budget.within(() => explorer?.run(tries, isDone));
  }

  const write = <Result>(work: () => Result) =>
    left() > 0 ? budget.within(work, Math.min(MAX_WRITING_MS, left() / 2)) : undefined;
  const attempt = (direction: Direction): Attempt =>
    new Attempt({
      solver,
      write,
      timeoutMs: () => left() * QUESTION_SHARE,
      shows: (input) =>
        budget.within(() => explorer.try(subject.inputOf?.(input) ?? input))?.includes(direction) ?? false,
    });

  explore(seeds.length + TRIES.first, 0.1, (it) => explorer.hasPlain(it));
  const comparisons = open().length > 0 ? write(subject.comparisons) : undefined;
  /** The goals that are yet to be shown impossible. */
  const goals = new Map(DIRECTIONS.map((it) => [it, comparisons && goalsFor(it, comparisons)]));

  async function ask(
    activity: string,
    isImpossible: (attempt: Attempt, goals: Goals) => Promise<boolean>,
  ): Promise<void> {
    for (const direction of open()) {
      const remaining = goals.get(direction);
      for (const each of [...(remaining ?? [])]) {
        if (explorer?.has(direction)) break;
        budget.report(activity);
        if (await isImpossible(attempt(direction), each)) remaining?.splice(remaining.indexOf(each), 1);
      }
      if (remaining?.length === 0) ruledOut.push(direction);
    }
  }

  await ask("looking for a proof", (it, each) => it.proveRoughly(each));
  if (!comparisons?.some(({ before }) => before.length > MANY_RULES))
    explore(TRIES.second, 0.15, (it) => explorer.hasPlain(it));
  await ask("asking the solver", (it, each) => it.settle(each));
  explore(TRIES.last, 1, (it) => explorer.has(it));

  const examples = DIRECTIONS.flatMap((it) => budget.within(() => explorer.shrink(it)) ?? explorer.example(it) ?? []);
  return { examples, ruledOut };
}

/** For rulesets and contracts. */
export function ruleEvidence(given: Case): Promise<Evidence> {
  const versions = [given.old, given.current] as Version[] as [
    Version<Ruleset | Contract>,
    Version<Ruleset | Contract>,
  ];
  const refusals = ({ declarations, declaration }: (typeof versions)[0]) => refusalsOf(declarations, declaration);
  return inquire(given, {
    sketch: () => sketchOf(versions),
    comparisons: () => [{ before: refusals(versions[0]), after: refusals(versions[1]) }],
  });
}
