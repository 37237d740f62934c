import { type AST, visitRegExpAST } from "@eslint-community/regexpp";
import { buildAutomaton, type State, type Step, unrolledSize } from "./automaton.ts";
import { type CharacterSet, charactersMatching, charactersOf, includes } from "./characters.ts";

// A backtracking engine tries every path through the pattern, from every start. Its time is linear if, on any
// text, only a bounded number of those paths reach each character. This file searches for a text where more do.

const MAX_PATHS = 100;
const MAX_STATES = 20_000;
/** The search gives up after this much work, and the pattern goes to RE2. */
const MAX_EFFORT = 500_000;

/** What an assertion can tell about the character on one side of it. */
type Side = "edge" | "word" | "line" | "other";

interface Letter {
  readonly side: Side;
  readonly matches: ReadonlySet<Step>;
}

/** Visits the states on every path from `starts`, repeats included. False if that takes more than `limit` visits. */
function walk(starts: readonly State[], limit: number, proceed: (state: State) => boolean): boolean {
  const pending = [...starts];
  for (let visits = 0, state = pending.pop(); state; state = pending.pop()) {
    if (++visits > limit) return false;
    if (!proceed(state) || state.kind === "accept") continue;
    if (state.kind === "choice") pending.push(...state.options);
    else pending.push(state.next);
  }
  return true;
}

function passes(assertion: AST.Assertion | undefined, before: Side, after: Side): boolean {
  if (assertion?.kind === "word") return ((before === "word") !== (after === "word")) !== assertion.negate;
  const side = assertion?.kind === "start" ? before : after;
  return !assertion || side === "edge" || side === "line";
}

/** One letter for each group of characters that the pattern cannot tell apart. */
function alphabet(steps: readonly Step[], flags: string): Letter[] {
  const words = charactersMatching("\\w", flags);
  const lines = flags.includes("m") ? charactersMatching("[\\n\\r\\u2028\\u2029]", flags) : [];
  const groups = new Map<string, { set: CharacterSet; steps: Step[] }>();
  for (const step of steps) {
    const group = groups.get(step.atom.raw) ?? { set: charactersOf(step.atom, flags), steps: [] };
    groups.set(step.atom.raw, group);
    group.steps.push(step);
  }
  const atoms = [...groups.values()];
  const ranges = [...words, ...lines, ...atoms.flatMap(({ set }) => set)];
  const letters = new Map<string, Letter>();
  for (const code of new Set([0, ...ranges.flatMap(([first, last]) => [first, last + 1])])) {
    const side = includes(words, code) ? "word" : includes(lines, code) ? "line" : "other";
    const matching = atoms.filter(({ set }) => includes(set, code));
    const key = `${side} ${matching.map((atom) => atom.steps[0]?.id)}`;
    if (!letters.has(key)) letters.set(key, { side, matches: new Set(matching.flatMap((atom) => atom.steps)) });
  }
  return [...letters.values()];
}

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

/** The most repetitions that may each leave an entry on the engine's stack. */
const MAX_STACKED = 100_000;

/** V8 runs a plain loop over one code unit without its stack. */
function isStackless({ element, min, max }: AST.Quantifier, flags: string): boolean {
  if (element.type === "Assertion" || element.type === "Backreference" || "alternatives" in element) return false;
  const isOneUnit = !flags.includes("u") || charactersOf(element, flags).every(([, last]) => last < 0xd800);
  return isOneUnit && min <= 3 && max === Number.POSITIVE_INFINITY;
}

/** Whether a text of several megabytes could overflow the engine's backtracking stack. */
export function canFillStack(pattern: AST.Pattern, flags: string): boolean {
  let repetitions = [1];
  let fills = false;
  visitRegExpAST(pattern, {
    onQuantifierEnter(node) {
      const [outer = 1] = repetitions;
      fills ||= outer * node.max > MAX_STACKED && !(outer === 1 && isStackless(node, flags));
      repetitions = [outer * node.max, ...repetitions];
    },
    onQuantifierLeave: () => repetitions.shift(),
  });
  return fills;
}
