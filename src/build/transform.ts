// What the bundler plugin, the loader and the Jest transformer all do when code imports a `.shield` file.
import type { EncodedSourceMap } from "@jridgewell/gen-mapping";
import { analyze } from "../../compiler/check/index.ts";
import { renderDiagnostics, type Sources } from "../../compiler/diagnostics/render.ts";
import { asModule, emitModule, type ModuleFormat } from "../../compiler/emit/index.ts";
import type { Diagnostic } from "../../grammar/diagnostic.ts";
import { messageOf } from "../system/errors.ts";
import { withNeighbours } from "../system/neighbours.ts";
import { readSource, recordingResolver } from "../system/resolver.ts";
import { writeFiles } from "../system/write.ts";
import { importTypes } from "./outputs.ts";
import { sourceMap } from "./source-map.ts";

export interface PluginOptions {
  /** `false` leaves repair out, for a smaller bundle. */
  readonly repair?: boolean;
  /** `false` stops `NAME.shield.d.ts` from being written beside each policy that is imported. */
  readonly types?: boolean;
}

/** The tool that asks. */
interface Host {
  readonly format: ModuleFormat;
  watch(file: string): void;
  warn(message: string): void;
  /** Without it, warnings go to `warn` and errors are thrown. */
  report?(diagnostic: Diagnostic, sources: Sources): void;
}

export const POLICY = /\.shield$/;

export function transformPolicy(
  path: string,
  { repair = true, types = true }: PluginOptions,
  host: Host,
): { code: string; map?: EncodedSourceMap } {
  const imports = new Set([path]);
  const { program, diagnostics, sources } = analyze(readSource(path), withNeighbours(recordingResolver(imports)), {
    fixtures: false,
  });
  for (const file of imports) host.watch(file);
  if (!program && !host.report) throw new Error(renderDiagnostics(diagnostics, sources));
  for (const diagnostic of diagnostics) {
    if (host.report) host.report(diagnostic, sources);
    else host.warn(renderDiagnostics([diagnostic], sources));
  }
  if (!program) return { code: 'throw new Error("This policy has compile errors");' };

  try {
    if (types && !path.includes("node_modules")) writeFiles(importTypes(program, path.replace(POLICY, "")));
  } catch (error) {
    host.warn(`types were not written: ${messageOf(error)}`);
  }
  const { code, origins } = asModule(emitModule(program, { repair }), host.format);
  return { code, map: sourceMap(origins, sources, (name) => name) };
}
