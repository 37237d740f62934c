// What `shield mcp` adds to a tool call: the official client reads a file from the real filesystem server.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { median, table } from "./measure.ts";

const SHIELD = join(import.meta.dirname, "../dist/shield.cjs");
const SERVER = join(import.meta.dirname, "../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const CALLS = { "small.txt": 400, "large.txt": 15 };

const cwd = realpathSync(mkdtempSync(join(tmpdir(), "shield-bench-")));
const orders = Array.from({ length: 60_000 }, (_, index) => ({ id: `order-${index}`, total: index, status: "sent" }));
const rule = "rule inside { require call.path.within(state.root) }";
const line = "Dear Ann, your order A-1001 left us on 2026-03-04 and should be with you soon.\n";
const files = {
  "small.txt": line.repeat(4),
  "large.txt": line.repeat(13_000),
  "small.json": JSON.stringify({ root: cwd }),
  "large.json": JSON.stringify({ root: cwd, orders }),
  "ledger.toml": "",
  "no-ledger.toml": "audit.enabled = false",
  "plain.shield": `agent files(state) { tool read_text_file(call) { ${rule} } }`,
  "redact.shield": `agent files(state) { tool read_text_file(call) { ${rule} after { redact secrets } } }`,
};
for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);

const proxy = (policy: string, state: string, ...rest: string[]) => [
  SHIELD,
  "mcp",
  "--policy",
  policy,
  "--state",
  state,
  ...rest,
  "--",
  process.execPath,
];

async function connect(name: string, before: string[], config = "no-ledger.toml") {
  const client = new Client({ name: "benchmark", version: "1" });
  const env = { HOME: cwd, SHIELD_CONFIG: join(cwd, config) };
  const args = [...before, SERVER, cwd];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: "ignore" }));
  return { name, client, medians: [] as number[] };
}

const routes = [
  await connect("direct", []),
  await connect("`shield mcp`, no ledger", proxy("plain.shield", "small.json")),
  await connect("beside a 3 MB state file", proxy("plain.shield", "large.json")),
  await connect("with `redact secrets`", proxy("redact.shield", "small.json")),
  await connect("with `--session`", proxy("plain.shield", "small.json", "--session", "s")),
  await connect("with the ledger, and 3 MB", proxy("plain.shield", "large.json"), "ledger.toml"),
];
for (const [file, calls] of Object.entries(CALLS)) {
  const times = routes.map((): number[] => []);
  for (let call = 0; call < calls; call++) {
    for (const [index, { name, client }] of routes.entries()) {
      const start = performance.now();
      const result = await client.callTool({ name: "read_text_file", arguments: { path: join(cwd, file) } });
      times[index]?.push(performance.now() - start);
      if (result.isError) throw new Error(`${name}: ${JSON.stringify(result.content)}`);
    }
  }
  for (const [index, { medians }] of routes.entries()) medians.push(median(times[index] ?? []));
}
await Promise.all(routes.map(({ client }) => client.close()));
rmSync(cwd, { recursive: true });

const rows = routes.map(({ name, medians }) => [name, ...medians]);
console.log(table(["Connection", "ms a call, 300 bytes", "1 MB"], rows));
