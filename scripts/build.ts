import { execSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { buildCommandLine } from "./build/command-line.ts";
import { buildGuest } from "./build/guest.ts";
import { buildLibrary } from "./build/library.ts";
import { noticesOf } from "./build/licenses.ts";
import { buildPlayground } from "./build/playground.ts";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
const [library, commandLine] = await Promise.all([buildLibrary(), buildCommandLine(), buildGuest(), buildPlayground()]);
writeFileSync("dist/LICENSES.md", noticesOf([...library, ...commandLine]));
if (!process.argv.includes("--no-types")) {
  execSync("tsc --noCheck --declaration --emitDeclarationOnly --outDir dist/types", { stdio: "inherit" });
  rmSync("dist/types/scripts", { recursive: true });
}
