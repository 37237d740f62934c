import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BuildResult } from "esbuild";

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `## ${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), "utf8").trim()),
  ].join("\n\n");
}

/** The licences of the packages that were bundled, which must travel with their code. */
export function bundledLicenses(results: readonly BuildResult[]): string {
  const folders = results
    .flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}))
    .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return `${["# Bundled packages", ...[...new Set(folders)].sort().map(notice)].join("\n\n")}\n`;
}
