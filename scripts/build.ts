import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import type { BuildOptions } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { HOOK_BUILDS } from "./build/hook.ts";
import { precomputed } from "./build/precomputed.ts";
import { build } from "./build/unfinished.ts";

const LIBRARY = {
  index: "./src/index.ts",
  runtime: "./runtime/index.ts",
  commands: "./src/standard.ts",
  exec: "./src/exec/index.ts",
  llm: "./src/llm/index.ts",
  plugin: "./src/integrations/plugin.ts",
  wasm: "./src/wasm/loader.ts",
};

const OPTIONAL = ["@modelcontextprotocol/sdk", "ai", "binaryen", "quickjs-wasi", "z3-solver", "esbuild"];

const common: BuildOptions = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  outdir: "dist",
  external: [
    "fs-native-extensions",
    "unplugin",
    ...OPTIONAL,
    ...Object.keys(Reflect.get(manifest, "peerDependencies") ?? {}),
  ],
  plugins: [precomputed],
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
};

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({ ...common, entryPoints: LIBRARY, chunkNames: "lib/[name]-[hash]" }),
  build({ ...common, entryPoints: { shield: "./src/cli/shield.ts" }, chunkNames: "cli/[name]-[hash]" }),
  ...HOOK_BUILDS.map((options) => build(options)),
]);
if (!process.argv.includes("--no-types")) {
  execFileSync("tsc", ["--noCheck", "--declaration", "--emitDeclarationOnly", "--outDir", "dist/types"], {
    stdio: "inherit",
  });
}
