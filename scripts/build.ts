import { execSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import type { BuildOptions } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { vendored, writeStandIns } from "./build/deferred.ts";
import { HOOK_BUILDS } from "./build/hook.ts";
import { DIST_MANIFEST, LIBRARY_ENTRIES, portableRuntime } from "./build/library.ts";
import { bundledLicenses } from "./build/licenses.ts";
import { precomputed } from "./build/precomputed.ts";
import { build } from "./build/unfinished.ts";

const modules: BuildOptions = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  outdir: "dist",
  // Node has these, but esbuild would rewrite them as `new RegExp`, which a bundler cannot drop.
  supported: { "regexp-unicode-property-escapes": true },
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
};

const library: BuildOptions = {
  ...modules,
  entryPoints: LIBRARY_ENTRIES,
  chunkNames: "lib/[name]-[hash]",
  plugins: [precomputed, portableRuntime, vendored],
};

const commandLine: BuildOptions = {
  ...modules,
  entryPoints: ["./src/cli/shield.ts"],
  chunkNames: "cli/[name]-[hash]",
  minifyWhitespace: true,
  // Commander is CommonJS, and requires Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  plugins: [precomputed, vendored],
};

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all(
  [library, commandLine, ...HOOK_BUILDS].map((options) => build({ ...options, metafile: true })),
);
writeStandIns();
writeFileSync("dist/package.json", JSON.stringify(DIST_MANIFEST, null, 2));
writeFileSync("dist/LICENSES.md", bundledLicenses(results));
if (!process.argv.includes("--no-types")) {
  execSync("tsc --noCheck --declaration --emitDeclarationOnly --outDir dist/types", { stdio: "inherit" });
}
