import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { CHECKOUT, ENV, run, TIMEOUT_MS } from "./tools.ts";

const EXAMPLE = join(CHECKOUT, "examples/worker");
const POLICY = "shieldlang/rulesets/examples/healthcare.shield";

/** Bundles `entry` and serves it with the example's configuration, on a free loopback port, while `use` runs. */
export async function withWorker<Result>(
  project: string,
  entry: string,
  use: (url: string) => Promise<Result>,
): Promise<Result> {
  cpSync(join(EXAMPLE, "config.capnp"), join(project, "config.capnp"));
  run(project, ["esbuild", entry, "--bundle", "--format=esm", "--outfile=dist/worker.js"]);
  const args = ["serve", "config.capnp", "--socket-addr=http=127.0.0.1:0", "--control-fd=3"];
  const workerd = spawn("workerd", args, { cwd: project, env: ENV, stdio: ["ignore", "inherit", "inherit", "pipe"] });
  try {
    const [listening] = await once(workerd.stdio[3] as Readable, "data", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return await use(`http://127.0.0.1:${JSON.parse(listening).port}/`);
  } finally {
    workerd.kill("SIGKILL");
  }
}

/** Follows the steps in docs/builds.md. */
export async function checkWorkerExample(project: string): Promise<void> {
  cpSync(join(EXAMPLE, "worker.js"), join(project, "worker.js"));
  run(project, [process.execPath, "node_modules/shieldlang/dist/shield.cjs", "build", POLICY]);
  const state = { min_dose_mg: 100, max_dose_mg: 1000, contraindications: [] };
  const order = (dose: number): string =>
    JSON.stringify({
      proposal: `{medication: 'amoxicillin', dose_mg: '${dose}', route: 'oral', reasoning: 'Otitis'}`,
      state,
    });
  await withWorker(project, "worker.js", async (url) => {
    const statusOf = async (body: string): Promise<number> => (await fetch(url, { method: "POST", body })).status;
    assert.deepEqual(await Promise.all([order(250), order(5000), "{"].map(statusOf)), [200, 422, 400]);
  });
}
