import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Ledger } from "../../src/enforce/ledger/ledger.ts";
import type { CallOptions } from "../../src/enforce/mcp/calls.ts";
import { rulesetPolicy } from "../../src/enforce/mcp/policy.ts";
import { stateFromFile } from "../../src/enforce/mcp/state.ts";
import { compile } from "../../src/library/compile.ts";
import { scratch } from "../support/index.ts";
import { connected, type side } from "./sides.ts";

const { rulesets } = compile(`
  ruleset bank_pay(call, state) {
    rule once { require not state.history.any(c => c.tool == "bank.pay" and c.outcome != "refused") else "Paid already" }
    rule small { require call.amount < 100 else confirm "Large" }
  }
  ruleset a_b(call) { rule any { require call.amount > 0 } }
  contract Renamed { sum: number @alias("amount") }
  ruleset renamed(call: Renamed) { rule any { require call.sum > 0 } }
`);
const inputSchema = { type: "object", properties: { amount: { type: "number" } }, required: ["amount"] };
const tools = (...names: string[]) => names.map((name) => ({ name, inputSchema }));

/** A proxy that has been initialised and has read two pages of tools. */
async function start(options: Partial<CallOptions> = {}, capabilities: object = {}) {
  const routes = { rulesets, included: new Set<string>(), pass: new Set(["look", "renamed", "absent"]) };
  const { client, server, warnings, ended } = connected({ ...rulesetPolicy(routes), ...options });
  client.send({ id: 0, method: "initialize", params: { capabilities } });
  client.send({ method: "notifications/initialized" });
  await server.next();
  await server.next();
  server.send({ id: (await server.next()).id, result: { tools: tools("look", "a-b", "a_b"), nextCursor: "more" } });
  server.send({ id: (await server.next()).id, result: { tools: tools("bank.pay", "renamed") } });
  await new Promise(setImmediate);
  const call = (id: number, name: string, amount: unknown = 1) =>
    client.send({ id, method: "tools/call", params: { name, arguments: { amount } } });
  const refusal = async (): Promise<string> => (await client.next()).result.content[0].text;
  /** Proves that nothing was sent to the server before a ping. */
  async function expectSilence(): Promise<void> {
    client.send({ id: "last", method: "ping" });
    expect((await server.next()).method).toBe("ping");
  }
  return { client, server, warnings, call, refusal, expectSilence, ended };
}

test("other traffic passes byte for byte, both ways", async () => {
  const { client, server, call } = await start();
  const odd = '{ "id": 12345678901234567890, "jsonrpc":"2.0", "method":"x/y", "params":{"n":1.0} }';
  for (const line of [odd, `[${odd}]`]) {
    client.write(line);
    expect(await server.line()).toBe(line);
    server.write(line);
    expect(await client.line()).toBe(line);
  }
  call(1, "bank.pay", "5");
  expect((await server.next()).params).toEqual({ name: "bank.pay", arguments: { amount: 5 } });
  server.write('{"id":1, "result":{"n":1.50}}');
  expect(await client.line()).toBe('{"id":1, "result":{"n":1.50}}');
});

test("a result cannot pass its `redact` in a batch, or under an id of another type", async () => {
  const { a: agent } = compile("agent a { tool look { after { redact /secret/ } } }");
  const { client, server, call } = await start({ agent, routes: undefined });
  const result = (text: string) => ({ content: [{ type: "text", text }] });
  call(1, "look");
  await server.next();
  server.send({ id: "1", result: result("secret") });
  expect(await client.next()).toMatchObject({ id: "1", error: { message: expect.stringContaining("dropped") } });
  server.write(JSON.stringify([{ id: 1, result: result("secret") }]));
  expect(await client.next()).toMatchObject({ id: 1, result: result("***") });
});

test("warns of --pass names that do nothing", async () => {
  expect((await start()).warnings).toEqual([
    expect.stringContaining("renamed has no effect"),
    expect.stringContaining("absent matches no"),
  ]);
});

test.each([
  ['{"id":1,"method":"tools/call","params":{"name":"look","arguments":{"amount":NaN}}}', "not JSON"],
  ['[{"id":1,"method":"tools/call","params":{"name":"look"}}]', "batch"],
  ['{"id":1,"method":"tools/call","params":{"name":"a_b","arguments":{"amount":1,"Amount":0}}}', "only in case"],
  ['{"id":1,"method":"tools/call"}', "No tool is named"],
  ['{"id":1,"method":"tools/call","params":{"name":"a_b","arguments":{"amount":9007199254740993}}}', "cannot be read"],
  ['{"id":1,"method":"tools/call","params":{"name":"a_b","arguments":{"amount":0,"amount":1}}}', "repeats a key"],
  ['{"id":1,"method":"tools/call","params":{"name":"a-b","arguments":{"amount":1}}}', "could not be judged"],
  ['{"id":1,"method":"tools/call","params":{"name":"renamed","arguments":{"amount":1}}}', "does not fit"],
])("%s does not reach the server", async (line, reason) => {
  const { client, expectSilence } = await start();
  client.write(line);
  expect(await client.line()).toContain(reason);
  await expectSilence();
});

test("a carriage return does not turn part of a message into a call", async () => {
  const { client, server } = await start();
  client.write('{"method":"x","params":\r{"id":1,"method":"tools/call"}\r}');
  expect((await server.next()).method).toBe("x");
});

test.each([
  '{"id":1,"method":"tools\\/call","method":"ping"}',
  '[{"id":1,"method":"\\u0074ools/call","method":"ping"}]',
  '{"id":1,"method":"ping","Method":"tools/call"}',
])("%s is not passed on, since a server might read a call in it", async (line) => {
  const { client, expectSilence } = await start();
  client.write(line);
  expect((await client.next()).error.message).toContain("ambiguous");
  await expectSilence();
});

test("a cancelled call frees the queue, and still counts if it was sent", async () => {
  const { client, server, call, refusal, expectSilence } = await start();
  call(1, "bank.pay");
  call(2, "a_b");
  call(3, "bank.pay");
  expect((await server.next()).id).toBe(1);
  for (const requestId of [2, 1]) client.send({ method: "notifications/cancelled", params: { requestId } });
  expect(await server.next()).toMatchObject({ method: "notifications/cancelled", params: { requestId: 1 } });
  expect(await refusal()).toContain("Paid already");
  await expectSilence();
});

test("passed tools run side by side, and the server answers what cannot be repaired", async () => {
  const { server, call } = await start();
  call(1, "look", "7");
  call(2, "look", "many");
  expect([(await server.next()).params.arguments, (await server.next()).params.arguments]).toEqual([
    { amount: 7 },
    { amount: "many" },
  ]);
});

test("lists the tools again when they change", async () => {
  const { client, server, call, refusal } = await start();
  server.send({ method: "notifications/tools/list_changed" });
  await client.next();
  call(1, "look");
  server.send({ id: (await server.next()).id, result: { tools: [] } });
  expect(await refusal()).toContain("There is no tool look");
});

test("asks a client that has forms, and no other", async () => {
  const asked = await start({}, { elicitation: { form: {} } });
  asked.call(1, "bank.pay", 500);
  asked.client.send({ id: (await asked.client.next()).id, error: { code: -1, message: "No screen" } });
  expect(await asked.refusal()).toContain("Approval was not given");
  asked.call(2, "bank.pay", 500);
  asked.client.send({ id: (await asked.client.next()).id, result: { action: "accept" } });
  expect((await asked.server.next()).id).toBe(2);

  const unasked = await start({}, { elicitation: { url: {} } });
  unasked.call(1, "bank.pay", 500);
  expect(await unasked.refusal()).toContain("Nobody can be asked");
});

test("a call that cannot be recorded does not run", async () => {
  const { call, refusal, warnings, expectSilence } = await start({ ledger: new Ledger({ path: scratch() }) });
  call(1, "bank.pay");
  expect(await refusal()).toContain("did not run");
  expect(warnings.at(-1)).toContain("cannot write to the ledger");
  await expectSilence();
});

test("a state file that breaks denies, and is not quoted to the model", async () => {
  const path = join(scratch({ "state.json": "\ufeff{}\r\n" }), "state.json");
  const { call, refusal, warnings } = await start({ state: stateFromFile(path) });
  writeFileSync(path, "private");
  call(1, "bank.pay");
  expect(await refusal()).not.toContain("private");
  expect(warnings.at(-1)).toContain("not valid JSON");
});

test("a state file is seen to change, even at once and to the same size", async () => {
  const path = join(scratch({ "state.json": '{"n":0}' }), "state.json");
  const state = stateFromFile(path);
  for (let n = 1; n < 10; n++) {
    if (n % 3 === 0) await setTimeout(30);
    expect(state()).toBe(state());
    writeFileSync(path, JSON.stringify({ n }));
    expect(state().value).toEqual({ n });
  }
});

test.each(['{"a":1,"a":2}', '{"a":9007199254740993}'])("the state %s is refused, as shield eval refuses it", (text) => {
  expect(() => stateFromFile(join(scratch({ "state.json": text }), "state.json"))).toThrow("cannot be used");
});

describe.each([
  ["too large", () => Buffer.from(`"${"x".repeat(2 ** 26)}"`)],
  ["not UTF-8", () => Buffer.from('"\xff"', "latin1")],
  ["not JSON", () => Buffer.from("NaN")],
])("a message that is %s", (_, value) => {
  const write = ({ connection }: ReturnType<typeof side>, before: string, after: string) =>
    connection.input.write(Buffer.concat([Buffer.from(before), value(), Buffer.from(`${after}\n`)]));

  test("fails the call that it answers, and no other", async () => {
    const { client, server, call } = await start();
    call(1, "look");
    call(2, "look");
    await server.next();
    await server.next();
    write(server, '{"result":{"id":1,"text":', '},"jsonrpc":"2.0","id":2}');
    expect(await client.next()).toMatchObject({ id: 2, result: { isError: true } });
    server.send({ id: 1, result: {} });
    expect(await client.next()).toEqual({ jsonrpc: "2.0", id: 1, result: {} });
  });

  test("is answered with an error under its own id", async () => {
    const { client, server, expectSilence } = await start();
    write(server, '{"jsonrpc":"2.0","id":"read","result":{"text":', ',"id":3}}');
    expect(await client.next()).toMatchObject({ id: "read", error: { message: expect.stringContaining("dropped") } });
    write(client, '{"method":"tools/call","params":{"text":', '},"id":4}');
    expect(await client.next()).toMatchObject({ id: 4, error: { code: -32700 } });
    await expectSilence();
  });
});

test.each([250, 253, 255, 300, 20_000])("a refused call nested %i deep does not break the next", async (depth) => {
  const { client, server, call, refusal } = await start();
  const deep = "[".repeat(depth) + "]".repeat(depth);
  client.write(`{"id":1,"method":"tools/call","params":{"name":"a_b","arguments":{"amount":${deep}}}}`);
  expect(await refusal()).toContain("REJECTED");
  client.write(`{"id":${deep},"method":"tools/call","params":{"name":"a_b"}}`);
  call(2, "bank.pay");
  expect((await server.next()).id).toBe(2);
});

test("when the server exits, the open call gets an answer", async () => {
  const { server, call, refusal, warnings, ended } = await start();
  call(1, "bank.pay");
  await server.next();
  server.connection.input.end();
  expect(await refusal()).toContain("its result is not known");
  expect(warnings.at(-1)).toContain("the server has exited");
  await ended;
});

test("when the client's input ends, its calls are finished before the server's does", async () => {
  const { client, server, call } = await start();
  call(1, "bank.pay");
  client.connection.input.end();
  server.send({ id: (await server.next()).id, result: {} });
  expect((await client.next()).id).toBe(1);
  expect(await server.line()).toBeUndefined();
});
