// The playground's page. Its files are stored compressed, since few installs ever read them.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { type BuildOptions, type BuildResult, build } from "esbuild";
import { EXAMPLES } from "../../src/author/playground/examples/index.ts";
import { KEYWORDS } from "../../src/author/playground/keywords.ts";
import { FILE_READERS } from "../../src/author/playground/site.ts";
import { identifierOf, LAZY_MODULES, lazyInline, required } from "./lazy.ts";
import { noticesOf } from "./licenses.ts";
import { precomputed, substitute } from "./precomputed.ts";

const PAGE_FILES = ["index.html", "icon.svg", "main.css", "main.tsx", "worker.ts"];

const STAND_INS = "./src/author/playground/page/node-stand-ins.ts";

const FOR_BROWSERS: BuildOptions = {
  outdir: "dist/playground",
  platform: "browser",
  target: ["chrome123", "firefox128", "safari18"],
  bundle: true,
  minify: true,
  legalComments: "none",
  metafile: true,
  write: false,
};

const onFirstUse = (name: string): string =>
  FILE_READERS.includes(name) ? `(importScripts("${name}.js"), ${identifierOf(name)})` : required(name);

const buildPage = (): Promise<BuildResult> =>
  build({
    ...FOR_BROWSERS,
    entryPoints: PAGE_FILES.map((name) => `src/author/playground/page/${name}`),
    alias: { "node:os": STAND_INS, "node:path": "pathe" },
    inject: [STAND_INS],
    loader: { ".html": "copy", ".svg": "copy" },
    plugins: [
      substitute({ "src/author/playground/keywords.ts": `export const KEYWORDS = ${JSON.stringify(KEYWORDS)};` }),
      precomputed,
      lazyInline(onFirstUse),
    ],
  });

const buildReader = (name: string): Promise<BuildResult> =>
  build({ ...FOR_BROWSERS, entryPoints: { [name]: String(LAZY_MODULES.get(name)) }, globalName: identifierOf(name) });

const save = (name: string, contents: string | Uint8Array): void =>
  writeFileSync(`dist/playground/${name}.gz`, gzipSync(contents));

export async function buildPlayground(): Promise<void> {
  const results = await Promise.all([buildPage(), ...FILE_READERS.map(buildReader)]);
  mkdirSync("dist/playground");
  for (const { path, contents } of results.flatMap(({ outputFiles = [] }) => outputFiles))
    save(basename(path), contents);
  save("examples.json", JSON.stringify(EXAMPLES));
  save("LICENSES.txt", noticesOf(results));
}
