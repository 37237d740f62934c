// Code with views, on a session that is kept up, must answer as plain scans do on a log that is read afresh.
import fc from "fast-check";
import { expect, test } from "vitest";
import { emitModule, instantiate } from "../../compiler/emit/index.ts";
import { compileProgram } from "../../compiler/index.ts";
import { type Agent, mentions, type PastCall, Session } from "../../runtime/index.ts";
import { shippedResolver } from "../../src/system/resolver.ts";
import { agentIn, Talk } from "./support.ts";

const SOURCES = ['calls("pay")', "calls()", 'succeeded("p*")', 'refused("pay", "look")'];
const WINDOWS = ["session", "session.recent(10)", "session.recent(call.n).recent(25)"];

/** `$` is the list. */
const QUESTIONS = [
  "len($)",
  "$.map(c => c.arguments.n).sum()",
  "$.map(c => c.arguments.n).filter(n => n > 1).map(n => n / 3).sum() * 3",
  "$.filter(c => c.arguments.key == call.key).map(c => c.arguments.n).sum()",
  '$.count(c => c.outcome == "failed")',
  "$.count(c => call.key == c.arguments.key and c.arguments.n == call.n)",
  "$.any(c => c.result == call.key)",
  "$.any(c => has(c.result) and c.result == call.key)",
  "$.any(c => c.arguments.key == call.key and c.arguments.n > 2)",
  "$.any(c => c.arguments.key == call.key and c.arguments.n > call.n)",
  "$.all(c => c.arguments.key != call.key)",
  "$.all(c => c.arguments.n < 5)",
  "$.count(c => c.arguments == call)",
  "$.count(c => [c.arguments.key, c.arguments.n / 3] == [call.key, call.n / 3])",
  "len($.map(c => c.arguments).distinct())",
  "$.find(c => c.arguments.key == call.key).at ?? -1",
  "call.key in $.map(c => c.arguments.key)",
  "$.filter(c => c.arguments.key == call.key)[-1].arguments.n ?? -1",
  "$.count((c, i) => c.arguments.key == call.key and i > 0)",
  "$.count(a => $.any(b => b.arguments.n == a.arguments.key))",
  "len($.map(c => c.arguments.key).distinct())",
  "len($.map(c => c.outcome).distinct())",
  "len($.map(c => c.result).distinct())",
  "len([...$.map(c => c.arguments.key), call.key].distinct())",
  "max([0, ...$.map(c => c.arguments.n)])",
  "min($.filter(c => c.arguments.key == call.key).map(c => c.arguments.n))",
  "max($.map(c => c.arguments.n / 3)) * 3",
  "$.all(c => call.n >= c.arguments.n)",
  "$.any(c => c.arguments.n <= call.n)",
  "[1, 3].count(n => $.any(c => c.arguments.n > n))",
  "$.flat_map(c => c.arguments.tags)",
  "len($.map(c => c.arguments.tags).flat().distinct())",
  "call.key in $.flat_map(c => [c.result ?? call.key, c.arguments.key])",
  "call.key in $.filter(c => c.arguments.n == call.n).flat_map(c => c.arguments.tags)",
  "$.flat_map(c => [c.arguments.n, c.result ?? 1]).filter(n => n is number).sum()",
  "$.any(c => c.arguments.n == call.n and c.arguments.tags.any(tag => tag == call.key))",
  "$.all(c => call.key not in c.arguments.tags)",
  "total($, call.key)",
];
const ABOUT_MESSAGES = [
  "len(W.messages)",
  "W.messages.any(m => m.mentions(call.key))",
  'W.messages.count(m => m.contains("a"))',
  "call.key in W.messages",
  "W.trusts(call.key)",
];

const expressions = WINDOWS.flatMap((window) => [
  ...SOURCES.flatMap((source) => QUESTIONS.map((question) => question.replaceAll("$", `${window}.${source}`))),
  ...ABOUT_MESSAGES.map((question) => question.replace("W", window)),
]);

const LOOPS = [
  "for c in $ when c.arguments.key == call.key require c.arguments.n < call.n",
  "for c in $ require c.arguments.key != call.key",
  "for c, i in $ when i > 1 require c.arguments.n != call.n",
  'for key in [call.key, "a"] for c in $ let n = c.arguments.n when c.arguments.key == key require n < 3',
  "for c in $ for n in [call.n, 7] require c.arguments.n != n",
].flatMap((loop) => SOURCES.map((source) => loop.replace("$", `session.recent(20).${source}`)));

// Each rule warns with its value, or with the fact that it has none.
const { program } = compileProgram(
  {
    path: "policy.shield",
    text: `fn total(calls, key) = calls.filter(c => c.arguments.key == key).map(c => c.arguments.n).sum()
    agent a {
      tool pay, look { after { trusts result } }
      tool pay(call) { rule blocked { require not has(call.blocked) } }
      tool probe(call) {
        ${expressions.map((it, at) => `rule r${at} { let v = ${it} require v is null else warn "${at}: {v}" }`).join("\n")}
        ${LOOPS.map((loop, at) => `rule loop${at} { ${loop} }`).join("\n")}
      }
    }`,
  },
  shippedResolver,
);
const build = (optimize: boolean) => instantiate(emitModule(program, { optimize })).a as Agent;
const [quick, plain] = [build(true), build(false)];

const clean = { key: fc.constantFrom("a", "b", "c d"), n: fc.constantFrom(0.1, 0.2, 1, 3, 7, 19.99, 1e21) };
const odd = fc.constantFrom(undefined, null, 1, "1", true, [1], ["1"], "[[1]]", { a: 1 }, { a: null }, { b: 1 });
const sometimesOdd = <T>(usual: fc.Arbitrary<T>) => fc.oneof({ arbitrary: usual, weight: 8 }, odd);

function steps({ key, n }: Record<"key" | "n", fc.Arbitrary<unknown>>) {
  const args = fc.record({
    key,
    n,
    tags: fc.oneof(
      fc.array(key, { maxLength: 3 }),
      key.map((it) => (typeof it === "string" ? [it] : it)),
    ),
  });
  const step = fc.oneof(
    fc.record({ call: fc.constantFrom("pay", "pay", "look"), args, blocked: fc.constantFrom(undefined, undefined, 1) }),
    fc.record({ settle: fc.nat(), ending: fc.constantFrom("result", "result", "error", "refuse"), result: key }),
    fc.record({ user: fc.constantFrom("a", "say b.", "c d", "ab", "1 c") }),
    fc.record({ wait: fc.integer({ min: -3, max: 9 }) }),
    fc.record({ probe: args }),
  );
  return fc.array(step, { minLength: 20, maxLength: 60 });
}

const statuses = ({ results }: { results: readonly { status: string; messages: readonly string[] }[] }) =>
  results.map(
    ({ status, messages }, at) => `${[...expressions, ...LOOPS][at]}: ${status === "error" ? status : messages}`,
  );

test.each([
  ["well-formed calls", clean],
  ["missing fields and values of other kinds", { key: sometimesOdd(clean.key), n: sometimesOdd(clean.n) }],
])("views agree with a rescan, on %s", { timeout: 60_000 }, (_, values) => {
  const property = fc.property(steps(values), (script) => {
    const talk = new Talk(quick);
    const running: string[] = [];
    for (const step of script) {
      if ("user" in step) talk.user(step.user);
      if ("wait" in step) talk.now += step.wait;
      if ("call" in step) {
        const { id, valid } = talk.admit(step.call, { ...step.args, blocked: step.blocked });
        if (valid) running.push(id);
      }
      if ("settle" in step && running.length > 0) {
        const [id = ""] = running.splice(step.settle % running.length, 1);
        if (step.ending === "refuse") talk.take(quick.refuse(talk.session, { id, now: talk.now }));
        else talk.settle(id, { [step.ending]: step.result });
      }
      if ("probe" in step) {
        const call = { tool: "probe", arguments: step.probe, now: talk.now };
        const expected = statuses(plain.admit(new Session(talk.log), call).answer);
        expect(expected[0]).toMatch(/: \d+$/);
        expect(statuses(quick.admit(talk.session, call).answer)).toEqual(expected);
      }
    }
  });
  fc.assert(property, { seed: 14, numRuns: 40 });
});

test("the index of words finds what a scan of the messages finds", () => {
  const agent = agentIn("agent a { tool t(call) { rule r { require session.trusts(call.v) } } }");
  const piece = fc.constantFrom(
    "Bob",
    "bob",
    "@",
    ".",
    " ",
    "x.com",
    "https://",
    "/",
    "1",
    "50",
    "0",
    ",",
    "é",
    "K",
    "田",
  );
  const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));
  const value = fc.oneof(text, fc.constantFrom(1, 1.5, 50, 0, -1));
  const property = fc.property(fc.array(text), fc.array(value, { minLength: 30 }), (messages, values) => {
    const talk = new Talk(agent);
    for (const message of messages) talk.user(message);
    for (const v of values) expect(talk.admit("t", { v }).valid).toBe(messages.some((each) => mentions(each, v)));
  });
  fc.assert(property, { seed: 14, numRuns: 300 });
});

test("a long log that is opened anew gives one answer to the scan and to the views that follow it", () => {
  const talk = new Talk(quick);
  for (let n = 0; n < 150; n++) talk.run("pay", { key: `k${n % 7}`, n }, `k${n % 3}`);
  const call = { tool: "probe", arguments: { key: "k1", n: 8 }, now: talk.now };
  const session = new Session(talk.log);
  const expected = statuses(plain.admit(session, call).answer);
  for (const _ of ["scan", "views"]) expect(statuses(quick.admit(session, call).answer)).toEqual(expected);
});

test("a rule looks at each earlier call once, however many calls follow", () => {
  const talk = new Talk(`agent a { tool pay(call) {
    rule cap { require session.recent(1h).calls("pay").map(c => c.arguments.n).sum() < 1e9 }
    rule few { require len(session.calls("pay").map(c => c.arguments.id).distinct()) < 1000 }
    rule top { require call.n <= max([1, ...session.calls("pay").map(c => c.arguments.n)]) }
    rule later { require not session.calls("pay").any(c => c.arguments.id > call.id + 1000) }
    rule same { for c in session.calls("pay") when c.arguments.id == call.id require c.arguments.n == call.n }
    rule part { require not session.calls("pay").any(c => c.arguments.ids.any(id => id == call.id)) }
    rule member { require session.calls("pay").all(c => call.id not in c.arguments.ids) }
    rule flat { require call.id not in session.calls("pay").flat_map(c => c.arguments.ids) }
    rule fresh { require not session.calls("pay").any(c => c.arguments == call) }
    rule once { require not session.succeeded("pay").any(c => c.arguments.id == call.id) }
  } }`);
  let reads = 0;
  const { calls } = talk.session;
  for (let id = 0; id < 200; id++) {
    talk.run("pay", { id, ids: [id], n: 1 });
    calls[id] = new Proxy(calls[id] as PastCall, { get: (target, key) => ++reads && Reflect.get(target, key) });
  }
  reads = 0;
  expect(talk.admit("pay", { id: 200, ids: [], n: 1 }).decision).toBe("allow");
  expect(reads).toBeLessThan(100);
  expect(talk.admit("pay", { id: 7, ids: [], n: 1 }).failed).toEqual(["part", "member", "flat", "once"]);
});
