import { readFileSync, writeFileSync } from "node:fs";
import { type BuildResult, build } from "esbuild";
import { toAscii } from "../../src/system/code-cache.ts";
import { deferredInline } from "./deferred.ts";
import { EXTERNAL } from "./external.ts";
import { commonJs, importFileApart } from "./hook.ts";
import { precomputed } from "./precomputed.ts";

const BUNDLE = "dist/cli.cjs";

/** Every command in one file. A module behind `await import()` is still evaluated only when it is asked for. */
export async function buildCommandLine(): Promise<BuildResult> {
  const result = await build({
    ...commonJs,
    entryPoints: { cli: "./src/cli/shield.ts" },
    external: EXTERNAL,
    minify: true,
    metafile: true,
    plugins: [precomputed, deferredInline, importFileApart],
  });
  // Cached bytecode cannot use `import()`, so src/cli/bin.ts lends its own.
  const lend = (code: string, name: string): string => code.replaceAll(`import("${name}`, `importModule("${name}`);
  writeFileSync(BUNDLE, [...EXTERNAL, "node:"].reduce(lend, toAscii(readFileSync(BUNDLE, "utf8"))));
  return result;
}
