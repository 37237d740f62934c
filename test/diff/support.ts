import { compileProgram } from "../../compiler/index.ts";
import type { Solver } from "../../compiler/symbolic/smt/solver.ts";
import type { Externs } from "../../runtime/types.ts";
import { Budget } from "../../src/author/diff/budget.ts";
import type { Change } from "../../src/author/diff/change.ts";
import { compareAll } from "../../src/author/diff/compare.ts";
import { pairUp } from "../../src/author/diff/pairs.ts";
import type { PolicyFile } from "../../src/author/diff/sides.ts";
import { Tests } from "../../src/author/diff/tests.ts";
import { fileResolver } from "../../src/system/resolver.ts";

interface Setting {
  /** Where the text is taken to be, for its imports and fixtures. */
  readonly path?: string;
  readonly externs?: Externs;
  readonly timeoutMs?: number;
}

export const policyFile = (text: string, path = "policy.shield"): PolicyFile => ({
  place: "",
  label: path,
  program: compileProgram({ path, text }, fileResolver, { fixtures: true }).program,
});

/** Compares two texts of a policy. */
export async function diffTexts(
  solver: Solver,
  before: string,
  after: string,
  setting: Setting = {},
): Promise<Change[]> {
  const { path, externs = {}, timeoutMs = 40_000 } = setting;
  const [old, current] = [policyFile(before, path), policyFile(after, path)];
  const tests = new Tests([old.program, current.program], externs);
  return compareAll(pairUp([old], [current], externs), { solver, tests, budget: new Budget(timeoutMs) });
}
