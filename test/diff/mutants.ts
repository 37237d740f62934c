import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Input } from "../../compiler/analyze/inputs/input.ts";
import { sketchOf } from "../../compiler/analyze/inputs/sketch.ts";
import { CompileError } from "../../compiler/diagnostics/compile-error.ts";
import type { Solver } from "../../compiler/symbolic/smt/solver.ts";
import type { Change } from "../../src/author/diff/change.ts";
import { Explorer } from "../../src/author/diff/explore.ts";
import type { Judge } from "../../src/author/diff/judge.ts";
import { isEdited, pairUp } from "../../src/author/diff/pairs.ts";
import { diffTexts, policyFile } from "./support.ts";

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

/** An input that contradicts a proof, from running both versions on thousands of inputs. */
export function refute({ ruledOut, examples }: Change, old: Judge, current: Judge, tries: number): Input | undefined {
  if (ruledOut.length === 0) return undefined;
  const explorer = new Explorer(old, current, sketchOf([old, current] as never), examples);
  explorer.run(tries, () => false);
  return ruledOut.map((direction) => explorer.example(direction)).find(Boolean);
}

/** Compares a mutant with its original, and tries to refute each claim. */
export async function tryMutant(
  { path, before, after }: Mutant,
  solver: Solver,
  timeoutMs: number,
): Promise<{ isDecided: boolean; wrong: Input[] }> {
  const changes = await diffTexts(solver, before, after, { path, timeoutMs });
  const wrong = pairUp([policyFile(before, path)], [policyFile(after, path)], {}).flatMap((pair, at) => {
    const [change, old, current] = [changes[at], pair.old, pair.current] as [Change, Judge, Judge];
    return (
      (isEdited(pair) && ["ruleset", "contract"].includes(change.kind) && refute(change, old, current, 1_000)) || []
    );
  });
  return { isDecided: changes.every(({ relation }) => relation !== "unknown"), wrong };
}
