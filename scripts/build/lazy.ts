// A module named `NAME.lazy.ts` imports packages that most runs never use, and exports a function that returns what it
// imported. Synchronous code cannot `await import()`, so this is how it puts them off until the first call.
import { basename } from "node:path";
import type { Plugin } from "esbuild";
import { globSync } from "tinyglobby";

const LAZY = /\.lazy\.ts$/;

/** The path of each, by its name. */
export const LAZY_MODULES: ReadonlyMap<string, string> = new Map(
  globSync("{grammar,compiler,runtime,src}/**/*.lazy.ts", { absolute: true }).map((path) => [nameOf(path), path]),
);

function nameOf(path: string): string {
  return basename(path, ".lazy.ts");
}

export const identifierOf = (name: string): string => `lazy_${name.replaceAll("-", "_")}`;

/** A function that evaluates `load`, to get the real module, when it is first called. */
const loader = (load: string): string => `((loaded) => () => (loaded ??= ${load}.default()))()`;

/** What Node gets for every `#lazy/NAME`. It is one file, since each takes half a millisecond to import. */
export const LAZY_FOR_NODE = [
  'const require = (path) => process.getBuiltinModule("node:module").createRequire(import.meta.url)(path);',
  ...Array.from(
    LAZY_MODULES.keys(),
    (name) => `export const ${identifierOf(name)} = ${loader(`require("./${name}.cjs")`)};`,
  ),
].join("\n");

/** For ES modules: leaves the choice between loading at once and later to Node or to the user's bundler. */
export const lazyByCondition: Plugin = {
  name: "lazy",
  setup(build) {
    build.onResolve({ filter: LAZY }, ({ path, kind, namespace }) =>
      namespace === "lazy-entry"
        ? undefined
        : { path: nameOf(path), namespace: kind === "entry-point" ? "lazy-entry" : "lazy", sideEffects: false },
    );
    build.onLoad({ filter: /./, namespace: "lazy-entry" }, ({ path }) => ({
      contents: `export { default as ${identifierOf(path)} } from ${JSON.stringify(LAZY_MODULES.get(path))};`,
      resolveDir: ".",
    }));
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `export { ${identifierOf(path)} as default } from "#lazy/${path}";`,
    }));
    build.onResolve({ filter: /^#lazy\// }, ({ path }) => ({ path, external: true, sideEffects: false }));
  },
};

/** Within one file, esbuild evaluates a module only when it is required. */
export const required = (name: string): string => `require(${JSON.stringify(LAZY_MODULES.get(name))})`;

/** For one-file bundles. `load` gives the code that gets a module by its name. */
export const lazyInline = (load = required): Plugin => ({
  name: "lazy",
  setup(build) {
    build.onResolve({ filter: LAZY, namespace: "file" }, ({ path }) => ({
      path: nameOf(path),
      namespace: "lazy",
      sideEffects: false,
    }));
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `export default /* @__PURE__ */ ${loader(load(path))};`,
      resolveDir: ".",
    }));
  },
});
