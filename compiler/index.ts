import { type Analysis, type AnalyzeOptions, analyze, type Resolver, type Source } from "./check/index.ts";
import { CompileError } from "./diagnostics/compile-error.ts";
import type { Program } from "./ir/program.ts";

export interface Compiled extends Analysis {
  readonly program: Program;
}

/** A file and its imports as IR, with any warnings; with its tests only if `fixtures` is set. Throws `CompileError`. */
export function compileProgram(entry: Source, resolver: Resolver, { fixtures = false }: AnalyzeOptions = {}): Compiled {
  const { program, ...analysis } = analyze(entry, resolver, { fixtures });
  if (!program) throw new CompileError(analysis.diagnostics, analysis.sources);
  return { program, ...analysis };
}
