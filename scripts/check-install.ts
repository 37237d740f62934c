// Installs the package in each way that users do, in empty folders outside the checkout, and uses it there.
// The git install takes the last commit, not the working tree.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const MAX_INSTALL_BYTES = 20_000_000;

const checkout = join(import.meta.dirname, "..");
const root = mkdtempSync(join(tmpdir(), "shield-install-"));

function run(cwd: string, [program = "", ...args]: readonly string[], { status = 0, input = "" } = {}): string {
  const result = spawnSync(program, args, { cwd, input, encoding: "utf8" });
  const output = result.error?.message ?? result.stdout + result.stderr;
  assert.equal(result.status, status, `${program} ${args.join(" ")} gave ${result.status}:\n${output}`);
  return result.stdout;
}

function emptyProject(name: string): string {
  const folder = join(root, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  return folder;
}

function useCommand(project: string, shield: string): void {
  run(project, [shield, "init"]);
  run(project, [shield, "test", "policy.shield"]);
  run(project, [shield, "build", "policy.shield", "-o", "built"]);
  run(project, [shield, "playground", "policy.shield", "--out", "site"]);
  writeFileSync(join(project, "order.json"), JSON.stringify({ total: 120, refunded: 0 }));
  const evaluate = [shield, "eval", "policy.shield", "--proposal", "-", "--state", "order.json"];
  run(project, evaluate, { input: '{"amount": 20, "reason": "late"}' });
  assert.match(run(project, evaluate, { input: '{"amount": 500, "reason": "late"}', status: 1 }), /within_order_total/);
}

function useLibrary(project: string): void {
  cpSync(join(checkout, "test/fixtures/consumer"), project, { recursive: true });
  const tsc = join(checkout, "node_modules/.bin/tsc");
  run(project, [tsc]);
  assert.equal(run(project, [process.execPath, "consumer.js"]), "allow deny confirm deny\n");

  // These entry points are for Node alone, so they may count on its types.
  const nodeTypes = ["--types", "node", "--typeRoots", join(checkout, "node_modules/@types")];
  run(project, [tsc, "--ignoreConfig", "host.ts", "--strict", "--module", "nodenext", ...nodeTypes]);
  assert.equal(run(project, [process.execPath, "host.js"]), "function function\n");
  run(project, [process.execPath, "--input-type=module", "-e", 'import "shieldlang/plugin"']);
}

function installedBytes(project: string): number {
  const folder = join(project, "node_modules");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.reduce((total, name) => total + statSync(join(folder, name)).size, 0);
}

function checkLocal(name: string, source: string): string {
  const project = emptyProject(name);
  run(project, ["npm", "install", source]);
  const bytes = installedBytes(project);
  assert(bytes < MAX_INSTALL_BYTES, `a default install takes ${bytes} bytes`);
  useCommand(project, join(project, "node_modules/.bin/shield"));
  useLibrary(project);
  console.log(`${name}: ok, ${(bytes / 1e6).toFixed(1)} MB`);
  return project;
}

function checkWasm(project: string): void {
  const build = [
    join(project, "node_modules/.bin/shield"),
    "build",
    "policy.shield",
    "--target",
    "wasm",
    "-o",
    "built",
  ];
  run(project, build, { status: 2 });
  run(project, ["npm", "install", "quickjs-wasi", "binaryen"]);
  run(project, build);
  assert(existsSync(join(project, "built/policy.wasm")));
  console.log("wasm, with its optional peers: ok");
}

function checkGlobal(tarball: string): void {
  const prefix = join(root, "prefix");
  run(root, ["npm", "install", "--global", "--prefix", prefix, tarball]);
  useCommand(emptyProject("global"), join(prefix, "bin/shield"));
  console.log("global: ok");
}

try {
  run(checkout, ["npm", "pack", "--pack-destination", root]);
  const tarball = join(root, String(readdirSync(root)[0]));
  checkWasm(checkLocal("tarball", tarball));
  checkGlobal(tarball);
  checkLocal("git", `git+${pathToFileURL(checkout)}#${run(checkout, ["git", "rev-parse", "HEAD"]).trim()}`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
