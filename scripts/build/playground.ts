// The playground's page. Its files are stored compressed, since few installs ever read them.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { EXAMPLES } from "../../src/author/playground/examples/index.ts";
import { KEYWORDS } from "../../src/author/playground/keywords.ts";
import { lazyInline } from "./lazy.ts";
import { noticesOf } from "./licenses.ts";
import { precomputed, substitute } from "./precomputed.ts";

const PAGE = "src/author/playground/page";

const save = (name: string, contents: string | Uint8Array): void =>
  writeFileSync(`dist/playground/${name}.gz`, gzipSync(contents));

/** The page is only ever given YAML that has been turned into JSON. */
const withoutYaml = substitute({
  "compiler/yaml.ts": "export const isYamlPath = () => false, parseYaml = undefined;",
});

export async function buildPlayground(): Promise<void> {
  const result = await build({
    entryPoints: ["index.html", "icon.svg", "main.css", "main.tsx", "worker.ts"].map((name) => `${PAGE}/${name}`),
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: "dist/playground",
    platform: "browser",
    target: ["chrome120", "firefox121", "safari17.2"],
    bundle: true,
    minify: true,
    legalComments: "none",
    metafile: true,
    write: false,
    plugins: [
      substitute({ "src/author/playground/keywords.ts": `export const KEYWORDS = ${JSON.stringify(KEYWORDS)};` }),
      withoutYaml,
      precomputed,
      lazyInline(),
    ],
  });
  mkdirSync("dist/playground");
  for (const { path, contents } of result.outputFiles) save(basename(path), contents);
  save("examples.json", JSON.stringify(EXAMPLES));
  save("LICENSES.txt", noticesOf([result]));
}
