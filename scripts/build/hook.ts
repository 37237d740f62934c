import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { compilePolicy } from "../../src/enforce/policy/compile-policy.ts";
import { toAscii } from "../../src/system/code-cache.ts";
import { precomputed } from "./precomputed.ts";

/** Keeps a module out of a bundle, to be required from a file beside it when one of `names` is first used. */
function apart(filter: RegExp, file: string, ...names: string[]): Plugin {
  const getters = names.map((name) => `get ${name}() { return require("./${file}").${name}; }`);
  return {
    name: file,
    setup(build) {
      build.onResolve({ filter }, ({ namespace }) =>
        namespace === file ? undefined : { path: file, namespace: file },
      );
      build.onResolve({ filter: /./, namespace: file }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: file }, () => ({ contents: `module.exports = { ${getters} };` }));
    },
  };
}

export const importFileApart = apart(/\/import-file\.ts$/, "hook/import-file.cjs", "importFile");

/** Modules that are different in the hook: it repairs nothing, and the standard policy is like any cached one. */
const SUBSTITUTES: Readonly<Record<string, string>> = {
  [resolve("runtime/repair/index.ts")]: "",
  [resolve("src/library/standard.ts")]: `import { readFileSync } from "node:fs";
    import { join } from "node:path";
    import { instantiatePolicy } from "../enforce/policy/cache.ts";
    const compiled = readFileSync(join(__filename, "../hook/standard.json"), "latin1");
    export const standard = instantiatePolicy({}, JSON.parse(compiled));`,
  [resolve("runtime/values/sha256.node.ts")]: 'export { sha256 } from "../../src/enforce/hook/sha256.ts";',
  [resolve("src/system/shipped.ts")]: "export const SHIPPED = {};",
};

const slimHook: Plugin = {
  name: "slim-hook",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) =>
      path in SUBSTITUTES ? { contents: SUBSTITUTES[path] } : undefined,
    );
    build.onEnd(({ errors }) => {
      if (errors.length > 0) return;
      mkdirSync("dist/hook", { recursive: true });
      writeFileSync("dist/hook/standard.json", toAscii(JSON.stringify(compilePolicy({}))));
      writeFileSync("dist/hook.cjs", toAscii(readFileSync("dist/hook.cjs", "utf8")));
    });
  },
};

export const commonJs: BuildOptions = {
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20.19",
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "__filename" },
  plugins: [precomputed],
};

/** The `shield` command's entry, the hook, and what the hook only sometimes needs. */
export const HOOK_BUILDS: readonly BuildOptions[] = [
  { ...commonJs, entryPoints: { shield: "./src/cli/bin.ts" } },
  {
    ...commonJs,
    entryPoints: { hook: "./src/enforce/hook/run.ts" },
    minify: true,
    supported: { "dynamic-import": false },
    plugins: [
      apart(/\/compile-policy\.ts$/, "hook/compile-policy.cjs", "compilePolicy"),
      importFileApart,
      apart(/^re2js$/, "hook/re2js.cjs", "RE2JS"),
      slimHook,
      precomputed,
    ],
  },
  {
    ...commonJs,
    entryPoints: {
      "hook/compile-policy": "./src/enforce/policy/compile-policy.ts",
      "hook/import-file": "./src/system/import-file.ts",
      "hook/re2js": "re2js",
    },
  },
];
