// What `shield build --target wasm` puts inside a module, beside the policy.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build } from "esbuild";
import type { RuntimeName } from "../../compiler/code/module.ts";
import * as runtime from "../../runtime/index.ts";
import * as ledger from "../../runtime/ledger/index.ts";
import { LARGE_PARTS, PACKAGE_USERS, runtimeScript } from "../../src/build/wasm/bundles.ts";
import { identifierOf, LAZY_MODULES, lazyInline, required } from "./lazy.ts";
import { noticesOf } from "./licenses.ts";
import { substitute } from "./precomputed.ts";

/** No request leads to these. */
const UNREACHED = [...Object.keys(ledger), "Preview", "repairJson"];

const SMALL_PARTS = (Object.keys(runtime) as RuntimeName[]).filter(
  (name) => !Object.values(LARGE_PARTS).flat().includes(name) && !UNREACHED.includes(name),
);

const COMBINATIONS = Object.values(LARGE_PARTS).reduce<RuntimeName[][]>(
  (combinations, part) => combinations.flatMap((names) => [names, [...names, ...part]]),
  [SMALL_PARTS],
);

const SCRIPT: BuildOptions = {
  platform: "browser",
  inject: ["src/build/wasm/guest/text-decoder.ts"],
  // Compiled ahead, each `\p{L}` would take 5 KB. So keep such patterns out of functions, which would recompile them.
  supported: { "regexp-unicode-property-escapes": false },
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
};

const packageScript = (name: string): BuildOptions => ({
  ...SCRIPT,
  entryPoints: [String(LAZY_MODULES.get(name))],
  outfile: `${name}.js`,
  globalName: identifierOf(name),
});

const nativeHash = substitute({ "runtime/values/sha256.ts": 'export * from "../../src/build/wasm/guest/sha256.ts";' });

const runtimeWith = (names: readonly RuntimeName[]): BuildOptions => ({
  ...SCRIPT,
  stdin: {
    contents: `import { ${names} } from "./runtime/index.ts";
      export const runtime = { ${names} };
      export { serve } from "./src/build/wasm/guest/serve.ts";`,
    resolveDir: ".",
  },
  outfile: runtimeScript(names),
  globalName: "guest",
  plugins: [nativeHash, lazyInline((name) => (name in PACKAGE_USERS ? identifierOf(name) : required(name)))],
});

/** The scripts repeat each other, and few installs ever read them. */
const save = (name: string, contents: string | Uint8Array): void =>
  writeFileSync(`dist/guest/${name}.gz`, gzipSync(contents));

async function buildScript(options: BuildOptions): Promise<void> {
  const result = await build(options);
  save(String(options.outfile), result.outputFiles?.[0]?.contents ?? "");
  save(`${options.outfile}.md`, noticesOf([result]));
}

export async function buildGuest(): Promise<void> {
  mkdirSync("dist/guest");
  // The first has the imports, which must come before all else.
  const glue = ["glue", "strict", "digest"].map((name) => readFileSync(`src/build/wasm/guest/${name}.wat`));
  save("glue.wat", Buffer.concat(glue));
  save("engine.md", readFileSync("src/build/wasm/guest/ENGINE-LICENSES.md"));
  await Promise.all(
    [...Object.keys(PACKAGE_USERS).map(packageScript), ...COMBINATIONS.map(runtimeWith)].map(buildScript),
  );
}
