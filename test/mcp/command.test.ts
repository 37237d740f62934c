import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { readTranscripts } from "../../src/enforce/replay/transcripts.ts";
import { scratch, shield } from "../support/index.ts";
import { httpServer, PAIRINGS, throughCommand } from "./sdks.ts";

const files = {
  "policy.shield": `agent office(state) {
    tool read_mail { marks untrusted }
    tool send_mail { rule clean { require not session.marked("untrusted") else "Mail has been read" } }
    tool pay(call) { rule born { require state.people.values().all(person => person.age > 17) } }
    tool wait, route {}
  }`,
  "next.shield": 'agent office { tool pay { deny "Not any more" } }',
  "two.shield": "agent a { tool x {} } agent b { tool x {} }",
  "state.mjs": `setInterval(() => {}, 1000);
    export default async ({ arguments: { who } }) => {
      console.log("loading");
      if (who === "down") throw new Error("postgres://secret");
      return { people: { "ann@example.com": { age: who === "odd" ? new Date() : 30 } } };
    };`,
};
const text = (result) => result.content[0].text;
const echo = (name, shape = {}) => [
  name,
  { inputSchema: z.object(shape) },
  (args) => ({ content: [{ type: "text", text: JSON.stringify(args) }] }),
];

async function start([client, server], tools, args = [], options = {}) {
  const http = await httpServer(server, tools);
  const all = ["--policy", "policy.shield", "--url", http.url, ...args];
  const connected = await throughCommand(client, all, { home: scratch(files), ...options });
  return {
    ...http,
    client: connected,
    call: async (name, args = {}) => text(await connected.callTool({ name, arguments: args })),
  };
}

describe.each(PAIRINGS)("--url, from SDK %i to SDK %i", (...pairing) => {
  test("sends its headers, passes on a cancellation, and says when the server has gone", async () => {
    const signals = [];
    const wait = ["wait", {}, (context) => new Promise(() => signals.push(context.signal ?? context.mcpReq.signal))];
    const route = echo("route", { region: z.string().meta({ "x-mcp-header": "Region" }) });
    const header = ["--header", "Authorization: Bearer $TOKEN"];
    const { client, call, requests, stop } = await start(pairing, [wait, route], header, { env: { TOKEN: "abc" } });
    expect(await call("route", { region: "Zürich" })).toContain("Zürich");
    expect(new Set(requests.map(({ headers }) => headers.get("authorization")))).toEqual(new Set(["Bearer abc"]));

    const cancel = new AbortController();
    const options = [undefined, { signal: cancel.signal }].slice(pairing[0] - 1);
    client.callTool({ name: "wait" }, ...options).catch(() => {});
    await vi.waitUntil(() => signals[0], 20_000);
    cancel.abort();
    // A server of SDK 2 keeps no session in which to find an older client's request.
    if (pairing.join() !== "1,2") await vi.waitUntil(() => signals[0].aborted, 20_000);
    stop();
    await expect(call("route", { region: "x" })).rejects.toThrow("cannot be reached");
  });
});

test("with --session, mail read through one server restricts sending through another, and after a reconnect", async () => {
  const home = scratch(files);
  const open = (tool, ...args) => start([2, 2], [echo(tool)], ["--session", ...args], { home });
  const [inbox, outbox] = await Promise.all([open("read_mail", "s"), open("send_mail", "s")]);
  expect(await outbox.call("send_mail")).toBe("{}");
  await inbox.call("read_mail");
  expect(await outbox.call("send_mail")).toContain("Mail has been read");
  const again = await open("send_mail", "s");
  const [other, elsewhere] = await Promise.all([open("send_mail", "t"), open("send_mail", "s", "--store", "logs")]);
  expect(await elsewhere.call("send_mail")).toBe("{}");
  expect(await again.call("send_mail")).toContain("Mail has been read");
  expect(await other.call("send_mail")).toBe("{}");
});

test("--state-module, --shadow and --record; the state's keys and errors go to the log alone", async () => {
  const home = scratch(files);
  const args = ["--state-module", "state.mjs", "--shadow", "next.shield", "--record", "calls.ndjson"];
  const { client, call } = await start([1, 1], [echo("pay", { who: z.string() })], args, { home });
  expect(await call("pay", { who: "ann" })).toBe('{"who":"ann"}');
  for (const who of ["down", "odd"]) {
    const refusal = await call("pay", { who });
    expect(refusal).toContain("REJECTED");
    expect(refusal).not.toMatch(/secret|ann@/);
  }
  await vi.waitFor(() => expect(client.log()).toMatch(/shadow says deny.*postgres:\/\/secret.*ann@example/s));
  const [{ steps }] = readTranscripts(readFileSync(join(home, "calls.ndjson"), "utf8"), "calls.ndjson");
  expect(steps[0]).toMatchObject({ tool: "pay", arguments: { who: "ann" }, result: { who: "ann" } });
});

test("ends with its server, though the state module would run on", () => {
  const args = [
    "--policy",
    "policy.shield",
    "--state-module",
    "state.mjs",
    "--",
    process.execPath,
    "-e",
    "process.exit(7)",
  ];
  expect(shield(["mcp", ...args], { cwd: scratch(files) }).status).toBe(7);
});

test.each([
  [["--policy", "two.shield", "--", "true"], "choose with --agent: a, b"],
  [["--policy", "two.shield", "--agent", "c", "--", "true"], "has no agent c"],
  [["--policy", "policy.shield", "--pass", "x", "--", "true"], "--pass is for rulesets"],
  [["--policy", "policy.shield"], "either a server's command"],
  [["--policy", "policy.shield", "--url", "files"], "must start with http"],
])("%j is refused", (args, message) => {
  expect(shield(["mcp", ...args], { cwd: scratch(files) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});
