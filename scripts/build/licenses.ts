import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BuildResult } from "esbuild";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `## ${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), "utf8").trim()),
  ].join("\n\n");
}

/** Prettier is itself a bundle. Each of its files names the packages in it, and one file has all their notices. */
function noticesWithinPrettier(path: string): string[] {
  const names = Array.from(readFileSync(path, "utf8").matchAll(/^\/\/ node_modules\/([^/]+)/gm), ([, name]) => name);
  return readFileSync("node_modules/prettier/THIRD-PARTY-NOTICES.md", "utf8")
    .split(/^(?=## )/m)
    .filter((section) => names.some((name) => section.startsWith(`## ${name}@`)))
    .map((section) => section.trim());
}

/** The licences of the packages that were bundled, which must travel with their code. */
export function noticesOf(results: readonly BuildResult[]): string {
  const paths = [...new Set(results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})))];
  const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
  const within = paths.filter((path) => path.includes("node_modules/prettier/")).flatMap(noticesWithinPrettier);
  return `${[...[...folders].sort().map(notice), ...within].join("\n\n")}\n`;
}
