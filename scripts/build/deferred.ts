import { writeFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** Large packages that most runs never call. Synchronous code needs them, so `await import()` cannot put them off. */
const PACKAGES = ["re2js", "unbash", "ajv", "ajv/dist/2020.js", "ajv/dist/standalone/index.js"];

const fileName = (specifier: string): string => specifier.replace(/\.js$/, "").replaceAll("/", "-");

async function exportedFunctions(specifier: string): Promise<string[]> {
  const exports: Record<string, unknown> = await import(specifier);
  return Object.keys(exports).filter((name) => /^\w+$/.test(name) && typeof exports[name] === "function");
}

const EXPORTS = new Map(
  await Promise.all(PACKAGES.map(async (name) => [name, await exportedFunctions(name)] as const)),
);

/** Each package is bundled into a file of its own, which a user's bundler can leave out whole. */
export const vendorEntries = Object.fromEntries(PACKAGES.map((name) => [`vendor/${fileName(name)}`, `vendor:${name}`]));

/** Bundlers, which all set `module`, get the package itself. Node gets a stand-in that loads it on first use. */
export const vendorImports = {
  "#vendor/*": { module: "./vendor/*.js", node: "./vendor/*.deferred.js", default: "./vendor/*.js" },
};

export const vendored: Plugin = {
  name: "vendored",
  setup(build) {
    build.onResolve({ filter: /^vendor:/ }, ({ path }) => ({
      path: path.slice("vendor:".length),
      namespace: "vendor",
    }));
    build.onLoad({ filter: /./, namespace: "vendor" }, ({ path }) => ({
      contents: `export { ${EXPORTS.get(path)} } from "${path}";`,
      resolveDir: ".",
    }));
    build.onResolve({ filter: /^\w/, namespace: "file" }, ({ path }) =>
      EXPORTS.has(path) ? { path: `#vendor/${fileName(path)}`, external: true, sideEffects: false } : undefined,
    );
  },
};

/** A module with the package's exports, which evaluates `load` when one of them is first used. */
const standIn = (specifier: string, load: string): string => `let loaded;
const real = (name) => (loaded ??= ${load})[name];
const defer = (name) =>
  new Proxy(function () {}, {
    get: (_, key) => real(name)[key],
    apply: (_, self, args) => Reflect.apply(real(name), self, args),
    construct: (_, args) => new (real(name))(...args),
  });

${EXPORTS.get(specifier)
  ?.map((name) => `const _${name} = defer("${name}");\nexport { _${name} as ${name} };`)
  .join("\n")}
`;

export function writeStandIns(): void {
  for (const name of PACKAGES) {
    const load = `process.getBuiltinModule("node:module").createRequire(import.meta.url)("./${fileName(name)}.js")`;
    writeFileSync(`dist/vendor/${fileName(name)}.deferred.js`, standIn(name, load));
  }
}

/** For a CommonJS bundle: the packages stay inside it, behind their stand-ins. */
export const deferredInline: Plugin = {
  name: "deferred",
  setup(build) {
    build.onResolve({ filter: /^\w/, namespace: "file" }, ({ path }) =>
      EXPORTS.has(path) ? { path, namespace: "deferred" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "deferred" }, ({ path }) => ({
      contents: standIn(path, `require("${path}")`),
      resolveDir: ".",
    }));
  },
};
