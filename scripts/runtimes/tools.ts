import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export const CHECKOUT = join(import.meta.dirname, "../..");

const CACHE = join(CHECKOUT, "node_modules/.cache/runtimes");
const NPM_RUNTIMES = { bun: "1.5.0", deno: "2.9.6", workerd: "1.20261217.1" };
const FOLDERS = [join(CHECKOUT, "node_modules/.bin"), join(CACHE, "node_modules/.bin"), join(CACHE, "wasmer/bin")];

export const TIMEOUT_MS = 120_000;

export const ENV = {
  ...process.env,
  PATH: [...FOLDERS, process.env.PATH].join(delimiter),
  DENO_DIR: join(CACHE, "deno"),
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0",
  WASMER_DIR: join(CACHE, "wasmer-home"),
};

export const isRoot = process.getuid?.() === 0;

/** Runs a program to its end, and gives what it printed. Throws if it fails. */
export function run(cwd: string, [program = "", ...args]: readonly string[], input = ""): string {
  const result = spawnSync(program, args, {
    cwd,
    input,
    env: ENV,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    timeout: TIMEOUT_MS,
  });
  if (result.status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${result.error ?? result.stderr}`);
  return result.stdout;
}

const pathOf = (program: string): string | undefined =>
  ENV.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

const isInstalled = (program: string): boolean => pathOf(program) !== undefined;

export function installRuntimes(): void {
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(join(CACHE, "package.json"), JSON.stringify({ private: true, dependencies: NPM_RUNTIMES }));
  run(CACHE, ["npm", "install", "--no-audit", "--no-fund"]);
  if (!isInstalled("wasmer")) {
    if (!isInstalled("micromamba")) throw new Error("Put wasmer on PATH, or micromamba to install it with");
    run(CACHE, ["micromamba", "create", "--yes", "--prefix", join(CACHE, "wasmer"), "-c", "conda-forge", "wasmer"]);
  }
  installChromium();
}

/** Gives its path. */
export function installChromium(): string {
  if (!isInstalled("chromium")) {
    if (!isRoot || !isInstalled("apt-get")) throw new Error("Put chromium on PATH");
    run(CHECKOUT, ["apt-get", "update"]);
    run(CHECKOUT, ["apt-get", "install", "--yes", "--no-install-recommends", "chromium"]);
  }
  return String(pathOf("chromium"));
}
