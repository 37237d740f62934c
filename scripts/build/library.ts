// The entry points in package.json's `exports`. Each is built from the source that its `types` are made of.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type BuildOptions, type BuildResult, build, type Plugin } from "esbuild";
import manifest from "../../package.json" with { type: "json" };
import { LAZY_FOR_NODE, LAZY_MODULES, lazyByCondition, lazyInline } from "./lazy.ts";
import { IMPORTED_BY_COMMONJS, IMPORTED_BY_LIBRARY } from "./packages.ts";
import { precomputed } from "./precomputed.ts";

const ENTRIES = Object.values(manifest.exports)
  .filter((conditions) => typeof conditions === "object")
  .map((conditions) => ({
    name: conditions.default.replace(/^\.\/dist\/|\.js$/g, ""),
    source: conditions.types.replace("dist/types/", "").replace(/\.d\.ts$/, ".ts"),
    commonJs: "require" in conditions ? conditions.require : undefined,
  }));

const LAZY_ENTRIES = Object.fromEntries(Array.from(LAZY_MODULES, ([name, path]) => [`lazy/${name}`, path]));

/** Written to dist/package.json, where the built files look up their `#` imports. */
const DIST_MANIFEST = {
  type: "module",
  sideEffects: false,
  imports: {
    "#runtime": "./runtime.js",
    "#guest/*": "./guest/*",
    "#playground/*": "./playground/*",
    "#sha256": {
      types: "./types/runtime/values/sha256.d.ts",
      node: "./sha256/node.js",
      default: "./sha256/portable.js",
    },
    "#proxy": { node: "./proxy/node.js", default: "./proxy/portable.js" },
    // Only a loader that can require any package puts one off. Bundlers get plain imports, and drop the unused files.
    "#lazy/*": { module: "./lazy/*.js", "module-sync": "./lazy/node.js", default: "./lazy/*.js" },
  },
};

/** Leaves for the user's platform or bundler to resolve what would spoil the runtime if it were resolved here. */
const portableRuntime: Plugin = {
  name: "portable-runtime",
  setup(build) {
    build.onResolve({ filter: /^#(sha256|proxy)$/ }, ({ path }) => ({ path, external: true, sideEffects: false }));
    // Bundled, `import * as runtime` becomes an object that holds every export, and then none can be dropped.
    build.onResolve({ filter: /\/runtime\/index\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind !== "entry-point" && resolve(resolveDir, path) === resolve("runtime/index.ts")
        ? { path: "#runtime", external: true, sideEffects: false }
        : undefined,
    );
  },
};

export const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  // Node has these, but esbuild would rewrite them as `new RegExp`, which a bundler cannot drop.
  supported: { "regexp-unicode-property-escapes": true },
  outdir: "dist",
  metafile: true,
};

export const COMMONJS: BuildOptions = {
  ...FOR_NODE,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "__filename" },
  minify: true,
};

/** They share their chunks, and so one copy of the runtime. */
const buildModules = (): Promise<BuildResult> =>
  build({
    ...FOR_NODE,
    entryPoints: {
      ...Object.fromEntries(ENTRIES.map(({ name, source }) => [name, source])),
      ...LAZY_ENTRIES,
      "sha256/node": "./runtime/values/sha256.node.ts",
      "sha256/portable": "./runtime/values/sha256.ts",
      "proxy/node": "./runtime/values/proxy.node.ts",
      "proxy/portable": "./runtime/values/proxy.ts",
    },
    format: "esm",
    splitting: true,
    chunkNames: "lib/[name]-[hash]",
    external: IMPORTED_BY_LIBRARY,
    plugins: [precomputed, portableRuntime, lazyByCondition],
  });

async function buildLazyForNode(): Promise<BuildResult> {
  const result = await build({ ...COMMONJS, entryPoints: LAZY_ENTRIES, external: IMPORTED_BY_LIBRARY });
  writeFileSync("dist/lazy/node.js", LAZY_FOR_NODE);
  return result;
}

/** For a loader that cannot require an ES module, such as Jest's. One file holds all, so there is one runtime. */
function buildCommonJs(): Promise<BuildResult> {
  const entries = ENTRIES.flatMap(({ source, commonJs }) => (commonJs ? [{ source, path: commonJs }] : []));
  const loaders = entries.map(({ source, path }) => `exports["${basename(path)}"] = () => require("${source}");`);
  mkdirSync("dist/cjs", { recursive: true });
  for (const { path } of entries)
    writeFileSync(path, `module.exports = require("../library.cjs")["${basename(path)}"]();\n`);
  return build({
    ...COMMONJS,
    stdin: { contents: loaders.join("\n"), resolveDir: "." },
    outdir: undefined,
    outfile: "dist/library.cjs",
    external: IMPORTED_BY_COMMONJS,
    supported: { ...COMMONJS.supported, "dynamic-import": false },
    plugins: [precomputed, lazyInline()],
  });
}

export function buildLibrary(): Promise<BuildResult[]> {
  writeFileSync("dist/package.json", JSON.stringify(DIST_MANIFEST, null, 2));
  return Promise.all([buildModules(), buildLazyForNode(), buildCommonJs()]);
}
