import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import type { RuntimeName } from "../../compiler/emit/module.ts";
import * as runtime from "../../runtime/index.ts";
import * as ledger from "../../runtime/ledger/index.ts";
import { bundleFor, LARGE_PARTS } from "../../src/wasm/bundles.ts";

const SMALL_PARTS = (Object.keys(runtime) as RuntimeName[]).filter(
  (name) => !LARGE_PARTS.includes(name) && !(name in ledger),
);

const COMBINATIONS = LARGE_PARTS.reduce<RuntimeName[][]>(
  (combinations, part) => combinations.flatMap((names) => [names, [...names, part]]),
  [SMALL_PARTS],
);

const guestSha256: Plugin = {
  name: "guest-sha256",
  setup(build) {
    build.onResolve({ filter: /^#sha256$/ }, () => ({ path: resolve("src/wasm/guest/sha256.ts") }));
  },
};

/** What `shield build --target wasm` puts inside a module, beside the policy. */
export async function buildGuest(): Promise<void> {
  for (const name of ["glue.wat", "sha256.wat"]) cpSync(`src/wasm/guest/${name}`, `dist/guest/${name}`);
  await Promise.all(
    COMBINATIONS.map((names) =>
      build({
        stdin: {
          contents: `import { ${names} } from "./runtime/index.ts";
            export const runtime = { ${names} };
            export { serve } from "./src/wasm/guest/serve.ts";`,
          resolveDir: ".",
        },
        outfile: `dist/guest/${bundleFor(names)}`,
        platform: "browser",
        globalName: "guest",
        inject: ["src/wasm/guest/text-decoder.ts"],
        plugins: [guestSha256],
        // Compiled ahead, each `\p{L}` would take 5 KB. So keep such patterns out of functions, which would recompile them.
        supported: { "regexp-unicode-property-escapes": false },
        bundle: true,
        minify: true,
      }),
    ),
  );
}
