import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { compileProgram } from "../../compiler/index.ts";
import { runTests } from "../../compiler/run-tests.ts";
import { format } from "../../grammar/format/index.ts";
import { compile } from "../../src/library/compile.ts";
import { shippedResolver } from "../../src/system/resolver.ts";
import { agentIn, SUPPORT, Talk } from "./support.ts";

const support = agentIn(SUPPORT, "support");
const desk = { orders: { A1: { user_id: "ann", total: 400 }, B2: { user_id: "bob", total: 50 } } };
const refund = (amount: unknown, order_id = "A1") => ({ order_id, amount });
const testsOf = (text: string) =>
  runTests(compileProgram({ path: "policy.shield", text }, shippedResolver, { fixtures: true }).program);

function loggedIn() {
  const talk = new Talk(support, desk);
  talk.run("find_user", {}, "ann");
  return talk;
}

describe("the support desk", () => {
  test("a tool that no block names is denied", () => {
    const talk = new Talk(support, desk);
    expect(talk.admit("get_order").decision).toBe("allow");
    expect(talk.admit("drop_table")).toMatchObject({ decision: "deny", failed: ["default"] });
    expect(talk.admit("close_account")).toMatchObject({ failed: ["close_account"] });
  });

  test("a prerequisite must have succeeded, with the right result", () => {
    const talk = new Talk(support, desk);
    const { id } = talk.admit("find_user");
    expect(talk.admit("refund", refund(10)).failed).toEqual(["logged_in"]);
    expect(talk.settle(id, { result: "no such user" }).outcome).toBe("failed");
    talk.run("find_user", {}, "ann");
    expect(talk.admit("refund", refund(10)).decision).toBe("allow");
    expect(talk.admit("refund", refund(10, "B2")).results.map(({ rule, status }) => `${rule} ${status}`)).toEqual([
      "pace passed",
      "logged_in failed",
      "daily_cap skipped",
      "refund_rules.within_total skipped",
      "refund_rules.large skipped",
    ]);
  });

  test("a cap counts running and failed calls, exactly, and not refused ones", () => {
    const talk = loggedIn();
    talk.admit("refund", refund(199.9));
    talk.settle(talk.admit("refund", refund(199.8)).id, { error: new Error("timeout") });
    expect(talk.admit("refund", refund(100.31)).failed).toEqual(["daily_cap"]);
    expect(talk.admit("refund", refund(100.3)).decision).toBe("allow");
    talk.now += 86_400_000 - 1;
    expect(talk.admit("refund", refund(0.01)).decision).toBe("deny");
    talk.now++;
    expect(talk.admit("refund", refund(200)).decision).toBe("allow");
  });

  test("a contract repairs the arguments, or refuses them before any rule", () => {
    const talk = loggedIn();
    expect(talk.admit("refund", '{"orderId": "A1", "amount": "12"}').value).toEqual(refund(12));
    expect(talk.admit("refund", refund(-1)).failed).toEqual(["Refund"]);
  });

  test("an address needs the user's word, or a trusted result, once untrusted content was read", () => {
    const talk = new Talk(support, desk);
    const mail = (to: string) => talk.admit("send_email", { to: [to], body: "" }).decision;
    expect(mail("eve@example.org")).toBe("allow");
    talk.user("Write to JimBob@example.com.au, please");
    talk.run("search_contacts", {}, [{ email: "carol@example.com" }]);
    talk.admit("fetch_page");
    const addresses = ["eve@example.org", "bob@example.com", "jimbob@example.com.au", "Carol@Example.com"];
    expect(addresses.map(mail)).toEqual(["confirm", "confirm", "allow", "allow"]);
  });

  test("results are redacted", () => {
    const { result } = new Talk(support).run("read_email", {}, [{ body: "SSN 123-45-6789", password: "hunter2" }]);
    expect(result).toEqual([{ body: "SSN ***", password: "***" }]);
  });

  test("a command policy's reasons are rules", () => {
    const talk = new Talk(support);
    expect(talk.admit("bash", { command: "ls" }).decision).toBe("allow");
    const verdict = talk.admit("bash", { command: "rm -rf /" });
    expect(verdict.decision).toBe("deny");
    expect(verdict.failed[0]).toMatch(/^standard\.\w/);
    expect(talk.admit("bash", { command: "git push --force" }).decision).toBe("confirm");
    expect(talk.admit("bash", { command: 5 })).toMatchObject({ decision: "deny", failed: ["standard"] });
  });

  test("it tells what a host needs to know of each tool", () => {
    expect(support.tool("refund")).toMatchObject({ possible: true, readsState: true, contract: { name: "Refund" } });
    expect(support.tool("send_email")).toMatchObject({ possible: true, readsState: false });
    expect(support.tool("close_account")).toMatchObject({ listed: true, possible: false });
    expect(support.tool("other")).toMatchObject({ listed: false, possible: false });
  });

  test("a state that does not fit refuses only the tools that read it", () => {
    const talk = new Talk(support, { orders: 5 });
    expect(talk.admit("refund", refund(1)).failed).toEqual(["Desk"]);
    expect(talk.admit("get_order").decision).toBe("allow");
  });

  test("a verdict can show what a failing rule read", () => {
    const talk = loggedIn();
    talk.run("refund", refund(150));
    const { values } = talk.admit("refund", refund(401), { explain: true });
    expect(values?.map(({ rule, label, text }) => `${rule}: ${label} = ${text}`)).toEqual([
      'daily_cap: session.recent(1d).calls("refund").map(c => c.arguments.amount).sum() = 150',
      "daily_cap: call.amount = 401",
      "refund_rules.within_total: call.amount = 401",
      "refund_rules.within_total: state.orders[call.order_id].total = 400",
      "refund_rules.large: call.amount = 401",
    ]);
  });

  test("it shows only what the log kept of earlier calls", () => {
    const { values } = loggedIn().admit("refund", refund(1, "B2"), { explain: true });
    expect(values?.map(({ text }) => text)).toEqual([
      '[{"tool": "find_user", "outcome": "succeeded", "at": 1000000, "result": "ann"}]',
      "bob",
    ]);
  });

  test("the file is formatted, and its test passes", () => {
    expect(format("support.shield", SUPPORT).formatted).toBe(SUPPORT);
    expect(testsOf(SUPPORT).tests.map(({ failures }) => failures)).toEqual([[]]);
  });
});

describe("blocks", () => {
  test("every block that fits applies, after the top, and the strictest decision stands", () => {
    const talk = new Talk(`agent a {
      tool "pay_*" { confirm "sure?" }
      tool pay_cash(call) { rule small { require call.n < 5 } }
      rule first { require session.tool != "pay_cash" else warn "cash" }
    }`);
    expect(talk.admit("pay_cash", { n: 9 })).toMatchObject({ decision: "deny", failed: ["pay_*", "small"] });
    expect(talk.admit("pay_cash", { n: 1 })).toMatchObject({ decision: "confirm", warnings: ["cash"] });
  });

  test("a gate at the top stops every block; one in a block stops only that block", () => {
    const talk = new Talk(`agent a {
      gate rule open { require session.now > 0 }
      tool t(call) { gate rule one { require call.ok }  rule two { deny "2" } }
      tool t { rule three { deny "3" } }
    }`);
    expect(talk.admit("t", { ok: false }).failed).toEqual(["one", "three"]);
    talk.now = 0;
    expect(talk.admit("t", { ok: false }).failed).toEqual(["open"]);
  });

  test.each([
    ["allow", "allow"],
    ["confirm", "confirm"],
    ["deny", "deny"],
  ])("default %s", (word, decision) => {
    expect(new Talk(`agent a { default ${word} tool t {} }`).admit("u").decision).toBe(decision);
  });

  test("an agent inherits blocks, marks and the default, and may disable rules", () => {
    const talk = new Talk(
      `agent base(s) {
        default confirm
        let limit = s.limit
        tool read { marks seen }
        tool pay(c) { rule small { require c.n < limit }  rule never { deny "no" } }
      }
      agent left extends base { disable never }
      agent a extends left { tool pay { rule unread { require not session.marked("seen") } } }`,
      { limit: 5 },
    );
    expect(talk.admit("pay", { n: 1 }).decision).toBe("allow");
    talk.run("read");
    expect(talk.admit("pay", { n: 9 }).failed).toEqual(["small", "unread"]);
    expect(talk.admit("other").decision).toBe("confirm");
  });

  test("a mark may have a condition, which sets it if it cannot be evaluated", () => {
    const source = `import { standard } from "shieldlang/rulesets/commands.shield"
    agent a {
      tool sh(call) { marks risky when standard(call.command).score > 0 }
      tool send { rule calm { require not session.marked("risky") } }
    }`;
    const after = (args: object) => {
      const talk = new Talk(source);
      talk.run("sh", args);
      return talk.admit("send").decision;
    };
    expect([{ command: "ls" }, { command: "git push -f" }, {}].map(after)).toEqual(["allow", "deny", "deny"]);
  });

  test("a ruleset or a function can be given a part of the session", () => {
    const talk = new Talk(`const PAYMENTS = ["pay", "wire"]
      fn said(s, text) = s.messages.any(m => m.mentions(text))
      ruleset cap(call, earlier: { arguments: { n: int } }[]) {
        rule total { require earlier.map(c => c.arguments.n).sum() + call.n <= 3 }
      }
      agent a { tool pay, wire(call) { include cap(call, session.calls(PAYMENTS))  rule asked { require said(session, call.n) } } }`);
    talk.user("Pay 2");
    talk.run("wire", { n: 2, note: "x" });
    expect([1, 2].map((n) => talk.admit("pay", { n }).failed)).toEqual([["asked"], ["cap.total"]]);
  });

  test("a function reads the session of the agent that calls it", () => {
    const helpers = `fn paid(span) = session.recent(span).calls("pay").map(c => c.arguments.n).sum()
      fn fits(n) = [n].all(session => paid(1d) + session <= 3)
      fn own(session) = session.n`;
    const talk = new Talk(`${helpers} agent a { tool pay(call) { rule cap { require fits(own(call)) } } }`);
    talk.run("pay", { n: 2 });
    expect([2, 1].map((n) => talk.admit("pay", { n }).failed)).toEqual([["cap"], []]);
    expect(() => agentIn(`${helpers} agent a { rule cap { require fits(1) } }`)).toThrow("no `tool` block names `pay`");
    expect(() => compile(`${helpers} ruleset r(p) { rule cap { require fits(own(p)) } }`)).toThrow(
      "`fits` reads `session`, so only an agent can call it",
    );
  });

  test("windows apply to marks, trust and messages", () => {
    const talk = new Talk(`agent a {
      tool read { marks seen after { trusts result } }
      tool t { let w = session.recent(1m)
        rule mark { require w.marked("seen") }
        rule vouched { require w.trusts(42) }
        rule said { require w.trusts("bob") }
        rule message { require len(w.messages) > 0 } }
    }`);
    talk.user("ask bob");
    talk.run("read", {}, [[42]]);
    expect(talk.admit("t").failed).toEqual([]);
    talk.now += 60_000;
    expect(talk.admit("t").failed).toEqual(["mark", "vouched", "said", "message"]);
  });
});

describe("after", () => {
  const ended = (body: string, result: unknown) => {
    const talk = new Talk(
      `agent a { tool t(call) { after { ${body} } }  tool u { rule r { require session.trusts("x") } } }`,
    );
    return { ...talk.run("t", { id: 1 }, result), vouched: talk.admit("u").valid };
  };

  test.each([
    [new Error("no"), "failed"],
    [{ isError: true }, "failed"],
    [{ error: "no" }, "failed"],
    ["Error: no", "failed"],
    [{ content: [{ type: "text", text: "Error: no" }] }, "failed"],
    [runInNewContext("new Error('no')"), "failed"],
    [String(new TypeError("no")), "failed"],
    ['{"error": "no"}', "failed"],
    [[{ type: "text", text: '{"isError": true}' }], "failed"],
    [Object.create({ error: "from a class" }), "failed"],
    [{ toJSON: () => ({ error: "no" }) }, "failed"],
    [new Response("no", { status: 401 }), "failed"],
    [new Response("yes"), "succeeded"],
    ['{"error": null, "note": "error"}', "succeeded"],
    [{ error() {} }, "succeeded"],
    [{ error: null }, "succeeded"],
    [{ error: "" }, "succeeded"],
    [{ error: false }, "succeeded"],
    ["Errors were fixed", "succeeded"],
  ])("%j has %s", (result, outcome) => {
    expect(ended('trusts "x"', result)).toMatchObject({ outcome, result, vouched: outcome === "succeeded" });
  });

  test("everything fails closed", () => {
    expect(ended("fails when result.status == 1", {}).outcome).toBe("failed");
    expect(ended("trusts result.missing", { x: "x" })).toMatchObject({ outcome: "succeeded", vouched: false });
    expect(ended("trusts result", { x: "x" }).vouched).toBe(false);
    expect(ended("redact /a/", { big: 1n })).toMatchObject({ withheld: true });
  });

  test("a failing rule withholds the result, and does not quote it", () => {
    const settled = ended('trusts "x" rule own { require result.id == call.id }', { id: 777 });
    expect(settled).toMatchObject({ outcome: "succeeded", withheld: true, failed: ["own"], vouched: false });
    expect(settled.result).toMatch(/^Rule own requires/);
    expect(settled.result).not.toContain("777");
    expect(ended("rule own { require result.id == call.id }", { id: 1 }).result).toEqual({ id: 1 });
  });

  test("redaction reaches keys, thrown errors and texts too long for backtracking", () => {
    expect(ended("redact /k\\d+/", { k1: ["a k22"] }).result).toEqual({ "***": ["a ***"] });
    expect(ended("redact /(a|aa)+b/", `${"a".repeat(50_000)} aab`).result).toBe(`${"a".repeat(50_000)} ***`);
    const talk = new Talk("agent a { tool t { after { redact /k\\d+/ } } }");
    expect(talk.settle(talk.admit("t").id, { error: new Error("bad k1") }).error).toEqual(new Error("bad ***"));
  });
});

describe("gate include", () => {
  const { outer } = compile(`
    ruleset leaf(p) { gate rule a { require p.a }  rule b { require p.b }  rule w { require p.w else warn "w" } }
    ruleset middle(p) { include leaf(p)  rule c { require p.c } }
    ruleset outer(p) { gate include middle(p)  rule d { require p.d } }`);
  const fine = { a: true, b: true, c: true, d: false, w: true };

  test.each([
    [{}, ["d"]],
    [{ w: false }, ["d"]],
    [{ b: false }, ["middle.leaf.b"]],
    [{ a: false, b: false, c: false }, ["middle.leaf.a", "middle.c"]],
  ])("%j fails %j", (change, failed) => {
    expect(outer?.validate({ ...fine, ...change }).failed).toEqual(failed);
  });

  test("a ruleset may include a command policy", () => {
    const { r } = compile(`commands c { deny "rm"  confirm "mv" }
      ruleset r(p) { gate include c(p.line)  rule later { require p.ok } }`);
    expect(r?.validate({ line: "rm x", ok: false }).failed).toEqual(['c.deny "rm"']);
    expect(["ls", "mv a b", "rm x"].map((line) => r?.validate({ line, ok: true }).decision)).toEqual([
      "allow",
      "confirm",
      "deny",
    ]);
    expect(["ls", "mv a b"].map((line) => r?.check({ line, ok: true }))).toEqual([true, false]);
  });
});

describe("tests", () => {
  test("earlier steps have happened, whatever their verdict; coverage follows the blocks", () => {
    const { tests, coverage } = testsOf(`
      agent a {
        tool pay { rule once { require len(session.recent(1h).calls("pay")) == 0 } }
        tool ask { rule once { require true }  after { redact /\\d/  rule short { require len(result) < 9 } } }
      }
      test "t" {
        let pay = { tool: "pay", arguments: {} }
        expect a([pay]).decision == "allow"
        expect a([pay, { ...pay, at: 59m }, { ...pay, at: 61m }]).failed == ["once"]
        expect a([{ ...pay, refused: true }, pay]).decision == "allow"
        expect a([{ ...pay, at: "2031-01-01" }, { ...pay, at: "2031-01-02" }]).decision == "allow"
        expect a([{ tool: "ask", result: "a1" }]).after.result == "a***"
        expect a([{ user: "no call" }]).decision == "allow"
      }`);
    expect(tests[0]?.failures.map(({ message }) => message)).toEqual([expect.stringContaining("ends with a call")]);
    expect(coverage.map(({ rule, passed, failed }) => [rule, passed, failed])).toEqual([
      ["once", true, true],
      ["once", true, false],
      ["short", true, false],
    ]);
  });
});

test("an inherited rule is covered once, by any agent that has it", () => {
  const { coverage } = testsOf(`agent base { tool t(call) { rule ok { require call.ok } } }  agent a extends base {}
    test "t" { expect a([{ tool: "t", arguments: { ok: true } }, { tool: "t", arguments: { ok: false } }]).failed == ["ok"] }`);
  expect(coverage).toMatchObject([{ ruleset: "base", rule: "ok", passed: true, failed: true }]);
});

describe("existing policies", () => {
  test("may use the new words as names", () => {
    const { agent } = compile(`
      contract tool { agent: string, after?: int }
      const marks = 4
      fn trusts(redact) = redact / 2 / 1
      ruleset agent(session: tool, fails) {
        let redact = marks
        rule after { require redact / 2 == trusts(marks) / 1 and session.agent == fails.tool else "{redact / 2}" }
      }`);
    expect(agent?.check({ agent: "x" }, { tool: "x" })).toBe(true);
    expect(agent?.validate({ agent: "x" }, { tool: "y" }).errors).toEqual(["2"]);
  });
});

test("policyHash follows meaning, not layout", () => {
  const hash = (body: string) => agentIn(`agent a { ${body} }`).policyHash;
  const bodies = [
    "",
    "marks m",
    "marks n",
    "after { redact secrets }",
    "after { redact /a/ }",
    "after { trusts result }",
  ];
  const hashes = [
    ...bodies.map((body) => hash(`tool t { ${body} }`)),
    hash("tool u {}"),
    hash("default allow tool t {}"),
  ];
  expect(new Set(hashes).size).toBe(hashes.length);
  expect(hash('/// Doc\n tool "t" {\n marks m // why\n }')).toBe(hashes[1]);
});

describe("a command policy's argument", () => {
  const decide = (tool: string, command: unknown) =>
    new Talk(`import { standard } from "shieldlang/rulesets/commands.shield"
      contract Argv { command: string[] }
      agent a {
        tool bash(call) { include standard(call.command) }
        tool fallback(call) { let line = call.command ?? "ls"  include standard(line) }
        tool score(call) { rule calm { require standard(call.command).decision != "deny" } }
        tool declared(call: Argv) { include standard(call.command) }
        tool written(call) { include standard(["ls", call.command]) }
        tool read(call) { include standard({ read: call.command }) }
      }`).admit(tool, { command }).decision;

  test.each(["bash", "fallback", "score"])("of no declared kind must be a line: %s", (tool) => {
    expect(decide(tool, "ls")).toBe("allow");
    for (const command of [["rm -rf ~"], ["ls"], { read: "a.txt" }, { sql: "rm -rf ~" }, 1])
      expect(decide(tool, command)).toBe("deny");
  });

  test("is an argv or an effect where the policy says so", () => {
    expect(decide("declared", ["ls", "-l"])).toBe("allow");
    expect(decide("written", "src")).toBe("allow");
    expect(decide("read", "a.txt")).toBe("allow");
    expect(decide("read", [".env"])).toBe("deny");
  });
});
