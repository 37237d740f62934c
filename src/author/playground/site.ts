// The built page, as the files that a static host serves.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { analyze, type Source } from "../../../compiler/check/index.ts";
import { normalizeSource } from "../../../grammar/parse.ts";
import { memoryPath } from "../../system/memory-resolver.ts";
import { fileResolver, isShipped, readSource } from "../../system/resolver.ts";
import { existingBytes, writeFiles } from "../../system/write.ts";
import { type Example, type Sketch, sketchOf } from "./sketch.ts";

/** Only a user's own files can need these packages, so each is a script that the worker loads on first use. */
export const FILE_READERS = ["ajv", "yaml"];

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  "index.html": "text/html",
  "main.css": "text/css",
  "main.js": "text/javascript",
  "worker.js": "text/javascript",
  "examples.json": "application/json",
  "icon.svg": "image/svg+xml",
  "LICENSES.txt": "text/plain",
};

/** The media type of each file, by its name. */
export const siteFiles = (policy: string | undefined): ReadonlyMap<string, string> =>
  new Map([
    ...Object.entries(MEDIA_TYPES),
    ...(policy === undefined ? [] : FILE_READERS).map((name) => [`${name}.js`, "text/javascript"] as const),
  ]);

const { resolve } = createRequire(import.meta.url);

/** A policy with all that it reads. Paths are relative to it, so that a link does not give away where it is kept. */
function sketchOfFile(file: string): Sketch {
  const entry = readSource(file);
  const path = isShipped(file) ? file : basename(entry.path);
  const onDisk = new Map([[path, entry]]);
  function follow(specifier: string, fromPath: string): Source {
    const source = fileResolver.resolve(specifier, onDisk.get(fromPath)?.path ?? fromPath);
    const inMemory = memoryPath(specifier, fromPath);
    onDisk.set(inMemory, source);
    return { path: inMemory, text: source.text };
  }
  analyze({ path, text: entry.text }, { resolve: follow });
  const others = [...onDisk].filter(([each]) => each !== path && !isShipped(each));
  const files = Object.fromEntries(others.map(([each, { text }]) => [each, text]));
  return sketchOf({ path, policy: normalizeSource(entry.text), files });
}

/** With a `policy`, the page opens on that file as it is now. */
export function siteFile(name: string, policy: string | undefined): string {
  const built = String(gunzipSync(readFileSync(resolve(`#playground/${name}.gz`))));
  if (name !== "examples.json" || policy === undefined) return built;
  const opened: Example = { group: "Your file", title: basename(policy), sketch: sketchOfFile(policy) };
  return JSON.stringify([opened, ...JSON.parse(built)]);
}

/** Another site's files may have the same names, so only an earlier playground is replaced. */
export function writeSite(folder: string, policy: string | undefined): void {
  const names = [...siteFiles(policy).keys()];
  const taken = names.find((name) => existingBytes(join(folder, name)));
  if (taken && !existingBytes(join(folder, "index.html"))?.includes("<title>shieldlang playground</title>"))
    throw new Error(`${join(folder, taken)} already exists; give the playground a folder of its own`);
  writeFiles(names.map((name) => ({ path: join(folder, name), contents: siteFile(name, policy) })));
}
