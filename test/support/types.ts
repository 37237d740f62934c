import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { emitDeclarations } from "../../compiler/emit/declarations.ts";
import { compileProgram } from "../../compiler/index.ts";
import manifest from "../../package.json" with { type: "json" };
import { shippedResolver } from "../../src/system/resolver.ts";
import { ROOT, scratch } from "./index.ts";

/** The source behind each of the package's entry points. */
const PATHS = Object.fromEntries(
  Object.entries(manifest.exports).flatMap(([name, entry]) =>
    typeof entry === "string"
      ? []
      : [[`shieldlang${name.slice(1)}`, [join(ROOT, entry.types.replace("dist/types/", "").replace(".d.ts", ".ts"))]]],
  ),
);

export const declarationsOf = (text: string): string =>
  emitDeclarations(compileProgram({ path: "policy.shield", text }, shippedResolver).program);

/** What a strict `tsc` says of these files. */
export function typeCheck(files: Readonly<Record<string, string>>, options = {}): string {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2023",
    allowImportingTsExtensions: true,
    ...options,
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
    paths: PATHS,
  };
  const folder = scratch({
    ...files,
    "package.json": JSON.stringify({ type: "module" }),
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { stdout, stderr, status } = spawnSync(process.execPath, [tsc, "-p", folder], {
    cwd: folder,
    encoding: "utf8",
  });
  return status === 0 ? "" : stdout + stderr || "tsc failed";
}

/** What it says of code that imports the built policy as `./policy.js`. */
export const typeErrors = (policy: string, consumer: string): string =>
  typeCheck({ "policy.d.ts": declarationsOf(policy), "use.ts": consumer });
