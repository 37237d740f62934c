import { Generator } from "../../../compiler/analyze/inputs/generate.ts";
import { type Input, placesOf, scalarsOf } from "../../../compiler/analyze/inputs/input.ts";
import { Random } from "../../../compiler/analyze/inputs/random.ts";
import { shrink } from "../../../compiler/analyze/inputs/shrink.ts";
import type { Sketch } from "../../../compiler/analyze/inputs/sketch.ts";
import type { Direction, Example } from "./change.ts";
import { differences, type Judge, type Ruling, tryInput } from "./judge.ts";

/** An input, and how far it is from a plain example: the rules that it breaks in both versions, and its flaws. */
interface Kept {
  readonly input: Input;
  readonly cost: number;
}

const MAX_KEPT = 2_000;

/** The best input so far for each thing that a run can do. */
class Corpus {
  readonly #positions = new Map<string, number>();
  readonly kept: Kept[] = [];

  offer(feature: string, candidate: Kept): void {
    const position = this.#positions.get(feature) ?? this.kept.length;
    if (position >= MAX_KEPT) return;
    this.#positions.set(feature, position);
    if (candidate.cost < (this.kept[position]?.cost ?? Infinity)) this.kept[position] = candidate;
  }
}

/** A list with more items is hard to read. */
const SHORT_LIST = 5;

/** Below 1. Shrinking drops items one by one, so it cannot turn 501 payments of 1 into one of 501. */
function lengthiness(input: Input): number {
  const longest = placesOf(input).reduce(
    (most, { value }) => Math.max(most, Array.isArray(value) ? value.length : 0),
    0,
  );
  return 1 - SHORT_LIST / Math.max(SHORT_LIST, longest);
}

/** The tests' own inputs are changed first, the proposal before the state, since a reviewer reads those most easily. */
const FAMILIAR_TRIES = 400;

/** Runs both versions on made-up inputs, and goes on from those that reach new conditions or break fewer rules. */
export class Explorer {
  readonly #old: Judge;
  readonly #current: Judge;
  readonly #generator: Generator;
  readonly #random = new Random();
  readonly #seeds: readonly Input[];
  readonly #common = new Corpus();
  /** For each way in which the two runs parted. */
  readonly #divergent = new Corpus();
  readonly #found = new Map<Direction, Kept & { readonly example: Example }>();
  #tries = 0;

  constructor(old: Judge, current: Judge, sketch: Sketch, seeds: readonly Input[]) {
    this.#old = old;
    this.#current = current;
    this.#generator = new Generator(sketch);
    this.#seeds = seeds;
  }

  has(direction: Direction): boolean {
    return this.#found.has(direction);
  }

  /** Whether it has a short example in which every rule could be evaluated, and every earlier call was let through. */
  hasPlain(direction: Direction): boolean {
    return this.#found.get(direction)?.cost === 0;
  }

  /** Says in which directions the input is an example. */
  try(input: Input): Direction[] {
    const [before, after] = [this.#old.watch(input), this.#current.watch(input)];
    if (!before || !after) return [];
    const flaws = before.flaws + after.flaws;
    const size = JSON.stringify(input).length;
    // Of two that are as near, the smaller has fewer parts that do not matter.
    const candidate = {
      input,
      cost: Math.min(before.rules.length, after.rules.length) + flaws + size / (size + 1_000),
    };
    const apart: string[] = [];
    for (const [own, other, sign] of [
      [before, after, "-"],
      [after, before, "+"],
    ] as const) {
      for (const feature of own.reached) {
        if (other.reached.has(feature)) this.#common.offer(feature, candidate);
        else apart.push(sign + feature);
      }
    }
    if (apart.length > 0) this.#divergent.offer(apart.sort().join(), candidate);
    if (differences(input, before, after).length === 0) return [];
    const examples = tryInput(this.#old, this.#current, input) ?? [];
    const cost = flaws + lengthiness(input);
    for (const example of examples) {
      if (cost < (this.#found.get(example.direction)?.cost ?? Infinity))
        this.#found.set(example.direction, { input, cost, example });
    }
    return examples.map(({ direction }) => direction);
  }

  /** Tries so many inputs, unless it is done before. */
  run(tries: number, isDone: () => boolean): void {
    for (const end = this.#tries + tries; this.#tries < end && !isDone(); this.#tries++) this.try(this.#next());
  }

  example(direction: Direction): Example | undefined {
    return this.#found.get(direction)?.example;
  }

  /** Breaking more rules, or keeping one from being evaluated, would make an input smaller but beside the point. */
  shrink(direction: Direction): Example | undefined {
    const { input } = this.#found.get(direction) ?? {};
    if (!input) return undefined;
    const rulings = (it: Input): (Ruling | undefined)[] => [this.#old.rule(it), this.#current.rule(it)];
    const first = rulings(input) as Ruling[];
    const exampleIn = (it: Input, [before, after] = rulings(it)): Example | undefined =>
      before && after && differences(it, before, after).find((example) => example.direction === direction);
    const keeps = (candidate: Input): boolean => {
      const now = rulings(candidate);
      const isAlike = ({ decision, flaws, rules, conduct }: Ruling, at: number): boolean =>
        now[at]?.decision === decision &&
        now[at].conduct?.tool === conduct?.tool &&
        now[at].flaws <= flaws &&
        now[at].rules.every((rule) => rules.includes(rule));
      return first.every(isAlike) && exampleIn(candidate, now) !== undefined;
    };
    return exampleIn(shrink(input, keeps, new Set(this.#seeds.slice(0, 20).flatMap(scalarsOf))));
  }

  #next(): Input {
    const random = this.#random;
    const seed = this.#seeds[this.#tries];
    if (seed) return seed;
    const isFamiliar = this.#seeds.length > 0 && this.#tries < this.#seeds.length + FAMILIAR_TRIES;
    const { kept } = this.#divergent.kept.length > 0 && random.chance(0.6) ? this.#divergent : this.#common;
    const [one, other] = [random.pick(kept), random.pick(kept)];
    const better = one && other && (one.cost <= other.cost ? one : other);
    let input = isFamiliar && random.chance(0.6) ? random.pick(this.#seeds) : better?.input;
    if (!input || (!isFamiliar && random.chance(0.3))) return this.#generator.fresh();
    const { state } = input;
    for (let changes = isFamiliar ? 1 : random.pick([1, 1, 2, 3]); changes > 0; changes--)
      input = this.#generator.mutate(input);
    if (isFamiliar && this.#tries < this.#seeds.length + FAMILIAR_TRIES / 2) return { ...input, state };
    return input;
  }
}
