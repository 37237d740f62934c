import type { AST } from "@eslint-community/regexpp";
import { visitRegExpAST } from "@eslint-community/regexpp";
import type { Pattern } from "../../runtime/shape.ts";
import { passes, type Side } from "../regex/alphabet.ts";
import { buildAutomaton, type State, type Step, unrolledSize } from "../regex/automaton.ts";
import { type CharacterSet, charactersMatching, charactersOf, includes } from "../regex/characters.ts";
import { parsePattern } from "../regex/parse.ts";

const MAX_SIZE = 1_000;
const MAX_VISITS = 3_000;

/** The steps at which a search for a pattern waits to read a character, or that it has found a match. */
type Progress = readonly Step[] | "matched";

/** Whether its automaton matches exactly the texts that it does, one code unit at a time. */
function isPlain(tree: AST.Pattern, flags: string): boolean {
  let isExact = /^[is]*$/.test(flags) && unrolledSize(tree) <= MAX_SIZE;
  visitRegExpAST(tree, {
    onAssertionEnter(node) {
      isExact &&= !("alternatives" in node);
    },
    onQuantifierEnter(node) {
      isExact &&= unrolledSize(node) === unrolledSize(node, Infinity);
    },
  });
  return isExact;
}

/** A search for a pattern anywhere in a text. */
class Search {
  readonly sets: ReadonlyMap<Step, CharacterSet>;
  readonly #start: State;

  constructor(tree: AST.Pattern, flags: string) {
    const { start, steps } = buildAutomaton(tree);
    this.#start = start;
    this.sets = new Map(steps.map((step) => [step, charactersOf(step.atom, flags)]));
  }

  /** From the steps that read the last character to those that can read the next. */
  waiting(taken: Progress, before: Side, after: Side): Progress {
    if (taken === "matched") return taken;
    const reached = new Set([this.#start, ...taken.map(({ next }) => next)]);
    for (const state of reached) {
      if (state.kind === "accept") return "matched";
      if (state.kind === "choice") for (const option of state.options) reached.add(option);
      if (state.kind === "check" && passes(state.assertion, before, after)) reached.add(state.next);
    }
    return [...reached].filter((state) => state.kind === "step").sort((a, b) => a.id - b.id);
  }

  read(taken: Progress, before: Side, after: Side, code: number): Progress {
    const steps = this.waiting(taken, before, after);
    return steps === "matched" ? steps : steps.filter((step) => includes(this.sets.get(step) ?? [], code));
  }
}

const answers = new Map<string, boolean>();

function isIncluded(...patterns: [Pattern, Pattern]): boolean {
  const [narrow, wide] = patterns.map(({ source, flags }) => {
    const tree = parsePattern({ source, flags });
    return isPlain(tree, flags) ? new Search(tree, flags) : undefined;
  });
  if (!narrow || !wide) return false;
  const words = charactersMatching("\\w", "");
  const sets = [...new Set([words, ...narrow.sets.values(), ...wide.sets.values()])];
  const edges = new Set([0, ...sets.flat().flatMap(([first, last]) => [first, last + 1])]);
  // One character stands for all those that the patterns cannot tell apart.
  const letters = new Map([...edges].map((code) => [sets.map((set) => Number(includes(set, code))).join(""), code]));

  const keyOf = (progress: Progress): string =>
    progress === "matched" ? progress : progress.map(({ id }) => id).join();
  const states = new Map<string, readonly [Progress, Progress, Side]>([["", [[], [], "edge"]]]);
  for (const [ours, theirs, side] of states.values()) {
    if (states.size > MAX_VISITS) return false;
    if (narrow.waiting(ours, side, "edge") === "matched" && wide.waiting(theirs, side, "edge") !== "matched")
      return false;
    for (const code of letters.values()) {
      const next = includes(words, code) ? "word" : "other";
      const state = [narrow.read(ours, side, next, code), wide.read(theirs, side, next, code), next] as const;
      if (state[1] !== "matched") states.set(`${keyOf(state[0])} ${keyOf(state[1])} ${next}`, state);
    }
  }
  return true;
}

/** Whether `wide` surely matches every text that `narrow` does. The solver is slow to find that out. */
export function matchesWithin(narrow: Pattern, wide: Pattern): boolean {
  const key = JSON.stringify([narrow, wide]);
  return answers.get(key) ?? (answers.set(key, isIncluded(narrow, wide)).get(key) as boolean);
}
