import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { emitDeclarations } from "../../compiler/emit/declarations.ts";
import { compileProgram } from "../../compiler/index.ts";
import { shippedResolver } from "../../src/system/resolver.ts";
import { ROOT, scratch } from "./index.ts";

const ENTRIES = {
  shieldlang: "src/index.ts",
  "shieldlang/runtime": "runtime/index.ts",
  "shieldlang/exec": "src/enforce/exec/index.ts",
  "shieldlang/llm": "src/enforce/llm.ts",
};

export const declarationsOf = (text: string): string =>
  emitDeclarations(compileProgram({ path: "policy.shield", text }, shippedResolver).program);

/** What a strict `tsc` says of code that imports the built policy as `./policy.js`. */
export function typeErrors(policy: string, consumer: string): string {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2023",
    allowImportingTsExtensions: true,
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
    paths: Object.fromEntries(Object.entries(ENTRIES).map(([name, path]) => [name, [join(ROOT, path)]])),
  };
  const folder = scratch({
    "policy.d.ts": declarationsOf(policy),
    "use.ts": consumer,
    "package.json": JSON.stringify({ type: "module" }),
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { stdout, stderr, status } = spawnSync(process.execPath, [tsc, "-p", folder], { encoding: "utf8" });
  return status === 0 ? "" : stdout + stderr || "tsc failed";
}
