import type { AST } from "@eslint-community/regexpp";
import { alphabet, type Letter, passes, type Side } from "./alphabet.ts";
import { buildAutomaton, type State, type Step, unrolledSize, walk } from "./automaton.ts";

// A backtracking engine tries every path through the pattern, from every start. Its time is linear if, on any
// text, only a bounded number of those paths reach each character. This file searches for a text where more do.

const MAX_PATHS = 100;
const MAX_STATES = 20_000;
/** The search gives up after this much work, and the pattern goes to RE2. */
const MAX_EFFORT = 500_000;

/** Once the engine takes such a step, the search is sure to succeed, so it never takes it there a second time. */
function isDecisive(step: Step): boolean {
  let accepts = false;
  walk([step.next], MAX_PATHS, (state) => {
    accepts ||= state.kind === "accept";
    return state.kind === "choice";
  });
  return accepts;
}

function pathsStayFew(start: State, steps: readonly Step[], flags: string, limit: number): boolean {
  const letters = alphabet(steps, flags);
  const decisive = new Set(steps.filter(isDecisive));
  const frontiers = new Map<string, { before: Side; taken: readonly Step[] }>([["", { before: "edge", taken: [] }]]);
  let effort = 0;
  for (const { before, taken } of frontiers.values()) {
    const starts = [start, ...taken.map((step) => step.next)];
    for (const { side, matches } of [...letters, { side: "edge", matches: new Set() } satisfies Letter]) {
      const next: Step[] = [];
      const bounded = walk(starts, limit, (state) => {
        effort++;
        if (state.kind === "check") return passes(state.assertion, before, side);
        if (state.kind !== "step") return true;
        if (matches.has(state) && !(decisive.has(state) && next.includes(state))) next.push(state);
        return false;
      });
      if (!bounded || next.length > MAX_PATHS || effort > MAX_EFFORT) return false;
      const key = `${side} ${next.map((step) => step.id).sort()}`;
      if (side !== "edge" && !frontiers.has(key)) frontiers.set(key, { before: side, taken: next });
    }
  }
  return true;
}

/** True only if a backtracking engine is sure to search any text in linear time. */
export function backtracksLinearly(pattern: AST.Pattern, flags: string): boolean {
  if (unrolledSize(pattern) > MAX_STATES) return false;
  const { start, steps } = buildAutomaton(pattern);
  const limit = 4 * (MAX_PATHS + pattern.raw.length);
  const hasFewPathsInAll = walk([start], limit, () => true);
  return hasFewPathsInAll || pathsStayFew(start, steps, flags, limit);
}
