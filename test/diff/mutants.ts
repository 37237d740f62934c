import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Input } from "../../compiler/analyze/inputs/input.ts";
import { variations } from "../../compiler/analyze/inputs/vary.ts";
import { CompileError } from "../../compiler/diagnostics/compile-error.ts";
import type { Solver } from "../../compiler/symbolic/smt/solver.ts";
import type { Change, Direction } from "../../src/author/diff/change.ts";
import { compare, isEdited } from "../../src/author/diff/compare.ts";
import { directionOf, type Judge, tryInput } from "../../src/author/diff/judge.ts";
import { pairUp } from "../../src/author/diff/pairs.ts";
import { policyFile } from "./support.ts";

const EXAMPLES = join(import.meta.dirname, "../../rulesets/examples");

const SWAPS: readonly (readonly [RegExp, (found: string) => readonly string[]])[] = [
  [/ (<=|>=|<|>) /g, (found) => [" < ", " <= ", " > ", " >= "].filter((other) => other !== found)],
  [/ == /g, () => [" != "]],
  [/ != /g, () => [" == "]],
  [/ and /g, () => [" or "]],
  [/ or /g, () => [" and "]],
  [/ not /g, () => [" "]],
  [/ in /g, () => [" not in "]],
  [/ [-*] /g, () => [" + "]],
  [/\.any\(/g, () => [".all("]],
  [/\.all\(/g, () => [".any("]],
  [/\.(lower|trim)\(\)/g, () => [""]],
  [/\bpresent\(/g, () => ["has("]],
  [/(?<![\w.])\d+(\.\d+)?/g, (found) => [`${Number(found) + 1}`, `${Number(found) / 2}`]],
  [/"\w+"/g, () => ['"other_word"']],
  [/else (?=")/g, () => ["else confirm ", "else warn "]],
  [/else confirm /g, () => ["else "]],
  [/gate /g, () => [""]],
  [/^ +when .*\n/gm, () => [""]],
  [/^ {2}(gate )?rule \w+ \{\n( {4}.*\n)+ {2}\}\n/gm, () => [""]],
];

export interface Mutant {
  readonly title: string;
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

function compiles({ after, path }: Mutant): boolean {
  try {
    return Boolean(policyFile(after, path));
  } catch (error) {
    if (error instanceof CompileError) return false;
    throw error;
  }
}

function mutantsOf(name: string): Mutant[] {
  const path = join(EXAMPLES, name);
  const before = readFileSync(path, "utf8");
  // Only rulesets and contracts are run on the seeds.
  if (/^agent /m.test(before)) return [];
  // Comments, messages and tests are blanked, so that only what decides is changed.
  const code = before.replace(/\/\/.*|(?<=else (confirm )?").*|^test [\s\S]*/gm, (text) => "_".repeat(text.length));
  return SWAPS.flatMap(([pattern, swap]) =>
    [...code.matchAll(pattern)].flatMap(({ 0: found, index }) =>
      swap(found).map((other) => ({
        title: `${name}:${before.slice(0, index).split("\n").length} ${found.trim().split("\n")[0]} → ${other.trim()}`,
        path,
        before,
        after: before.slice(0, index) + other + before.slice(index + found.length),
      })),
    ),
  );
}

/** The shipped examples, each with one operator or constant changed or one rule dropped. */
export const mutants = (keep: (position: number) => boolean = () => true): Mutant[] =>
  readdirSync(EXAMPLES)
    .filter((name) => name.endsWith(".shield"))
    .flatMap(mutantsOf)
    .filter((mutant, position) => keep(position) && mutant.after !== mutant.before && compiles(mutant));

const RULED_OUT: Readonly<Partial<Record<Change["relation"], readonly Direction[]>>> = {
  equivalent: ["looser", "stricter"],
  stricter: ["looser"],
  looser: ["stricter"],
};

/** An input that contradicts the claim, from running both versions on thousands of inputs near the seeds. */
export function refute(
  { relation, examples }: Change,
  old: Judge,
  current: Judge,
  seeds: readonly Input[],
): Input | undefined {
  const ruledOut = RULED_OUT[relation];
  for (const seed of ruledOut ? [...examples, ...seeds] : []) {
    for (const input of [seed, ...variations(seed, [0, 1, -1, 2, "a", "x"])]) {
      const trial = tryInput(old, current, input);
      if (typeof trial === "object" && ruledOut?.includes(directionOf(trial))) return trial;
    }
  }
  return undefined;
}

/** Compares a mutant with its original, and tries to refute each claim. */
export async function tryMutant(
  { path, before, after }: Mutant,
  solver: Solver,
  timeoutMs: number,
): Promise<{ isDecided: boolean; wrong: Input[] }> {
  const outcome = { isDecided: true, wrong: [] as Input[] };
  for (const pair of pairUp([policyFile(before, path)], [policyFile(after, path)], {}).filter(isEdited)) {
    const change = await compare(pair, { solver, timeoutMs });
    const [old, current] = [pair.old, pair.current] as [Judge, Judge];
    const wrong = refute(change, old, current, old.testInputs().slice(0, 3));
    if (wrong) outcome.wrong.push(wrong);
    outcome.isDecided &&= change.relation !== "unknown";
  }
  return outcome;
}
