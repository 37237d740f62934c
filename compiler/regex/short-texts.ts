import type { AST } from "@eslint-community/regexpp";
import { alphabet, type Side } from "./alphabet.ts";
import { buildAutomaton, type State, type Step, walk } from "./automaton.ts";

/** On short texts, this many paths at one character are still quicker than loading RE2. */
const MAX_SHORT_PATHS = 4000;
const MAX_SHORT_LENGTH = 2000;
const MAX_EFFORT = 500_000;

/** A length below which no text can make a backtracking engine try many paths at one character. */
export function harmlessLength(pattern: AST.Pattern, flags: string): number {
  const { start, steps } = buildAutomaton(pattern);
  let effort = 0;
  const stepsFrom = (origin: State, before: Side): Step[] => {
    const found: Step[] = [];
    const bounded = walk([origin], Math.min(MAX_SHORT_PATHS, MAX_EFFORT - effort), (state) => {
      effort++;
      if (state.kind === "step") found.push(state);
      if (state.kind === "check" && state.assertion?.kind === "start") return before === "edge" || flags.includes("m");
      return state.kind !== "step";
    });
    if (!bounded) effort = MAX_EFFORT;
    return found;
  };
  const count = (paths: Float64Array, targets: readonly Step[], amount: number): Float64Array => {
    for (const { id } of targets) paths[id] = (paths[id] ?? 0) + amount;
    effort += targets.length;
    return paths;
  };
  const successors = new Map(steps.map((step) => [step, stepsFrom(step.next, "other")]));
  const restarts = count(new Float64Array(steps.length), stepsFrom(start, "other"), 1);
  const letters = alphabet(steps, flags);
  // For each step, the most paths that can be waiting at it after this many characters.
  let most = count(new Float64Array(steps.length), stepsFrom(start, "edge"), 1);
  for (let length = 0; length < MAX_SHORT_LENGTH; length++) {
    if (effort >= MAX_EFFORT || most.reduce((total, paths) => total + paths, 0) > MAX_SHORT_PATHS) return length;
    const next = restarts.slice();
    for (const { matches } of letters) {
      const paths = restarts.slice();
      for (const step of matches) count(paths, successors.get(step) ?? [], most[step.id] ?? 0);
      for (const { id } of steps) next[id] = Math.max(next[id] ?? 0, paths[id] ?? 0);
      effort += steps.length;
    }
    most = next;
  }
  return MAX_SHORT_LENGTH;
}
