import { createUnplugin, type SourceMapCompact, type UnpluginInstance, type UnpluginMessage } from "unplugin";
import { analyze } from "../../compiler/check/index.ts";
import { Lines } from "../../compiler/diagnostics/position.ts";
import { renderDiagnostics, type Sources } from "../../compiler/diagnostics/render.ts";
import { asEsm, emitModule } from "../../compiler/emit/index.ts";
import type { Diagnostic } from "../../grammar/diagnostic.ts";
import { messageOf } from "../system/errors.ts";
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

const POLICY = /\.shield$/;

function toMessage(diagnostic: Diagnostic, sources: Sources, bundler: string): UnpluginMessage & { frame: string } {
  const { code, message, help, labels } = diagnostic;
  const { file, start } = labels[0].span;
  const { line, column } = new Lines(sources.get(file) ?? "").position(start);
  const frame = renderDiagnostics([diagnostic], sources);
  // These show neither a location nor a frame.
  const isBare = bundler === "webpack" || bundler === "rspack";
  return {
    message: isBare ? frame : `${message} [${code}]${help ? `\nhelp: ${help}` : ""}`,
    loc: { file, line, column: column - 1 },
    frame,
  };
}

/** Lets code import a `.shield` file: add `shield.vite()`, `.rollup()`, `.esbuild()` or `.webpack()` to the plugins. */
export const shield: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin<
  PluginOptions | undefined,
  false
>(({ repair = true, types = true } = {}, { framework }) => ({
  name: "shieldlang",
  enforce: "pre",
  esbuild: { onLoadFilter: POLICY, loader: "js" },
  load: {
    filter: { id: POLICY },
    handler(path) {
      const imports = new Set([path]);
      const { program, diagnostics, sources } = analyze(readSource(path), recordingResolver(imports), {
        fixtures: false,
      });
      for (const file of imports) this.addWatchFile(file);
      for (const diagnostic of diagnostics) {
        this[diagnostic.severity === "error" ? "error" : "warn"](toMessage(diagnostic, sources, framework));
      }
      if (!program) return 'throw new Error("This policy has compile errors");';

      try {
        if (types && !path.includes("node_modules")) writeFiles(importTypes(program, path.replace(POLICY, "")));
      } catch (error) {
        this.warn(`types were not written: ${messageOf(error)}`);
      }
      const { code, origins } = asEsm(emitModule(program, { repair }));
      return { code, map: sourceMap(origins, sources, (name) => name) as SourceMapCompact };
    },
  },
}));

export default shield;
