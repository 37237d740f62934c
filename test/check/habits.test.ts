import { expect, test } from "vitest";
import { check } from "../../src/library/compiler.ts";
import { analyzed, codesOf } from "./support.ts";

const inRule = (body: string) => `ruleset r(p, state) {\n  rule a {\n    ${body}\n  }\n}`;
const required = (condition: string) => inRule(`require ${condition}`);
const ofField = (type: string) => `contract C {\n  a: ${type}\n}`;

function fixed(text: string) {
  const { span, text: replacement } = analyzed(text).diagnostics[0]?.fix ?? { span: { start: 0, end: 0 }, text: "" };
  return text.slice(0, span.start) + replacement + text.slice(span.end);
}

test.each([
  ["count(p.xs) > 0", "len(p.xs) > 0"],
  ["size(p.xs) > 0", "len(p.xs) > 0"],
  ["p.xs.size() > 0", "len(p.xs) > 0"],
  ["p.xs.exists(x, x > 0)", "p.xs.any(x => x > 0)"],
  ["p.xs.all(x, x > 0)", "p.xs.all(x => x > 0)"],
  ["p.xs.some(x => x > 0)", "p.xs.any(x => x > 0)"],
  ["p.xs.any(lambda x: x > 0)", "p.xs.any(x => x > 0)"],
  ["input.user == 1", "p.user == 1"],
  ["data.limit == 1", "state.limit == 1"],
  ["p.a is not None", "has(p.a)"],
  ["p.a is None", "not has(p.a)"],
  ["p.a is not string", "not p.a is string"],
  ["p.a == True", "p.a == true"],
  ["p.a && p.b", "p.a and p.b"],
  ["p.a||p.b", "p.a or p.b"],
  ["!p.a", "not p.a"],
  ["p.a !== 1", "p.a != 1"],
  ["p.a & p.b", "p.a and p.b"],
  ["p.a =< 1", "p.a <= 1"],
  ['p.a, "why"', 'p.a else "why"'],
  ["p.xs.any(x -> x)", "p.xs.any(x => x)"],
  ["count(p.xs.filter(x => x)) > 0", "len(p.xs.filter(x => x)) > 0"],
  ["p.a = 1", "p.a == 1"],
  ["p.a == 'x'", 'p.a == "x"'],
  ['startswith(p.a, "x")', 'p.a.starts_with("x")'],
  ['p.a.startsWith("x")', 'p.a.starts_with("x")'],
  ['p.a.toLowerCase() == "x"', 'p.a.lower() == "x"'],
  ["Math.abs(p.a) > 1", "abs(p.a) > 1"],
  ["sum(p.xs) > 1", "p.xs.sum() > 1"],
  ["p has owner", "has(p.owner)"],
  ['p.a like "*.x"', 'p.a.glob("*.x")'],
  ["is_string(p.a)", "p.a is string"],
  ["stat.a", "state.a"],
  ["p.a < 500m", "p.a < 500min"],
])("%s becomes %s", (habit, ours) => {
  expect(fixed(required(habit))).toBe(required(ours));
  expect(codesOf(required(ours))).toEqual([]);
});

test.each([
  [ofField("Array<string>"), ofField("string[]")],
  [ofField("list[str]"), ofField("str[]")],
  [ofField("str"), ofField("string")],
  [ofField("boolean"), ofField("bool")],
  [ofField("Record<string, int>"), ofField("map<int>")],
  ["ruleset r(p) { rule no-root-user { deny } }", "ruleset r(p) { rule no_root_user { deny } }"],
  [inRule("let a := 1 require a"), inRule("let a = 1 require a")],
  [inRule("a := 1 require a"), inRule("let a = 1 require a")],
  ["let A = 1", "const A = 1"],
  [inRule("const a = 1 require a"), inRule("let a = 1 require a")],
  [inRule("when p.a:\n deny"), inRule("when p.a\n deny")],
  ["export const A = 1", "const A = 1"],
  ["interface A { a: int }", "contract A { a: int }"],
  ["contract C { xs: int[] } fn f(c: C) = c.xs.length", "contract C { xs: int[] } fn f(c: C) = len(c.xs)"],
  ["contract C { sized: int } fn f(c: C) = c.size", "contract C { sized: int } fn f(c: C) = c.sized"],
  [
    'contract C { a: "low" | "high" } fn f(c: C) = c.a == "hihg"',
    'contract C { a: "low" | "high" } fn f(c: C) = c.a == "high"',
  ],
])("%s is rewritten", (habit, ours) => expect(fixed(habit)).toBe(ours));

test.each([
  [required("p.xs[_] == 1"), "list.any("],
  [required("p.xs[_].name == 1"), "list.any("],
  [required("p.xs.exists_one(x, x)"), "list.count("],
  [required("all(x > 0 for x in p.xs)"), "list.all("],
  [required("len([x for x in p.xs]) > 0"), "list.filter("],
  [inRule("some x in p.xs"), "list.any("],
  [required("p.a if p.b else p.c"), "? a : b"],
  [required('p.a in {"x", "y"}'), "as a list"],
  [required('p.a in ("x", "y")'), "as a list"],
  [required('regex.match("x", p.a)'), "matches /pattern/"],
  [required('p.a.matches("x")'), "matches /pattern/"],
  [required("p.xs.includes(1)"), "item in list"],
  [required('p.get("a", 1) == 1'), "??"],
  [required("p.a[1:] == 1"), "slice"],
  [required("typeof p.a == 1"), "is string"],
  [required("Date.now() > 1"), "no clock"],
  ["deny[msg] {\n  input.a\n}", "rule name"],
  ["ruleset r(p) { require p.a }", "rule name"],
  [required("[x | x := p.xs[_]]"), "list.filter("],
  [ofField("Date"), "date-time"],
  ["package main", "no package"],
  ["def f(x):\n  return x", "fn name("],
  ["commands c extends standard {}", "import { standard }"],
  [ofField("string?"), "name?: type"],
])("%s gets a hint", (habit, hint) => expect(analyzed(habit).diagnostics[0]?.help).toContain(hint));

test("what another policy imports is not unused", () => {
  const text = `fn shared(x) = x > 1\nfn lonely(x) = x > 2\n${required("p.a")}`;
  const files = {
    "a.shield": 'import { shared as ours } from "./policy.shield"',
    "b.shield": 'import { lonely } from "./a.shield"\nimport { lonely as gone } from "./missing.shield"',
  };
  const { diagnostics } = check(text, { files: { ...files, "policy.shield": text } });
  expect(diagnostics.map(({ message }) => message)).toEqual(["the function `lonely` is never used"]);
});
