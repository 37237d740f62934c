import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { type Agent, Replay, type TranscriptStep } from "../../runtime/index.ts";
import type { Change } from "../../src/author/diff/change.ts";
import { Z3Solver } from "../../src/author/diff/z3.ts";
import { describeChanges } from "../../src/cli/reports/diff.ts";
import { compile } from "../../src/library/compile.ts";
import { diffTexts } from "./support.ts";

const solver = new Z3Solver();
afterAll(() => solver.close());

const DESK = `
  contract Refund { order: string, amount: number @min(0) }
  ruleset small(call: Refund) { rule small { require call.amount <= 200 else confirm "Large" } }
  agent desk {
    rule pace { require len(session.recent(1m).calls()) < 5 }
    tool "get_*" {}
    tool login { after { fails when result == "no such user" } }
    tool contacts { after { trusts result.map(contact => contact.email) } }
    tool read_mail {
      marks untrusted
      after {
        redact secrets, /\\d{3}-\\d{4}/
        rule short { require len(result) < 100 }
      }
    }
    tool refund(call: Refund) {
      rule logged_in { require len(session.succeeded("login")) > 0 }
      include small(call)
      rule cap { require session.recent(1d).calls("refund").map(c => c.arguments.amount).sum() + call.amount <= 500 }
    }
    tool send(call: { to: string }) {
      rule known { when session.marked("untrusted") require session.trusts(call.to) else confirm "Unknown" }
    }
    tool browse { marks untrusted }
  }`;

const last = async (before: string, after: string): Promise<Change> =>
  (await diffTexts(solver, before, after)).at(-1) as Change;

const moved = ({ tools = [] }: Change): Record<string, string> =>
  Object.fromEntries(tools.flatMap(({ name, relation }) => (relation === "equivalent" ? [] : [[name, relation]])));

const OPPOSITE: Record<string, string> = { looser: "stricter", stricter: "looser" };

const EDITS: [from: string, to: string, tools: Record<string, string>][] = [
  ['tool "get_*" {}', 'tool "get_*", wipe {}', { wipe: "looser" }],
  ['tool "get_*" {}', 'tool "g*" {}', { "g*": "looser" }],
  [
    'tool "get_*" {}',
    'tool "get_*" {} tool "*_key" { deny "No" } tool get_key {}',
    { "get_* & *_key": "stricter", get_key: "stricter", "*_key": "unknown" },
  ],
  ["agent desk {", "agent desk { default confirm", { "(any other)": "looser" }],
  ['tool "get_*" {}', 'tool "get_*" { after { trusts result } }', { "get_*": "looser", send: "looser" }],
  ["marks untrusted", "", { read_mail: "looser", send: "looser" }],
  ["tool browse { marks untrusted }", "tool browse { marks untrusted, seen }", { browse: "stricter" }],
  ['fails when result == "no such user"', "", { login: "looser", refund: "looser" }],
  ["rule short { require len(result) < 100 }", "", { read_mail: "looser" }],
  ["< 100", "< 200", { read_mail: "looser" }],
  ["<= 500", "<= 600", { refund: "looser" }],
  ["recent(1d)", "recent(1h)", { refund: "looser" }],
  ['succeeded("login")', 'calls("login")', { refund: "looser" }],
  ["include small", "gate include small", { refund: "looser" }],
  ["@min(0)", "@range(0, 100)", { refund: "stricter" }],
  ["rule cap", "rule daily_cap", {}],
];

function decisionOf(policy: string, steps: unknown, state: unknown): unknown {
  const replay = new Replay(compile(policy).desk as Agent, { state });
  return (steps as TranscriptStep[]).map((step) => replay.step(step)).at(-1)?.decision;
}

test.each(EDITS)("%s → %s", async (from, to, tools) => {
  const edited = DESK.replace(from, to);
  const change = await last(DESK, edited);
  expect(moved(change)).toEqual(tools);
  for (const { proposal, state, before, after } of change.examples)
    expect([DESK, edited].map((policy) => decisionOf(policy, proposal, state))).toEqual([before, after]);
});

test.each(EDITS.slice(4, 9))("the reverse of %s → %s", async (from, to, tools) => {
  const reversed = Object.entries(tools).map(([name, relation]) => [name, OPPOSITE[relation]]);
  expect(moved(await last(DESK.replace(from, to), DESK))).toEqual(Object.fromEntries(reversed));
});

test.each(["redact secrets", ""])("keeping only `%s` of the redactions is looser", async (kept) => {
  const policy = (redact: string): string => `agent a { tool read { after { ${redact} } } }`;
  expect(await last(policy("redact secrets, /\\d{3}-\\d{4}/"), policy(kept))).toMatchObject({
    relation: "looser",
    examples: [{ effect: "now redacts less of the result" }],
  });
});

test("a raised cap is shown by a few large calls, and not by hundreds of small ones", async () => {
  const policy = (cap: number): string => `agent a { tool pay(call: { amount: number @min(1) }) {
    rule cap { require session.calls("pay").map(c => c.arguments.amount).sum() + call.amount <= ${cap} } } }`;
  const { examples } = await last(policy(500), policy(550));
  expect(examples.map(({ proposal }) => (proposal as unknown[]).length <= 5)).toEqual([true]);
});

test("a mark that opens a door is never removed as if that were only stricter", async () => {
  const policy = (marks: string): string =>
    `agent a { tool one { marks ok } tool two { ${marks} } tool pay { rule r { require session.marked("ok") } } }`;
  const change = await last(policy("marks ok"), policy(""));
  expect([change.relation, moved(change)]).toEqual(["changed", { two: "looser", pay: "stricter" }]);
});

test("a mark that depends on another carries an edit on to the tools that read it", async () => {
  const policy = (marks: string): string => `agent a {
    tool zero { marks first } tool one { ${marks} }
    tool two { marks second when session.marked("first") }
    tool three { rule r { require not session.marked("second") } }
  }`;
  expect(moved(await last(policy("marks first"), policy("")))).toEqual({
    one: "looser",
    two: "looser",
    three: "looser",
  });
});

test("a rule behind a gate that always asks still counts, since it runs after a yes", async () => {
  const policy = (rule: string): string => `agent a { tool pay(call) { gate rule ask { confirm "Sure?" } ${rule} } }`;
  expect(await last(policy("rule cap { require call.amount < 5 }"), policy(""))).toMatchObject({
    relation: "looser",
    examples: [{ effect: "no longer denied after a yes" }],
  });
});

test("a newly listed tool is not equivalent even where the default allowed it", async () => {
  const change = await last("agent a { default allow }", "agent a { default allow tool wipe {} }");
  expect(change).toMatchObject({ relation: "unknown", ruledOut: ["stricter"] });
});

test("an included command policy's edit reaches the tool", async () => {
  const policy = (rules: string): string =>
    `commands team { ${rules} } agent a { tool shell(call) { include team(call.command) } tool other {} }`;
  const change = await last(policy('deny "helm uninstall"'), policy('deny "flux"'));
  expect(moved(change)).toEqual({ shell: "changed" });
  expect(change.examples).toMatchObject([
    { proposal: [{ arguments: { command: expect.stringMatching(/^helm uninstall/) } }] },
    { direction: "stricter" },
  ]);
});

test("the report shows a conversation under each tool that moved", async () => {
  const path = join(import.meta.dirname, "../agent/fixtures/support.shield");
  const before = readFileSync(path, "utf8");
  const after = before.replace("marks untrusted", 'marks untrusted when session.tool != "read_email"');
  const report = describeChanges(await diffTexts(solver, before, after, { path }));
  expect(report).toMatch(/tool read_email: looser\n {4}no longer marks untrusted: \[\{tool: "read_email"/);
  expect(report).toMatch(/tool send_email: looser\n {4}now allowed: \[\{tool: "read_email".*\{tool: "send_email"/);
});
