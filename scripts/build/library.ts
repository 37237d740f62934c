import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { type BuildOptions, type BuildResult, build, type Plugin } from "esbuild";
import { vendorEntries, vendored, vendorImports, writeStandIns } from "./deferred.ts";
import { EXTERNAL } from "./external.ts";
import { precomputed } from "./precomputed.ts";

/** The entry points in package.json's `exports`. They share their chunks, and so one copy of the runtime. */
const LIBRARY_ENTRIES: BuildOptions["entryPoints"] = {
  index: "./src/index.ts",
  runtime: "./runtime/index.ts",
  commands: "./src/library/standard.ts",
  exec: "./src/enforce/exec/index.ts",
  llm: "./src/enforce/llm.ts",
  plugin: "./src/build/plugin.ts",
  wasm: "./src/build/wasm/loader.ts",
  "sha256/node": "./runtime/values/sha256.node.ts",
  "sha256/portable": "./runtime/values/sha256.ts",
  // Rollup keeps a `#` import unless it can drop the whole file that has it, so this one gets a file of its own.
  "lib/re2": "./runtime/values/re2.ts",
  ...vendorEntries,
};

/** Written to dist/package.json, where the built files look up their `#` imports. */
const DIST_MANIFEST = {
  type: "module",
  sideEffects: false,
  imports: {
    "#runtime": "./runtime.js",
    "#guest/*": "./guest/*",
    "#sha256": {
      types: "./types/runtime/values/sha256.d.ts",
      node: "./sha256/node.js",
      default: "./sha256/portable.js",
    },
    ...vendorImports,
  },
};

/** Leaves for the user's platform or bundler to resolve what would spoil the runtime if it were resolved here. */
const portableRuntime: Plugin = {
  name: "portable-runtime",
  setup(build) {
    build.onResolve({ filter: /^#sha256$/ }, ({ path }) => ({ path, external: true, sideEffects: false }));
    // Bundled, `import * as runtime` becomes an object that holds every export, and then none can be dropped.
    build.onResolve({ filter: /\/runtime\/index\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind !== "entry-point" && resolve(resolveDir, path) === resolve("runtime/index.ts")
        ? { path: "#runtime", external: true, sideEffects: false }
        : undefined,
    );
  },
};

/** esbuild imports a chunk even where nothing of it is used. None has side effects, so that only costs time. */
const UNUSED_CHUNK = /^import "[./]+(lib\/)?chunk-\w+\.js";\n/gm;

export async function buildLibrary(): Promise<BuildResult> {
  const result = await build({
    entryPoints: LIBRARY_ENTRIES,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // Node has these, but esbuild would rewrite them as `new RegExp`, which a bundler cannot drop.
    supported: { "regexp-unicode-property-escapes": true },
    external: EXTERNAL,
    outdir: "dist",
    chunkNames: "lib/[name]-[hash]",
    metafile: true,
    plugins: [precomputed, portableRuntime, vendored],
  });
  for (const path of Object.keys(result.metafile.outputs)) {
    writeFileSync(path, readFileSync(path, "utf8").replace(UNUSED_CHUNK, ""));
  }
  writeStandIns();
  writeFileSync("dist/package.json", JSON.stringify(DIST_MANIFEST, null, 2));
  return result;
}
