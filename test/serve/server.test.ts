import { once } from "node:events";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test, vi } from "vitest";
import { ROOT, scratch, shield } from "../support/index.ts";
import { isInstalled, start, startServe, startServer } from "./support.ts";

const POLICY = join(import.meta.dirname, "policy.shield");
const server = await startServer(POLICY, "--max-body=1");

const DESCRIBE = '{"call":"describe"}';
const pay = (session: string, amount: number) => ({ call: "till.admit", session, tool: "pay", input: { amount } });
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000 });

/** Unlike `fetch`, it sends any header. */
async function statusWith(headers: object, path = "/v1/call", method = "POST"): Promise<number> {
  const sent = request(server.url + path, { method, headers }).end(method === "POST" ? DESCRIBE : undefined);
  return (await once(sent, "response"))[0].resume().statusCode;
}

describe("over HTTP", () => {
  test("it listens on loopback, and answers every kind of export", async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const { anchor } = (await server.send({ call: "anchor", state: { max: 5 } })).result;
    const requests = [
      { call: "limit.check", input: { amount: 6 }, anchor },
      { call: "limit.guard", input: "{amount: '5'}", anchor },
      { call: "Payment.repair", input: "{amount: 1" },
      { call: "team.decide", input: "terraform apply" },
    ];
    expect(await Promise.all(requests.map(server.send))).toMatchObject([
      { result: false },
      { result: { valid: true, value: { amount: 5 } } },
      { result: { ok: false } },
      { result: { decision: "deny" } },
    ]);
  });

  test("it wants the token for all but its health", async () => {
    const wrong = [undefined, "Bearer", `Bearer ${server.token}x`, `Bearer ${"x".repeat(32)}`, server.token];
    for (const authorization of wrong) expect(await statusWith(authorization ? { authorization } : {})).toBe(401);
    expect(await statusWith({ authorization: `bearer ${server.token}` })).toBe(200);
    expect(await statusWith({}, "/openapi.json", "GET")).toBe(401);
    expect(await statusWith({}, "/health", "GET")).toBe(200);
    expect(await statusWith(server.headers, "/v1/call", "GET")).toBe(404);
  });

  test.each([{ origin: "null" }, { "sec-fetch-site": "cross-site" }, { host: "127.0.0.1.example.com" }])(
    "it refuses a web page, known by %j",
    async (header) => {
      expect(await statusWith({ ...server.headers, ...header })).toBe(403);
    },
  );

  test("it refuses a body that is too large or is not text, and goes on", async () => {
    const large = DESCRIBE.padEnd(2 ** 20 + 1);
    const bodies = [large, new Blob([large]).stream(), Buffer.of(0x22, 0xff, 0x22), "", `\ufeff${DESCRIBE}\r\n`];
    const statuses = [];
    for (const body of bodies) statuses.push((await server.post(body)).status);
    expect(statuses).toEqual([413, 413, 400, 400, 200]);
  });

  test("its OpenAPI description fits what it takes and gives", async () => {
    const description = await (await fetch(`${server.url}/openapi.json`, { headers: server.headers })).json();
    const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(description, "api");
    const fits = (name: string, value: unknown) => ajv.validate(`api#/components/schemas/${name}`, value);
    const admitted = await server.send(pay("api", 1));
    const settled = await server.send({ call: "till.settle", session: "api", id: admitted.result.id, result: 1 });
    expect([
      fits("Request", pay("api", 1)),
      fits("Success", admitted),
      fits("Verdict", admitted.result),
      fits("Settlement", settled.result),
      fits("Failure", await server.send({})),
      fits("Failure", admitted),
    ]).toEqual([true, true, true, true, true, false]);
  });

  test("it prints a token only if it made one", async () => {
    const [made, given] = ["", "s3cret"].map((SHIELD_TOKEN) => startServe([POLICY, "--port=0"], { SHIELD_TOKEN }));
    expect([await made.line(), await made.line()].join()).toMatch(/^Listening on http:\S+,Token: [\w-]{32}$/);
    const url = (await given.line()).split(" ").at(-1);
    const headers = { authorization: "Bearer s3cret" };
    expect((await fetch(`${url}/v1/call`, { method: "POST", headers, body: DESCRIBE })).status).toBe(200);
    await Promise.all([made.stop(), given.stop()]);
    await expect(given.line()).rejects.toThrow("ended");
  });

  test("it answers a request that is under way before it stops", async () => {
    const { url, headers, stop } = await startServer(POLICY);
    const sent = request(`${url}/v1/call`, { method: "POST", headers: { ...headers, expect: "100-continue" } });
    await once(sent, "continue");
    const stopped = stop();
    await eventually(() => expect(fetch(`${url}/health`)).rejects.toThrow());
    const [response] = await once(sent.end(DESCRIBE), "response");
    expect([(await json(response)).result.abi, await stopped]).toEqual([1, 0]);
  });

  test("it reloads a changed policy or import, keeps sessions, and keeps the last good policy", async () => {
    const text = `import { CAP } from "./cap.shield"\n${readFileSync(POLICY, "utf8").replace("<= 100", "<= CAP")}`;
    const folder = scratch({ "policy.shield": text, "cap.shield": "const CAP = 100" });
    const { url, send, errors } = await startServer(join(folder, "policy.shield"));
    const save = (name: string, contents: string): void => {
      writeFileSync(join(folder, "new"), contents);
      renameSync(join(folder, "new"), join(folder, name));
    };
    const health = async () => (await (await fetch(`${url}/health`)).json()).status;
    const pays = async (amount: number) => (await send(pay("s", amount))).result.valid;
    expect([await pays(100), await pays(50)]).toEqual([true, false]);
    save("cap.shield", "const CAP = 160");
    await eventually(() => expect(errors()).toContain("reloaded"));
    expect([await pays(50), await pays(50)]).toEqual([true, false]);
    save("policy.shield", "agent till {");
    await eventually(async () => expect(await health()).toBe("stale"));
    expect([await pays(10), await pays(10)]).toEqual([true, false]);
    save("policy.shield", text);
    await eventually(async () => expect(await health()).toBe("ok"));
  });
});

describe("on standard input", () => {
  const replies = (lines: readonly (object | string)[], ...flags: string[]) => {
    const input = lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\r\n");
    const { stdout, status } = shield(["serve", POLICY, "--stdio", ...flags], { input: `\ufeff${input}` });
    expect(status).toBe(0);
    const answers = stdout.trimEnd().split("\n");
    return answers.map((line) => JSON.parse(line)).map(({ result, error }) => error?.code ?? result.valid ?? result);
  };

  test("a session past the limit is refused, since none may be forgotten", () => {
    const lines = [pay("a", 60), "", "{", pay("b", 60), pay("a", 60), { call: "end", session: "a" }, pay("b", 60)];
    expect(replies(lines, "--max-sessions=1")).toEqual([true, "bad-request", "too-many", false, true, true]);
  });

  test("with a store, a session outlasts both the limit and the process", () => {
    const flags = ["--max-sessions=1", "--store", scratch()];
    expect(replies([pay("a", 60), pay("b", 60), pay("a", 60)], ...flags)).toEqual([true, true, false]);
    expect(replies([{ call: "end", session: "b" }, pay("b", 60)], ...flags)).toEqual([false, false]);
  });
});

test.each([
  [["missing.shield"], /cannot read missing.shield/],
  [[POLICY, "--port=http"], /whole number/],
  [[POLICY, `--port=${new URL(server.url).port}`], /cannot listen on .*address already in use/],
  [[POLICY, "--store=postgres://x"], /a folder, or a redis/],
])("it does not start with %j", (args, message) => {
  expect(shield(["serve", ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test.skipIf(!isInstalled("python3"))("the Python client passes its own tests", async () => {
  const env = { ...process.env, SHIELD_URL: server.url, SHIELD_TOKEN: server.token, PYTHONPATH: join(ROOT, "python") };
  const { child, errors } = start("python3", ["-B", join(import.meta.dirname, "client_test.py")], env);
  expect((await once(child, "close"))[0], errors()).toBe(0);
});
