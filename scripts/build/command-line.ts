// The `shield` command and the hook. Each is one file, which src/cli/bin.ts starts from cached bytecode.
import { type BuildResult, build, type Plugin } from "esbuild";
import { lazyInline, required } from "./lazy.ts";
import { COMMONJS, FOR_NODE } from "./library.ts";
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

/** The hook repairs nothing and borrows the command's compiler. */
const slimHook = substitute({
  "runtime/repair/index.ts": "",
  "runtime/values/sha256.node.ts": 'export { sha256 } from "../../src/enforce/hook/sha256.ts";',
  "src/enforce/policy/compile-policy.ts": 'export const { compilePolicy } = require("./cli.cjs").policyCompiler();',
  "src/system/shipped.ts": "export const SHIPPED = {};",
});

/** Loading `node:module` takes a millisecond, and for its own place the hook has a `require` already. */
const lazyRequire: Plugin = {
  name: "lazy-require",
  setup(build) {
    build.onResolve({ filter: /^node:module$/ }, ({ path }) => ({ path, namespace: "lazy-require" }));
    build.onLoad({ filter: /./, namespace: "lazy-require" }, () => ({
      contents: `export const createRequire = (from) =>
        from === __filename ? require : process.getBuiltinModule("node:module").createRequire(from);`,
    }));
  },
};

/** Every byte of the hook is read for each call, so it holds only the shell's parser. */
const forHook = (name: string): string => (name === "unbash" ? required(name) : `require("./lazy/${name}.cjs")`);

const SCREEN = "src/cli/watch/screen.ts";

const screenApart = substitute({ [SCREEN]: 'export const then = (resolve) => resolve(importModule("./watch.js"));' });

/** Ink would draw nothing until the end wherever `CI` is set, and load a debugger wherever `DEV` is. */
const plainInk = substitute({
  "node_modules/is-in-ci/index.js": "export default false;",
  "node_modules/ink/build/utils.js": "export const isDev = () => false;",
  "node_modules/ink/build/devtools.js": "",
});

const COMMANDS = `export * from "./src/cli/main.ts";
  export const policyCompiler = () => require("./src/enforce/policy/compile-policy.ts");`;

export function buildCommandLine(): Promise<BuildResult[]> {
  const plugins = [precomputed, lentImport, lentFileImport];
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
      plugins: [screenApart, lazyInline(), ...plugins],
    }),
    // Ink awaits at its top level, which only an ES module can do.
    build({
      ...FOR_NODE,
      entryPoints: { watch: SCREEN },
      format: "esm",
      minify: true,
      define: { "process.env.NODE_ENV": '"production"' },
      banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
      plugins: [plainInk, lazyInline(), precomputed],
    }),
    build({
      ...COMMONJS,
      entryPoints: { hook: "./src/enforce/hook/run.ts" },
      external: [...IMPORTED_BY_COMMAND, "./cli.cjs", "./lazy/*"],
      plugins: [slimHook, lazyRequire, lazyInline(forHook), ...plugins],
    }),
  ]);
}
