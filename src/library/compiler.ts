// The `shieldlang/compiler` entry point. Nothing that it reaches needs Node, so it bundles for a browser as it is.
import { analyze } from "../../compiler/check/index.ts";
import { renderDiagnostics } from "../../compiler/diagnostics/render.ts";
import { formatSource } from "../../compiler/format.ts";
import { compileProgram } from "../../compiler/index.ts";
import { runTests as runProgramTests, type TestRun } from "../../compiler/run-tests.ts";
import type { Diagnostic } from "../../grammar/diagnostic.ts";
import { inMemory, type TextOptions } from "./compile.ts";

export { CompileError } from "../../compiler/diagnostics/compile-error.ts";
export type { TestFailure, TestResult } from "../../compiler/run-tests.ts";
export { anchor } from "../../runtime/index.ts";
export { compile, type Policy } from "./compile.ts";
export type { Diagnostic, TestRun, TextOptions };

/** Every error and warning, and the same as `shield check` prints them. */
export function check(text: string, options?: TextOptions): { diagnostics: readonly Diagnostic[]; report: string } {
  const { diagnostics, sources } = analyze(...inMemory(text, options));
  return { diagnostics, report: renderDiagnostics(diagnostics, sources) };
}

/** The text in the one style. Throws `CompileError` if it has syntax errors. */
export const format = (text: string, options?: Pick<TextOptions, "path">): string =>
  formatSource(inMemory(text, options)[0]);

/** Runs the policy's `test` blocks. Throws `CompileError`. */
export const runTests = (text: string, options?: TextOptions): TestRun =>
  runProgramTests(compileProgram(...inMemory(text, options), { fixtures: true }).program, {
    externs: options?.externs,
  });
