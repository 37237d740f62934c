import type { Diagnostic } from "../../grammar/diagnostic.ts";
import { parse } from "../../grammar/parse.ts";
import type { Sources } from "../diagnostics/render.ts";
import type { Program } from "../ir/program.ts";
import { topLevelPrograms } from "./commands/index.ts";
import { Compilation, type Resolver, type Source } from "./compilation.ts";
import { checkDeclaration } from "./declarations.ts";
import type { KeptImports } from "./kept-imports.ts";
import { Module, reportUnused } from "./module.ts";
import { checkTest } from "./rulesets.ts";
import type { Tables } from "./tables.ts";

export type { Resolver, Source };

export interface Analysis {
  /** Absent when there are errors. */
  readonly program?: Program;
  /** In source order, file by file. */
  readonly diagnostics: readonly Diagnostic[];
  /** Every file that was read, JSON included. */
  readonly sources: Sources;
  readonly tables: Tables;
}

export interface AnalyzeOptions {
  /** With `false`, tests are checked but their `json(…)` files are not read, and the program has no tests. */
  readonly fixtures?: boolean;
  /** Lets a caller that checks again and again keep the trees of files that have not changed. */
  readonly parse?: typeof parse;
  /** The same for the work on a file's first import. The result is as without it. */
  readonly kept?: KeptImports;
}

/** Parses and checks a file with all that it imports, and lowers it to the IR. */
export function analyze(entry: Source, resolver: Resolver, options: AnalyzeOptions = {}): Analysis {
  const { fixtures = true } = options;
  const passes = { parse: options.parse ?? parse, checkDeclaration };
  const checkAlone = (source: Source) => options.kept?.get(source, resolver, passes);
  const compilation = new Compilation(resolver, fixtures, { ...passes, checkAlone });
  const module = Module.load(entry, compilation);
  const tests = module.syntax.declarations.flatMap((node) =>
    node.kind === "test" ? [compilation.within(node, () => checkTest(node, module.scope))] : [],
  );
  topLevelPrograms(module);
  if (!compilation.failed) reportUnused(module);
  const { sources, tables, declarations } = compilation;
  const analysis = { diagnostics: compilation.diagnostics(), sources, tables };
  if (compilation.failed) return analysis;
  return {
    ...analysis,
    program: { file: entry.path, declarations, exports: module.exports(), tests: fixtures ? tests : [] },
  };
}
