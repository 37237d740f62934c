// The `shield` command and the hook. Each is one file, which src/cli/bin.ts starts from cached bytecode.
import { mkdirSync, writeFileSync } from "node:fs";
import { type BuildResult, build, type Plugin } from "esbuild";
import { compilePolicy } from "../../src/enforce/policy/compile-policy.ts";
import { toAscii } from "../../src/system/code-cache.ts";
import { lazyInline } from "./lazy.ts";
import { COMMONJS } from "./library.ts";
import { IMPORTED_BY_COMMAND } from "./packages.ts";
import { precomputed, substitute } from "./precomputed.ts";

/** Cached bytecode cannot use `import()`, so src/cli/bin.ts lends it `importModule`. */
const lentImport: Plugin = {
  name: "lent-import",
  setup(build) {
    const filter = new RegExp(`^(node:|(${IMPORTED_BY_COMMAND.join("|")})(/|$))`);
    build.onResolve({ filter }, ({ path, kind }) =>
      kind === "dynamic-import" ? { path, namespace: "lent" } : undefined,
    );
    // To import a module that exports `then` is to wait for what that gives.
    build.onLoad({ filter: /./, namespace: "lent" }, ({ path }) => ({
      contents: `export const then = (resolve) => resolve(importModule("${path}"));`,
    }));
  },
};

const lentFileImport = substitute({
  "src/system/import-file.ts": `import { pathToFileURL } from "node:url";
    export const importFile = (path) => importModule(pathToFileURL(path).href);`,
});

/** The hook repairs nothing, has the standard policy as if it were cached, and borrows the command's compiler. */
const slimHook = substitute({
  "runtime/repair/index.ts": "",
  "runtime/values/sha256.node.ts": 'export { sha256 } from "../../src/enforce/hook/sha256.ts";',
  "src/enforce/policy/compile-policy.ts": 'export const { compilePolicy } = require("./cli.cjs").policyCompiler();',
  "src/library/standard.ts": `import { readFileSync } from "node:fs";
    import { join } from "node:path";
    import { instantiatePolicy } from "../enforce/policy/cache.ts";
    const compiled = readFileSync(join(__filename, "../hook/standard.json"), "latin1");
    export const standard = instantiatePolicy({}, JSON.parse(compiled));`,
  "src/system/shipped.ts": "export const SHIPPED = {};",
});

const COMMANDS = `export * from "./src/cli/shield.ts";
  export const policyCompiler = () => require("./src/enforce/policy/compile-policy.ts");`;

export function buildCommandLine(): Promise<BuildResult[]> {
  mkdirSync("dist/hook", { recursive: true });
  writeFileSync("dist/hook/standard.json", toAscii(JSON.stringify(compilePolicy({}))));
  const plugins = [precomputed, lazyInline(), lentImport, lentFileImport];
  return Promise.all([
    build({ ...COMMONJS, entryPoints: { shield: "./src/cli/bin.ts" }, minify: false, plugins: [precomputed] }),
    build({
      ...COMMONJS,
      stdin: { contents: COMMANDS, resolveDir: "." },
      outdir: undefined,
      outfile: "dist/cli.cjs",
      external: IMPORTED_BY_COMMAND,
      // Its main file loads the rest in a way that a bundler cannot follow.
      alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
      plugins,
    }),
    build({
      ...COMMONJS,
      entryPoints: { hook: "./src/enforce/hook/run.ts" },
      external: [...IMPORTED_BY_COMMAND, "./cli.cjs"],
      plugins: [slimHook, ...plugins],
    }),
  ]);
}
