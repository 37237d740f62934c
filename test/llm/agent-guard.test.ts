import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { toolGuard } from "../../src/enforce/llm.ts";
import { judgeTranscript } from "../../src/enforce/replay/judge.ts";
import { readTranscripts, type Transcript } from "../../src/enforce/replay/transcripts.ts";
import { memoryStore } from "../../src/enforce/sessions/store.ts";
import { endingOfMcp, redactContent } from "../../src/enforce/tools/content.ts";
import { compile } from "../../src/library/compile.ts";
import { scratch } from "../support/index.ts";

const SOURCE = `
contract Refund { order_id: string  amount: number }

agent desk(state) {
  tool login {}
  tool read { marks untrusted  after { redact /\\d{3}-\\d{2}-\\d{4}/ } }
  tool lookup { after { rule public { require result != "internal" else "That record is internal" } } }
  tool refund(call: Refund) {
    gate rule logged_in { require len(session.succeeded("login")) > 0 else "Log in first" }
    rule within_total { require call.amount <= state.totals[call.order_id] else "More than is left" }
    rule large { require call.amount <= 50 else confirm "A large refund" }
  }
  tool mail(call) {
    rule known { when session.marked("untrusted") require session.trusts(call.to) else "Nobody vouches for it" }
  }
  tool note(call) { rule new { require not session.calls("note").any(c => c.arguments.text == call.text) } }
}
`;
const { desk } = compile(SOURCE);
const refused = (reason: string) => ({ refused: true, feedback: expect.stringContaining(reason) });
const never = () => new Promise(() => {});

async function setUp(options: object = {}) {
  const totals = { A: 100 };
  const state = vi.fn(async (_call: unknown) => ({ totals }));
  const guard = toolGuard({ agent: desk, state, ...options });
  const refund = guard.wrap("refund", async ({ amount }: { amount: number }) => {
    await tick();
    totals.A -= amount;
    return "paid";
  });
  await guard.wrap("login", () => "ann")({});
  return { guard, refund, state, totals };
}

describe("wrap", () => {
  test("loads state only where rules read it, for the repaired arguments", async () => {
    const { refund, state } = await setUp();
    expect(await refund('{"orderId": "A", "amount": "5"}')).toBe("paid");
    expect(await refund({ amount: 5 })).toEqual(refused("order_id"));
    expect(state.mock.calls).toEqual([[{ tool: "refund", arguments: { order_id: "A", amount: 5 } }]]);
  });

  test("runs calls that read state one at a time", async () => {
    const { refund } = await setUp();
    const results = await Promise.all([40, 40, 40].map((amount) => refund({ order_id: "A", amount })));
    expect(results).toEqual(["paid", "paid", refused("More than is left")]);
  });

  test("runs other calls side by side, and their marks hold from the start", async () => {
    const { guard } = await setUp();
    const mail = guard.wrap("mail", () => "sent");
    await guard.user("Write to bob@example.com");
    void guard.wrap("refund", never)({ order_id: "A", amount: 1 });
    void guard.wrap("read", never)({});
    expect(await Promise.all([mail({ to: "eve@example.org" }), mail({ to: "bob@example.com" })])).toEqual([
      refused("Nobody vouches"),
      "sent",
    ]);
  });

  test("a tool may call one that takes no turn", async () => {
    const { guard } = await setUp();
    const mail = guard.wrap("mail", () => "sent");
    expect(await guard.wrap("refund", () => mail({ to: "a" }))({ order_id: "A", amount: 1 })).toBe("sent");
  });

  test("a call that awaits approval holds up nothing, and is then judged again", async () => {
    const { refund } = await setUp({ approve: async () => (await small) === "paid" });
    const large = refund({ order_id: "A", amount: 80 });
    const small = refund({ order_id: "A", amount: 30 });
    expect(await large).toEqual(refused("More than is left"));
  });

  test("the model sees results and errors only as the policy lets it", async () => {
    const { guard } = await setUp();
    expect(JSON.stringify(await guard.wrap("read", () => ({ body: "SSN 123-45-6789" }))({}))).toMatch(/SSN \D/);
    await expect(guard.wrap("read", () => Promise.reject(new Error("SSN 123-45-6789")))({})).rejects.toThrow(/SSN \D/);
    expect(await guard.wrap("lookup", () => "internal")({})).toBe("That record is internal");
    expect(await guard.wrap("unlisted", () => "ran")({})).toMatchObject({ refused: true });
  });

  test("a login that reports an error is no login", async () => {
    const guard = toolGuard({ agent: desk, state: { totals: { A: 9 } } });
    await guard.wrap("login", () => ({ isError: true }))({});
    expect((await guard.admit("refund", { order_id: "A", amount: 1 })).failed).toEqual(["logged_in"]);
  });

  test("one oversized call does not break the next", async () => {
    const note = (await setUp()).guard.wrap("note", () => "noted");
    expect(await note({ text: "x".repeat(70_000_000) })).toEqual(refused("small enough"));
    expect([await note({ text: "a" }), await note({ text: "a" })]).toEqual(["noted", refused("REJECTED")]);
  });
});

describe("the steps by themselves", () => {
  test("a yes counts once, and a no ends the wait", async () => {
    const onDecision = vi.fn();
    const { guard } = await setUp({ onDecision });
    const ask = () => guard.admit("refund", { order_id: "A", amount: 60 });
    const [first, second] = [await ask(), await ask()];
    expect(first).toMatchObject({ decision: "confirm", valid: false });
    await expect(guard.settle(first.id, { result: "paid" })).rejects.toThrow("is running");
    expect(await guard.approve(first.id)).toMatchObject({ id: first.id, valid: true, value: { amount: 60 } });
    await guard.refuse(second.id);
    await expect(guard.refuse(first.id)).rejects.toThrow("waiting for approval");
    for (const { id } of [first, second]) await expect(guard.approve(id)).rejects.toThrow("waiting for approval");
    expect(await guard.settle(first.id, { error: "bank down" })).toMatchObject({ outcome: "failed" });
    expect(onDecision.mock.calls.map(([{ runs }]) => runs)).toEqual([true, false, false, true]);
  });

  test("a call that is withdrawn is not counted", async () => {
    const { guard } = await setUp();
    const note = () => guard.admit("note", { text: "a" });
    await guard.withdraw((await note()).id);
    expect([(await note()).valid, (await note()).valid]).toEqual([true, false]);
  });

  test("the host's own id cannot name two open calls", async () => {
    const { guard } = await setUp();
    expect((await guard.admit("login", {}, { id: "toolu_1" })).id).toBe("toolu_1");
    await expect(guard.admit("read", {}, { id: "toolu_1" })).rejects.toThrow("already names");
    expect(await guard.settle("toolu_1", { result: "123-45-6789" })).toMatchObject({ result: "123-45-6789" });
  });

  test.each<[string, object]>([
    ["take an agent", { agent: undefined }],
    ["take an agent", { agent: desk, shadow: {} }],
    ["must be a string", { agent: desk, session: 7 }],
    ["cannot record to", { agent: desk, record: scratch() }],
  ])("options that make no sense are refused: %s", (message, options) => {
    expect(() => toolGuard(options)).toThrow(message);
  });
});

test("a shadow is judged on what really happened, with marks of its own, and is never enforced", async () => {
  const { shadow } = compile(`agent shadow {
    default allow
    tool login { marks seen }
    tool refund(call) {
      rule not_after_login { require not session.marked("seen") }
      rule first { require len(session.calls("refund")) == 0 }
      rule clean_record { require len(session.refused("refund")) == 0 }
    }
  }`);
  const onDecision = vi.fn();
  const { refund } = await setUp({ shadow, onDecision });
  const results = [];
  for (const amount of [1, 1, 60, 1]) results.push(await refund({ order_id: "A", amount }));
  expect(results).toEqual(["paid", "paid", refused("Nobody can be asked"), "paid"]);
  expect(onDecision.mock.calls.map(([call]) => call.shadow.failed)).toEqual([
    [],
    ["not_after_login"],
    ["not_after_login", "first"],
    ["not_after_login", "first"],
    ["not_after_login", "first", "clean_record"],
  ]);
});

test("state that only a shadow needs cannot fail a call", async () => {
  const { open } = compile("agent open { default allow }");
  const guard = toolGuard({ agent: open, shadow: desk, state: () => Promise.reject(new Error("down")) });
  expect(await guard.wrap("refund", () => "paid")({ order_id: "A", amount: 1 })).toBe("paid");
});

test("a recording replays to the same decisions, and holds nothing that was redacted", async () => {
  const record = join(scratch(), "calls.ndjson");
  const decisions: string[] = [];
  const onDecision = ({ verdict }) => decisions.push(verdict.decision);
  const { guard, refund } = await setUp({ record, session: "recorded", onDecision, approve: () => true });
  await guard.user("Write to bob@example.com");
  await guard.wrap("read", () => "123-45-6789")({});
  for (const to of ["bob@example.com", "eve@example.org"]) await guard.wrap("mail", () => "sent")({ to });
  await Promise.all(["a", "a"].map((text) => guard.wrap("note", () => tick("noted"))({ text })));
  for (const amount of [60, 45, 40]) await refund({ order_id: "A", amount });

  const text = readFileSync(record, "utf8");
  const [transcript] = readTranscripts(text, record) as [Transcript];
  expect(judgeTranscript(transcript, { agents: [desk] }).map(({ decision }) => decision)).toEqual(decisions);
  expect(decisions).toEqual(["allow", "allow", "allow", "deny", "allow", "deny", "confirm", "deny", "allow"]);
  expect([transcript.id, text.includes("6789"), statSync(record).mode & 0o777]).toEqual(["recorded", false, 0o600]);
});

test("why a rule could not be evaluated is told to the host, and not to the model", async () => {
  const externs = {
    allowed() {
      throw new Error("db.internal refused the login");
    },
  };
  const source = `extern fn allowed(): bool
    agent a { tool t { rule r { require allowed() } } tool u { after { rule r { require allowed() } } } }`;
  const onDecision = vi.fn();
  const guard = toolGuard({ agent: compile(source, { externs }).a, onDecision });
  const refusal = await guard.wrap("t", () => "ran")({});
  expect(refusal).toEqual({ refused: true, feedback: expect.not.stringContaining("db.internal") });
  const { details, ...verdict } = await guard.admit("t", {});
  expect([details, onDecision.mock.calls[0]?.[0].verdict.details]).toEqual([details, details]);
  expect(String(details)).toContain("db.internal refused the login");
  const settled = await guard.settle((await guard.admit("u", {})).id, { result: "rows" });
  expect(settled.details).toEqual(details);
  expect(JSON.stringify([verdict, settled.result])).not.toContain("db.internal");
});

describe("redaction", () => {
  const SSN = "123-45-6789";
  const { a: agent, b: shadow } = compile(String.raw`
    agent a { tool read { after { redact secrets, /\b\d{3}-\d{2}-\d{4}\b/ } } }
    agent b { tool read { rule new { require not session.succeeded("read").any(c => c.result == "seen") } } }`);
  const read = (execute: () => unknown, options = {}) => toolGuard({ agent, ...options }).wrap("read", execute)({});

  test.each([
    [`{ "id": 12345678901234567890, "note": "a\\n${SSN}" }`, '{ "id": 12345678901234567890, "note": "a\\n***" }'],
    [`{"a":1}\n{"password":["open sesame"]}`, '{"a":1}\n{"password":["***"]}'],
    [JSON.stringify([JSON.stringify([`a\t${SSN}`])]), JSON.stringify([JSON.stringify(["a\t***"])])],
    [`["cut off\\n${SSN} he`, '["cut off\\n*** he"'],
  ])("sees through JSON text, and leaves the rest of it as written: %s", async (text, shown) => {
    expect(await read(() => text)).toBe(shown);
  });

  test.each([{ stdout: SSN }, { cause: new Error(SSN) }])("drops what an error carries: %o", async (carried) => {
    const error = await read(() => Promise.reject(Object.assign(new Error("failed"), carried))).catch((it) => it);
    expect([error.message, error.stdout, error.cause]).toEqual(["failed", undefined, undefined]);
  });

  test("passes on an error that holds no match as it is", async () => {
    const error = Object.assign(new RangeError("failed"), { code: 7 });
    await expect(read(() => Promise.reject(error))).rejects.toBe(error);
  });

  test("holds for the log of a shadow that redacts nothing", async () => {
    const store = memoryStore();
    await read(() => `it is ${SSN}`, { shadow, store, session: "s" });
    expect((await store.open("shadow\0s").read()).events.at(-1)).toMatchObject({ result: "it is ***" });
  });

  test("covers a tool's own fields that have a protocol's names", () => {
    const output = { type: "text", status: `sent to ${SSN}`, role: { ssn: SSN } };
    const shown = { type: "text", status: "sent to ***", role: { ssn: "***" } };
    expect(redactContent(output, agent.tool("read").redactors)).toEqual(shown);
  });
});

test.each([
  [{ result: "ann", error: null }, "succeeded"],
  [{ error: null }, "failed"],
  [
    endingOfMcp({ content: [{ type: "text", text: "Error: no" }], structuredContent: { result: "Error: no" } }),
    "failed",
  ],
])("the ending %j has %s", async (ending, outcome) => {
  const guard = toolGuard({ agent: desk, state: {} });
  expect((await guard.settle((await guard.admit("login", {})).id, ending)).outcome).toBe(outcome);
});
