import { expect, test } from "vitest";
import { Engine } from "../../src/author/playground/engine/engine.ts";
import { EXAMPLES } from "../../src/author/playground/examples/index.ts";
import { isSketch, sketchOf } from "../../src/author/playground/sketch.ts";

const engine = new Engine();
const example = (title) => EXAMPLES.find((each) => each.title === title).sketch;
const withInput = (sketch, changes) => ({ ...sketch, inputs: [{ ...sketch.inputs[0], ...changes }] });
const markedIn = ({ text, marks }) => marks.map(({ start, end }) => text.slice(start, end));
const lineAt = ({ policy }, offset) => policy.split("\n")[policy.slice(0, offset).split("\n").length - 1].trim();

test.each(EXAMPLES)("$title runs, is formatted and passes its tests", ({ sketch }) => {
  expect(isSketch(JSON.parse(JSON.stringify(sketch)))).toBe(true);
  expect(engine.run(sketch)).toMatchObject({ diagnostics: [], target: { name: sketch.target }, view: {} });
  expect(engine.format(sketch)).toEqual([]);
  const { tests } = engine.tests(sketch);
  expect(tests.length).toBeGreaterThan(0);
  expect(tests.flatMap(({ failures }) => failures)).toEqual([]);
});

test("each rule's status is put where the rule is written", () => {
  const sketch = withInput(example("Refunds"), { text: '{"amount": 110, "reason": "late"}' });
  expect(engine.run(sketch).view.rules.map(({ at, status }) => [lineAt(sketch, at), status])).toEqual([
    ["rule within_order_total {", "deny"],
    ["rule large_refund {", "confirm"],
  ]);
});

test("rules of one name in two blocks are told apart", () => {
  const policy = `agent a {
    tool x { rule same { require true } }
    tool y { rule same { require false else warn "no" } }
  }`;
  const text = '{"steps": [{"tool": "y"}, {"tool": "x"}]}';
  const sketch = sketchOf({ policy, inputs: [{ kind: "agent", name: "a", text, context: "" }] });
  const statuses = engine.run(sketch).view.rules.map(({ at, status }) => [lineAt(sketch, at).slice(0, 6), status]);
  expect(statuses).toEqual([
    ["tool y", "warn"],
    ["tool x", "passed"],
  ]);
});

test("only what repair changed is marked", () => {
  const sketch = { ...example("Repair a reply"), target: "Item" };
  const { before, after } = engine.run(withInput(sketch, { name: "Item", text: '{"qty": "2", "sku": "A",}' })).view;
  expect(markedIn(before)).toEqual(['"qty"', '"2"', ","]);
  expect(markedIn(after)).toEqual(['"quantity"', "2"]);
});

test("a timeline has each decision, mark and trusted value", () => {
  const calls = engine.run(example("Prompt injection")).view.entries.filter(({ kind }) => kind === "call");
  expect(calls.map(({ tool, decision, marks, trusts }) => [tool, decision, ...marks, ...trusts])).toEqual([
    ["search_contacts", "allow", "ann@example.com"],
    ["read_email", "allow", "untrusted"],
    ["send_email", "confirm"],
    ["send_email", "allow"],
    ["refund", "deny"],
  ]);
});

test("a bad line of a transcript is named, and the rest is judged", () => {
  const text = '{"steps": [{"tool": "get_a"}]}\nnonsense\n{"steps": [5]}';
  const { entries } = engine.run(withInput(example("Prompt injection"), { text })).view;
  expect(entries.find(({ kind }) => kind === "call").decision).toBe("allow");
  expect(entries.filter(({ kind }) => kind === "problem").map(({ text }) => text)).toEqual([
    expect.stringContaining("line 2: it is not JSON"),
    expect.stringContaining("line 3: A step is an object"),
  ]);
});

test.each([
  ["{", "The state must be JSON"],
  ['{"total": 1, "total": 500, "refunded": 0}', "repeats a key"],
])("the state %s gives no verdict", (context, cause) => {
  const { view, problem } = engine.run(withInput(example("Refunds"), { context }));
  expect(view).toBeUndefined();
  expect(problem).toContain(cause);
});

test("a renamed export keeps its input, and a new one starts from its tests", () => {
  const sketch = example("Refunds");
  const renamed = engine.run({ ...sketch, policy: sketch.policy.replaceAll("refunds(", "payouts(") });
  expect(renamed).toMatchObject({ target: { name: "payouts" }, sample: undefined, view: { decision: "deny" } });
  expect(engine.run({ ...sketch, target: "Refund" }).sample.text).toBe("{'amount': '20', 'reason': 'LATE',}");
});

test("a policy with errors has no code, schema or tests", () => {
  const broken = sketchOf({ policy: "ruleset a(p) { rule r { require q } }" });
  expect(engine.run(broken)).toEqual({ diagnostics: [expect.objectContaining({ severity: 1 })] });
  expect([engine.javascript(broken), engine.schema(broken), engine.tests(broken)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
