import { cpSync } from "node:fs";
import { build } from "esbuild";
import type { RuntimeName } from "../../compiler/code/module.ts";
import * as runtime from "../../runtime/index.ts";
import * as ledger from "../../runtime/ledger/index.ts";
import { bundleFor, LARGE_PARTS } from "../../src/build/wasm/bundles.ts";

const SMALL_PARTS = (Object.keys(runtime) as RuntimeName[]).filter(
  (name) => !LARGE_PARTS.includes(name) && !(name in ledger),
);

const COMBINATIONS = LARGE_PARTS.reduce<RuntimeName[][]>(
  (combinations, part) => combinations.flatMap((names) => [names, [...names, part]]),
  [SMALL_PARTS],
);

/** What `shield build --target wasm` puts inside a module, beside the policy. */
export async function buildGuest(): Promise<void> {
  cpSync("src/build/wasm/guest/glue.wat", "dist/guest/glue.wat");
  await Promise.all(
    COMBINATIONS.map((names) =>
      build({
        stdin: {
          contents: `import { ${names} } from "./runtime/index.ts";
            export const runtime = { ${names} };
            export { serve } from "./src/build/wasm/guest/serve.ts";`,
          resolveDir: ".",
        },
        outfile: `dist/guest/${bundleFor(names)}`,
        platform: "browser",
        globalName: "guest",
        inject: ["src/build/wasm/guest/text-decoder.ts"],
        // Compiled ahead, each `\p{L}` would take 5 KB. So keep such patterns out of functions, which would recompile them.
        supported: { "regexp-unicode-property-escapes": false },
        bundle: true,
        minify: true,
      }),
    ),
  );
}
