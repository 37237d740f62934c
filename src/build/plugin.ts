import { createUnplugin, type SourceMapCompact, type UnpluginInstance, type UnpluginMessage } from "unplugin";
import { Lines } from "../../compiler/diagnostics/position.ts";
import { renderDiagnostics, type Sources } from "../../compiler/diagnostics/render.ts";
import type { Diagnostic } from "../../grammar/diagnostic.ts";
import { type PluginOptions, POLICY, transformPolicy } from "./transform.ts";

export type { PluginOptions };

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
>((options = {}, { framework }) => ({
  name: "shieldlang",
  enforce: "pre",
  esbuild: { onLoadFilter: POLICY, loader: "js" },
  load: {
    filter: { id: POLICY },
    handler(path) {
      const { code, map } = transformPolicy(path, options, {
        format: "esm",
        watch: (file) => this.addWatchFile(file),
        warn: (message) => this.warn(message),
        report: (diagnostic, sources) =>
          this[diagnostic.severity === "error" ? "error" : "warn"](toMessage(diagnostic, sources, framework)),
      });
      return { code, map: map as SourceMapCompact };
    },
  },
}));

export default shield;
