import { describe, expect, test } from "vitest";
import { MAX_KEPT_SIZE } from "../../runtime/agent/limits.ts";
import { anchor, rulesetAgent, Session, stateHistory, UnknownCall } from "../../runtime/index.ts";
import { compile } from "../../src/library/compile.ts";
import { agentIn, Talk } from "./support.ts";

const PAY = `agent a(state) {
  tool pay(call) {
    rule cap { require session.calls("pay").map(c => c.arguments.n).sum() + call.n <= 100 }
    rule large { require call.n <= 10 else confirm "large" }
    rule calm { require state.calm else confirm "busy" }
  }
}`;

describe("approval", () => {
  test("a waiting call holds up nothing, and is judged again, once, by any process", () => {
    const talk = new Talk(PAY, { calm: true });
    const [first, second] = [talk.admit("pay", { n: 60, note: "x" }), talk.admit("pay", { n: 60 })];
    expect([first.decision, second.decision]).toEqual(["confirm", "confirm"]);
    talk.session = new Session(talk.log);
    expect(talk.approve(first.id)).toMatchObject({ valid: true, failed: [], value: { n: 60, note: "x" } });
    expect(talk.approve(second.id)).toMatchObject({ decision: "deny", failed: ["cap", "large"] });
    expect(() => talk.approve(first.id)).toThrow(UnknownCall);
    expect(talk.session.calls.map(({ outcome }) => outcome)).toEqual(["running", "refused"]);
  });

  test("a yes covers only the rules that were shown", () => {
    const talk = new Talk(PAY, { calm: true });
    const { id } = talk.admit("pay", { n: 20 });
    talk.state = { calm: false };
    expect(talk.approve(id)).toMatchObject({ decision: "confirm", failed: ["large", "calm"] });
    expect(talk.approve(id).decision).toBe("allow");
  });

  test("a yes to a gate does not carry a call past the rules behind it", () => {
    const talk = new Talk('agent a { tool t { gate rule ask { confirm "?" }  rule never { deny "no" } } }');
    const { id, failed } = talk.admit("t");
    expect(failed).toEqual(["ask"]);
    expect(talk.approve(id).decision).toBe("deny");
  });

  test.each([
    'tool "*" { rule r { confirm "?" } }  tool t { rule r { require state.calm else confirm "busy" } }',
    "tool t { include calm(false)  include calm(state.calm) }",
    'tool t { confirm "?"  rule t { require state.calm else confirm "busy" } }',
  ])("a yes does not cover another rule of the same name: %s", (blocks) => {
    const calm = 'ruleset calm(is_calm) { rule r { require is_calm else confirm "busy" } }';
    const talk = new Talk(`${calm} agent a(state) { ${blocks} }`, { calm: true });
    const { id } = talk.admit("t");
    talk.state = { calm: false };
    expect([talk.approve(id).decision, talk.approve(id).decision]).toEqual(["confirm", "allow"]);
  });

  test("a yes to a plain ruleset's gate does not carry a call past the rules behind it", () => {
    const { r } = compile('ruleset r(call) { gate rule ask { confirm "?" }  rule small { require call.n < 10 } }');
    const talk = new Talk(rulesetAgent("tools", () => r));
    const afterYes = (n: number) => talk.approve(talk.admit("t", { n }).id).decision;
    expect([afterYes(1), afterYes(100)]).toEqual(["allow", "deny"]);
  });

  test("a no enters the call as refused", () => {
    const talk = new Talk(PAY, { calm: false });
    const { id } = talk.admit("pay", { n: 1 });
    talk.take(talk.agent.refuse(talk.session, { id, now: talk.now }));
    expect([talk.session.waiting.size, talk.session.calls[0]?.outcome]).toEqual([0, "refused"]);
    expect(() => talk.settle(id, { result: 1 })).toThrow(UnknownCall);
  });
});

describe("the log", () => {
  test("has this format, and only what rules read", () => {
    const talk = new Talk(`agent a {
      tool look { marks seen  after { redact /\\d/  trusts result.owner } }
      tool send(call) { rule r { require session.succeeded("look").any(c => c.result.owner == call.to and c.arguments.id > 0) } }
    }`);
    talk.now = 5;
    talk.user("private");
    talk.run("look", { id: 1, query: "private" }, { owner: "ann7", card: "private" });
    talk.run("send", { to: "ann***" }, "private");
    const stamp = { v: 1, at: 5 };
    expect(talk.log).toEqual([
      { ...stamp, type: "user" },
      { ...stamp, type: "admit", id: "2", tool: "look", arguments: { id: 1 }, omitted: ["query"], marks: ["seen"] },
      {
        ...stamp,
        type: "settle",
        id: "2",
        outcome: "succeeded",
        result: { owner: "ann***" },
        omitted: ["card"],
        trusts: ["ann***"],
      },
      { ...stamp, type: "admit", id: "4", tool: "send" },
      { ...stamp, type: "settle", id: "4", outcome: "succeeded", omitted: true },
    ]);
  });

  test.each([
    ["len($) > 0", undefined],
    ["$.any(c => c.arguments.a.b == 1 or has(c.arguments.c))", ["a", "c"]],
    ["field($.filter(c => c.at > 0)[0]) == 1", ["a"]],
    ["$.any(c => c.arguments == call)", true],
    ["$.any(c => c.arguments[call.key] == 1)", true],
    ["$.any(c => c[call.key] == 1)", true],
    ["$.map(c => c.arguments).any(x => x.a == 1)", true],
    ["$.map(c => { all: c }).any(x => x.all.arguments.a == 1)", true],
    ["$.distinct() == $", true],
  ])("%s reads %j of the arguments", (condition, reading) => {
    const rule = `rule r { require ${condition.replaceAll("$", 'session.calls("t")')} }`;
    const agent = agentIn(`fn field(c) = c.arguments.a  agent a { tool t, u(call) { ${rule} } }`);
    expect(agent.tool("t").keeps.arguments).toEqual(reading);
    expect(agent.tool("u").keeps.arguments).toBeUndefined();
  });

  test("a policy fails closed on what another left out, unless it was named as a reader", () => {
    const writer = agentIn('agent a { tool t { rule r { require session.calls("t").all(c => c.arguments.a > 0) } } }');
    const reader = agentIn(
      'agent a { tool t { rule r { require session.calls("t").all(c => not has(c.arguments.b)) } } }',
    );
    const statusAfter = (args: object, options = {}) => {
      const talk = new Talk(writer);
      talk.admit("t", args, options);
      talk.agent = reader;
      return talk.admit("t").results[0]?.status;
    };
    expect(statusAfter({ a: 1 })).toBe("passed");
    expect(statusAfter({ a: 1, b: 1 })).toBe("error");
    expect(statusAfter({ a: 1, b: 1 }, { readers: [reader] })).toBe("failed");
  });

  test("a host cannot change it through the arguments", () => {
    const agent = agentIn('agent a { tool t { rule r { require session.calls("t").all(c => c.arguments.x.n > 0) } } }');
    const args = { x: { n: 1 } };
    const session = new Session(agent.admit(new Session(), { tool: "t", arguments: args, now: 0 }).events);
    args.x.n = -1;
    expect(agent.admit(session, { tool: "t", arguments: {}, now: 0 }).answer.valid).toBe(true);
  });

  test.each([
    [{ v: 2, type: "user", at: 0 }, "newer version"],
    [{ v: 1, type: "forget", at: 0 }, "malformed"],
    [{ v: 1, type: "admit", at: 0, id: "1", tool: "t", marks: "seen" }, "malformed"],
    [null, "malformed"],
  ])("%j is refused", (event, problem) => {
    expect(() => new Session([event as never])).toThrow(problem);
  });
});

describe("limits", () => {
  const huge = "x".repeat(MAX_KEPT_SIZE + 1);
  const READER = `agent a { tool t(call) {
    rule args { require session.calls("t").all(c => len(c.arguments.text) > 0) }
    rule results { require session.succeeded("t").all(c => len(c.result) > 0) }
    rule refusals { require session.refused("t").all(c => (c.arguments.text ?? "") != "bad") }
    rule said { require session.messages.all(m => len(m) > 0) }
  } }`;
  const circular: Record<string, unknown> = {};
  circular.text = circular;

  test.each([
    ["too large", { text: huge }],
    ["NaN", { text: Number.NaN }],
    ["circular", circular],
  ])("arguments that are %s are refused, and break no later call", (_, args) => {
    const talk = new Talk(READER);
    expect(talk.admit("t", args).decision).toBe("deny");
    expect(talk.admit("t", { text: "a", unread: huge }).decision).toBe("allow");
  });

  test("an oversized result is withheld, and an oversized message cut, and neither breaks a later call", () => {
    const talk = new Talk(READER);
    expect(talk.run("t", { text: "a" }, huge)).toMatchObject({ outcome: "failed", withheld: true });
    talk.user(`start ${huge}`);
    expect(talk.log.at(-1)).toMatchObject({ text: "start" });
    expect(talk.admit("t", { text: "a" }).decision).toBe("allow");
  });

  test("a full session refuses calls, and grows no more", () => {
    const text = "x".repeat(MAX_KEPT_SIZE);
    const session = new Session(Array.from({ length: 64 }, () => ({ v: 1, type: "user", at: 0, text }) as const));
    const { answer, events } = agentIn("agent a { tool t {} }").admit(session, { tool: "t", arguments: {}, now: 0 });
    expect([answer.failed, events]).toEqual([["session"], []]);
  });
});

describe("state", () => {
  test("its hash is the anchor's, also in a copy of the verdict", () => {
    const state = anchor({ calm: true });
    const verdict = new Talk(PAY, state).admit("pay", { n: 1 });
    expect([verdict.stateHash, { ...verdict }.stateHash]).toEqual([state.hash, state.hash]);
  });

  test("what is wrong with it is told to the host, not to the model", () => {
    const verdict = new Talk(PAY, { private_key: new Map() }).admit("pay", { n: 1 });
    expect(verdict).toMatchObject({ failed: ["state"], details: [expect.stringContaining("private_key")] });
    expect(verdict.feedback).not.toContain("private_key");
  });
});

test("a plain ruleset's work on the state lasts from call to call, but not its work on `now` or `history`", () => {
  const { pay } = compile(`ruleset pay(call, state: { orders: { id: int, due: int }[], now: int, history: any[] }) {
    rule known { require state.orders.any(o => o.id == call.id) }
    rule due { require state.orders.count(o => o.due < state.now) == 0 }
    rule few { require state.history.count(c => true) < 2 }
    rule whole { require state.values().count(v => v is list and len(v) > 2) == 0 }
  }`);
  const talk = new Talk(
    rulesetAgent("tools", () => pay),
    anchor({ orders: [{ id: 1, due: 5 }] }),
  );
  const failedAt = (now: number, id: number) => talk.admit("pay", { id }, { now }).failed;
  expect([failedAt(0, 1), failedAt(9, 2), failedAt(0, 1), failedAt(0, 1)]).toEqual([
    [],
    ["known", "due"],
    ["few"],
    ["few", "whole"],
  ]);
  talk.state = anchor({ orders: [] });
  expect(failedAt(0, 1)).toContain("known");
});

test("plain rulesets are an agent, with `history` and `now` in their state", () => {
  const { pay } = compile(`ruleset pay(call, state) {
    rule once { require not state.history.any(c => c.outcome != "refused" and c.tool == "pay" and state.now - c.at < 5) }
  }`);
  const talk = new Talk(rulesetAgent("tools", (tool) => ({ pay, look: "pass" as const })[tool]));
  talk.run("look", { q: 1 }, { isError: true });
  const decisions = ["pay", "pay", "other"].map((tool) => talk.admit(tool).decision);
  talk.now += 5;
  expect([...decisions, talk.admit("pay").decision]).toEqual(["allow", "deny", "deny", "allow"]);
  expect(stateHistory(talk.session).slice(0, 3)).toMatchObject([
    { tool: "look", arguments: { q: 1 }, outcome: "failed" },
    { outcome: "unknown" },
    { outcome: "refused" },
  ]);
});
