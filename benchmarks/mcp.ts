// What `shield mcp` adds to a tool call: the official client reads a small file from the real filesystem server.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { table } from "./measure.ts";

const SHIELD = join(import.meta.dirname, "../dist/shield.cjs");
const SERVER = join(import.meta.dirname, "../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
/** Each call adds to the history that later ones are judged against, so a long session is timed as well. */
const STAGES = [200, 1000];
const SAMPLE = 101;

const cwd = realpathSync(mkdtempSync(join(tmpdir(), "shield-bench-")));
const files = {
  "note.txt": "A line of text.\n".repeat(20),
  "state.json": JSON.stringify({ root: cwd }),
  "ledger.toml": "",
  "no-ledger.toml": "audit.enabled = false",
  "policy.shield": `ruleset read_text_file(call, state) {
    rule inside { require call.path.within(state.root) }
    rule no_keys { require not call.path.ends_with(".pem") }
  }`,
};
for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);

async function connect(name: string, config?: string) {
  const proxy = [SHIELD, "mcp", "--policy", "policy.shield", "--state", "state.json", "--", process.execPath];
  const client = new Client({ name: "benchmark", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [...(config ? proxy : []), SERVER, cwd],
      cwd,
      env: { HOME: cwd, SHIELD_CONFIG: join(cwd, config ?? "") },
      stderr: "ignore",
    }),
  );
  return { name, client, times: [] as number[] };
}

const routes = [
  await connect("direct"),
  await connect("shield mcp, no ledger", "no-ledger.toml"),
  await connect("shield mcp", "ledger.toml"),
];
for (let call = 0; call < Math.max(...STAGES); call++) {
  for (const { name, client, times } of routes) {
    const start = performance.now();
    const result = await client.callTool({ name: "read_text_file", arguments: { path: join(cwd, "note.txt") } });
    times.push(performance.now() - start);
    if (result.isError) throw new Error(`${name}: ${JSON.stringify(result.content)}`);
  }
}
await Promise.all(routes.map(({ client }) => client.close()));
rmSync(cwd, { recursive: true });

const medianBefore = (times: readonly number[], end: number): number =>
  times.slice(end - SAMPLE, end).sort((a, b) => a - b)[SAMPLE >> 1] ?? Number.NaN;
console.log(
  table(
    ["Connection", ...STAGES.map((calls) => `ms per call, after ${calls} calls`)],
    routes.map(({ name, times }) => [name, ...STAGES.map((calls) => medianBefore(times, calls))]),
  ),
);
