// What a policy adds to a web page: bundled for the browser, minified and gzipped.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { shield } from "../dist/plugin.js";
import { table } from "./measure.ts";

const HEALTHCARE = 'export { dosing } from "./rulesets/examples/healthcare.shield";';

const CASES = [
  { name: "healthcare example, `--no-repair`", entry: HEALTHCARE, repair: false },
  { name: "healthcare example", entry: HEALTHCARE, repair: true },
  {
    name: "standard command policy",
    entry: 'export { standard } from "shieldlang/commands";',
    repair: true,
  },
];

const kilobytes = (bytes: Uint8Array): string => (bytes.length / 1000).toFixed(1);

const rows: string[][] = [];
for (const { name, entry, repair } of CASES) {
  const { outputFiles } = await build({
    stdin: { contents: entry, resolveDir: join(import.meta.dirname, "..") },
    plugins: [shield.esbuild({ repair, types: false })],
    platform: "browser",
    format: "esm",
    bundle: true,
    minify: true,
    write: false,
    logLevel: "error",
  });
  const bundle = Buffer.concat(outputFiles.map(({ contents }) => contents));
  rows.push([name, kilobytes(bundle), kilobytes(gzipSync(bundle, { level: 9 }))]);
}
console.log(table(["Bundle", "Minified (KB)", "Gzipped (KB)"], rows));
