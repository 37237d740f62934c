import { execSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildCommandLine } from "./build/command-line.ts";
import { buildGuest } from "./build/guest.ts";
import { HOOK_BUILDS } from "./build/hook.ts";
import { buildLibrary } from "./build/library.ts";
import { bundledLicenses } from "./build/licenses.ts";

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  buildLibrary(),
  buildCommandLine(),
  ...HOOK_BUILDS.map((options) => build(options)),
]);
await buildGuest();
writeFileSync("dist/LICENSES.md", bundledLicenses(results));
if (!process.argv.includes("--no-types")) {
  execSync("tsc --noCheck --declaration --emitDeclarationOnly --outDir dist/types", { stdio: "inherit" });
}
