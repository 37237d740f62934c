// What the server and a WebAssembly module must both do.
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileProgram } from "../../compiler/index.ts";
import { anchor } from "../../runtime/index.ts";
import { buildWasm } from "../../src/build/wasm/build.ts";
import { compileModule, Instance } from "../../src/build/wasm/instance.ts";
import { loadWasm } from "../../src/build/wasm/loader.ts";
import { Service } from "../../src/enforce/serve/service.ts";
import { link } from "../../src/library/compile.ts";
import { fileResolver, readSource } from "../../src/system/resolver.ts";

const { program } = compileProgram(readSource(join(import.meta.dirname, "policy.shield")), fileResolver);
const { rulesets, ...targets } = link(program);
const service = new Service(Object.values(targets), { maxSessions: 100 });
const module = await compileModule(await buildWasm(program, { repair: true }));
const instance = new Instance(module);

const nested = (depth: number): string => "[".repeat(depth) + "]".repeat(depth);
const checking = (input: string): string => `{"call":"anything.check","input":${input}}`;
const HOUR = 3_600_000;

describe.each([
  ["the server", (text) => service.answer(text)],
  ["WebAssembly", (text) => instance.call(text)],
])("%s", (_, answer) => {
  const reply = async (text: string) => JSON.parse(await answer(text));
  const send = (request: object) => reply(JSON.stringify(request));
  const till = (session: string) => (step: string, fields: object) =>
    send({ call: `till.${step}`, session, ...fields });

  test.each([
    ['{"a":1,"a":2}', /repeats a key/],
    ['[{"b":{"a":1,"\\u0061":1}}]', /repeats a key/],
    ['{"0":1,"0":1}', /repeats a key/],
    ['{"__proto__":1,"__proto__":2}', /repeats a key/],
    ['1,"call":"describe"', /repeats a key/],
    ["9007199254740993", /too large or too precise/],
    ["-12345678901234567890", /too large or too precise/],
    ["100.0000000000000000001", /too large or too precise/],
    ['["\\\\",1E400]', /too large or too precise/],
    ["1e-400", /too large or too precise/],
    [nested(257), /more than 256 deep/],
  ])("refuses to read %.40s", async (input, message) => {
    expect(await reply(checking(input))).toEqual({
      error: { code: "bad-request", message: expect.stringMatching(message) },
    });
  });

  test.each([
    "9007199254740992",
    "0.30000000000000004",
    "0.10000000000000001",
    "1e21",
    '"\\"9007199254740993"',
    JSON.stringify("[".repeat(300)),
    '[{"a":1,"toString":1},{"a":{"a":1}}]',
    nested(256),
  ])("reads %.40s", async (input) => {
    expect(await reply(checking(input))).toEqual({ result: true });
  });

  test.each([
    ["admit", { tool: "pay", arguments: {} }, /Unknown key "arguments"/],
    ["admit", { tool: "pay", session: "" }, /"session" must be a string/],
    ["admit", { input: {} }, /"tool" must be a string/],
    ["admit", { tool: "pay", now: "today" }, /"now" must be milliseconds/],
    ["admit", { tool: "draw", anchor: 0 }, /no anchor 0/],
    ["user", { input: 1 }, /text of the message/],
    ["approve", { id: "x" }, /is waiting for approval/],
    ["settle", { id: "x", result: 1 }, /is running/],
    ["settle", { id: "x", eror: "failed" }, /Unknown key "eror"/],
    ["settle", { id: "x", result: 1, error: "failed" }, /not both/],
  ])("refuses %s with %j", async (step, fields, message) => {
    expect(await till("bad")(step, fields)).toEqual({
      error: { code: "bad-request", message: expect.stringMatching(message) },
    });
  });

  test("counts a call until it is withdrawn, its window passes or its session ends", async () => {
    const step = till("budget");
    const pay = async (now: number) => (await step("admit", { tool: "pay", input: { amount: 60 }, now })).result;
    const { id } = await pay(0);
    expect((await pay(1)).failed).toEqual(["budget"]);
    expect((await step("refuse", { id, now: 1 })).error.message).toMatch(/waiting for approval/);
    await step("withdraw", { id, now: 1 });
    expect([await pay(2), await pay(3), await pay(2 * HOUR)].map(({ valid }) => valid)).toEqual([true, false, true]);
    expect(await send({ call: "end", session: "budget" })).toEqual({ result: true });
    expect((await pay(2 * HOUR)).valid).toBe(true);
  });

  test("takes the host's id once, an anchor for the state, and null for no error", async () => {
    const step = till("named");
    const { anchor } = (await send({ call: "anchor", state: { balance: 5 } })).result;
    const draw = { tool: "draw", input: { amount: 5 }, id: "call_1", anchor };
    expect((await step("admit", draw)).result).toMatchObject({ id: "call_1", valid: true });
    expect((await step("admit", draw)).error.message).toMatch(/already names a call/);
    expect((await step("settle", { id: "call_1", result: "ok", error: null })).result.outcome).toBe("succeeded");
  });
});

describe("a WebAssembly module", () => {
  const send = (request: object) => JSON.parse(instance.call(JSON.stringify(request)));

  test("accepts exactly the texts that the server does", () => {
    const piece = fc.constantFrom(
      ..."{}[]\",:\\ \t\n\f\u00a0-+.eE019/*x'".split(""),
      '"a":',
      "true",
      "00000000",
      "\\u",
    );
    const text = fc.oneof(
      fc.array(piece, { maxLength: 7 }).map((it) => it.join("")),
      fc.json(),
    );
    const agree = (input: string) =>
      void expect(JSON.parse(instance.call(checking(input))).result).toBe(
        JSON.parse(service.answer(checking(input))).result,
      );
    fc.assert(fc.property(text, agree), { seed: 1, numRuns: 20_000 });
  });

  test("hashes any state as the library does", () => {
    const unit = fc.constantFrom(
      "a",
      "9",
      "10",
      "__proto__",
      '"',
      "\\",
      "\0",
      "\x7f",
      "é",
      "한",
      "\ufb33",
      "😀",
      "\ud800",
    );
    const agree = (value: unknown) => {
      const state = JSON.parse(JSON.stringify(value));
      const { result, error } = send({ call: "anchor", state });
      fc.pre(!error?.message.includes("too precise"));
      expect(result.hash).toBe(anchor(state).hash);
      send({ call: "release", anchor: result.anchor });
    };
    fc.assert(fc.property(fc.jsonValue({ stringUnit: unit }), agree), { seed: 1, numRuns: 2000 });
  });

  test("gets back the memory of ended sessions and released anchors", () => {
    const sizes = [0, 1, 2].map(() => {
      for (let n = 0; n < 400; n++) {
        const { anchor } = send({ call: "anchor", state: { max: n, balance: n, note: "x".repeat(2000) } }).result;
        for (const tool of ["pay", "draw"])
          send({ call: "till.admit", session: "m", tool, input: { amount: 1 }, anchor });
        for (const call of ["limit.validate", "anything.validate"]) send({ call, input: { amount: 1 }, anchor });
        send({ call: "end", session: "m" });
        send({ call: "release", anchor });
      }
      return instance.memoryBytes;
    });
    expect(sizes[2]).toBe(sizes[1]);
  });

  test("skips a byte order mark", () => {
    expect(instance.call(`\ufeff${checking("1")}\r\n`)).toBe('{"result":true}');
  });

  test("wants the time where standing still could allow too much", () => {
    expect(send({ call: "vault.admit", session: "v", tool: "open" }).error.message).toMatch(/no clock.*"now"/);
    expect(send({ call: "till.admit", session: "t", tool: "mail" }).result.valid).toBe(true);
    expect(send({ call: "till.admit", session: "t", tool: "mail", now: 1 }).error.message).toMatch(/every request/);
  });
});

describe("shieldlang/wasm", async () => {
  const { till, vault, limit } = await loadWasm(module);

  test("gives an agent the time", () => {
    let now = Date.now();
    const session = vault.session("clock", { now: () => now });
    session.settle(session.admit("log_in").id, { result: undefined });
    expect(session.admit("open").valid).toBe(true);
    now += HOUR;
    expect(session.admit("open").failed).toEqual(["fresh"]);
  });

  test("keeps a session's marks when memory runs out", () => {
    const session = till.session("marked");
    const { id } = session.admit("browse");
    expect(session.admit("spend", JSON.stringify("x".repeat(3e6))).details[0]).toMatch(/out of memory/);
    expect(session.admit("mail").failed).toEqual(["clean"]);
    expect(session.settle(id, { error: new Error("1234567812345678") }).error).not.toMatch(/\d/);
    session.end();
    expect(session.admit("mail").valid).toBe(true);
  });

  test("sends large numbers as they are", () => {
    const [fits, over] = [2 ** 60, 2 ** 60 + 256].map((amount) =>
      limit.check({ amount }, { max: 2 ** 60, id: `${2 ** 60}` }),
    );
    expect([fits, over]).toEqual([true, false]);
  });
});
