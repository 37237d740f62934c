import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../support/index.ts";
import { CURSOR, Editor } from "./editor.ts";

const editor = await Editor.start(scratch({ "lib.shield": "const SHARED = 1\nruleset base(p) {}\n" }));

/** Declared after the cursor, so that these must survive whatever is unfinished. */
const LATER = `
contract Order {
  /// How it is sent.
  route: "air" | "sea"
  lines: { price: number, in: string }[]
  "first name"?: string
}
type Pet = { kind: "cat", lives: int } | { kind: "dog", tricks: int }
const LIMIT = 5
fn double(x) = x * 2
ruleset other(p: Order) {}
commands parent {}
`;
const FIELDS = ["route", "lines", "first name", "keys", "values", "entries"];
const LINE = ["price", "in", "keys", "values", "entries"];
const inRule = (text: string): string => `ruleset r(p: Order, pet: Pet) {\n  let top = 1\n  rule a {\n    ${text}`;
const labels = async (text: string): Promise<string[]> =>
  (await editor.complete(text + LATER)).map(({ label }) => label);

test.each([
  ["require p.‸\n  }\n}", FIELDS],
  ["require p.‸", FIELDS],
  ["require p.ro‸ute == 1 }}", FIELDS],
  ['require p.‸\n    else "no"\n  }\n}', FIELDS],
  ['require len(p.‸\n    else "no"\n  }\n}', FIELDS],
  ["require (1 + [p.‸", FIELDS],
  ["require true ? p.‸", FIELDS],
  ["require len(p.route\n  }\n  rule b {\n    require p.‸", FIELDS],
  ['require false else "Not {p.‸', FIELDS],
  ['require false else "{{ {top} {len(p.‸)}" }}', FIELDS],
  ["require p.lines.all(line => line.in‸", LINE],
  ["for line in p.lines\n    when line.‸", LINE],
  ["let first = p.lines[0]\n    require first.‸", LINE],
  ["require pet.‸", ["kind", "lives", "tricks", "keys", "values", "entries"]],
  ['when pet.kind == "cat"\n    require pet.‸', ["kind", "lives", "keys", "values", "entries"]],
  ['require p.route == "‸"', ["air", "sea"]],
  ['require p.route not in ["air", "s‸', ["air", "sea"]],
  ['require p["‸', ["route", "lines", "first name"]],
  ["require false else ‸", ["confirm", "warn"]],
  ["require p is ‸", ["string", "number", "int", "bool", "null", "list", "object"]],
  ["// p.‸", []],
  ['require p.route == "air"‸', []],
  ["require top > 1‸", []],
  ['require false else "p.‸"', []],
  ["require p.route matches /p.‸", []],
  ["let ‸", []],
])("in a rule: %j", async (text, expected) => {
  expect(await labels(inRule(text))).toEqual(expected);
});

test.each([
  [inRule("require ‸"), ["p", "top", "LIMIT", "double", "has", "round", "not"], ["Order", "other", "json", "lower"]],
  [inRule("require p.route == ‸"), ['"air"', '"sea"', "LIMIT"], []],
  [inRule("require p.route.‸"), ["lower", "starts_with"], ["sum", "all"]],
  [inRule("require p.lines.‸"), ["all", "slice"], ["lower"]],
  [inRule("req‸"), ["require", "when"], ["contract"]],
  [inRule("require true\n    ‸"), ["else", "and"], ["p"]],
  ["ruleset r(p) {\n  ‸\n}", ["rule", "include"], ["require"]],
  ["ruleset r(p) {\n  include ‸", ["other"], ["Order"]],
  ["ruleset r(p: ‸", ["Order", "Pet", "string"], ["LIMIT"]],
  ["contract A {\n  a?: ‸", ["Order", "int", "map"], ["other"]],
  ["contract A {\n  a: int @‸", ["min", "exact"], ["int"]],
  ['contract A {\n  a: string @format("‸', ["email"], []],
  ["con‸", ["contract", "const"], ["require"]],
  ["const A = 1\n‸", ["contract"], ["require"]],
  ["agent a {\n  ‸", ["tool", "default", "rule"], ["require"]],
  ["agent a {\n  tool t {\n    ‸", ["marks", "after", "rule"], ["tool"]],
  ["agent a {\n  tool t {\n    after {\n      ‸", ["fails", "trusts", "redact"], ["marks"]],
  ["agent a {\n  tool t {\n    after {\n      redact ‸", ["secrets"], ["result"]],
  ["agent a {\n  tool t {\n    after {\n      trusts ‸", ["result", "session"], []],
  ["agent b {}\nagent a extends ‸", ["b"], ["parent"]],
  ["agent a {\n  tool t {\n    include ‸", ["other", "parent"], ["Order"]],
  ["agent a {\n  rule r { require session.recent(1m).‸", ["calls", "trusts", "messages"], ["lower"]],
  ['agent a {\n  tool pay { marks paid }\n  rule r { require session.calls("‸', ["pay"], ["paid"]],
  ['agent a {\n  tool pay { marks paid }\n  rule r { require session.marked("‸', ["paid"], ["pay"]],
  ['agent a {\n  tool t(call: Order) {\n rule r { require session.calls("t").all(c => c.arguments.‸', ["route"], []],
  ["commands c extends ‸", ["parent"], ["other"]],
  ["commands c {\n  mode ‸", ["strict"], ["deny"]],
  ["commands c {\n  default ‸", ["confirm"], ["strict"]],
  ["commands c {\n  rule a { when cmd.‸", ["program", "flag", "option"], ["lower"]],
  ["program tool {\n  ‸", ["takes", "deletes"], ["rule"]],
  ['import { ‸ } from "./lib.shield"', ["SHARED", "base"], ["LIMIT"]],
  ['import { SHARED as MINE } from "./lib.shield"\nconst A = ‸', ["MINE"], ["SHARED"]],
  ['test "t" {\n  expect ‸', ["other", "Order", "json"], []],
  ['test "t" {\n  expect other({ ‸', ["route", "lines"], ["LIMIT"]],
  ['test "t" {\n  expect other({ lines: [{ pr‸', ["price"], ["route"]],
  ['test "t" {\n  expect Order({ route: "‸', ["air"], []],
])("%j", async (text, offered, withheld) => {
  const all = await labels(text);
  expect(all).toEqual(expect.arrayContaining(offered));
  expect(all.filter((label) => withheld.some((each) => each === label))).toEqual([]);
});

test("an item has its type and its doc comment, and replaces what was typed", async () => {
  const [route, , quoted] = await editor.complete(`\uFEFF${inRule("require p.ro‸")}${LATER}`.replaceAll("\n", "\r\n"));
  const from = (character: number) => ({ start: { line: 3, character }, end: { line: 3, character: 16 } });
  expect(route).toMatchObject({ detail: 'route: "air" | "sea"', documentation: "How it is sent." });
  expect(route?.textEdit).toEqual({ range: from(14), newText: "route" });
  expect(quoted?.textEdit).toEqual({ range: from(13), newText: '["first name"]' });
});

test("a field is offered after each dot while a whole policy is typed", async () => {
  const text = readFileSync(join(ROOT, "rulesets/examples/support.shield"), "utf8");
  const reads = [...text.matchAll(/(?<=\b(?:proposal|state|order|call|session)\.)(?!json)\w+/g)];
  expect(reads.length).toBeGreaterThan(20);
  for (const { index, 0: field } of reads) {
    expect(await editor.complete(text.slice(0, index) + CURSOR)).toContainEqual(
      expect.objectContaining({ label: field }),
    );
  }
});
