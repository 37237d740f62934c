import type { AST } from "@eslint-community/regexpp";
import type { Step } from "./automaton.ts";
import { type CharacterSet, charactersMatching, charactersOf, includes } from "./characters.ts";

/** What an assertion can tell about the character on one side of it. */
export type Side = "edge" | "word" | "line" | "other";

export function passes(assertion: AST.Assertion | undefined, before: Side, after: Side): boolean {
  if (assertion?.kind === "word") return ((before === "word") !== (after === "word")) !== assertion.negate;
  const side = assertion?.kind === "start" ? before : after;
  return !assertion || side === "edge" || side === "line";
}

export interface Letter {
  readonly side: Side;
  readonly matches: ReadonlySet<Step>;
}

/** One letter for each group of characters that the pattern cannot tell apart. */
export function alphabet(steps: readonly Step[], flags: string): Letter[] {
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
