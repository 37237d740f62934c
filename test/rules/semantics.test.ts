import { describe, expect, test } from "vitest";
import { anchor, compile } from "../../src/index.ts";

/** "true", "false" or "error", which `check` and `validate` must agree on, for plain and anchored state. */
function evaluate(condition: string, p: unknown = {}, s: unknown = {}, declarations = "") {
  const { r } = compile(`${declarations} ruleset r(p, s) { rule it { require ${condition} } }`);
  const verdict = r.validate(p, s);
  expect([r.check(p, s), r.check(p, anchor(s))]).toEqual([verdict.valid, verdict.valid]);
  return { passed: "true", failed: "false", error: "error" }[verdict.results[0].status];
}

describe("failing closed", () => {
  test.each([
    ["p.absent > 1", {}],
    ["not (p.absent > 1)", {}],
    ["p.absent not in []", {}],
    ["p.absent is string", {}],
    ["p.absent == null", {}],
    ["p.x not in s.names", { x: ["penicillin"] }],
    ['p.x not in ["penicillin"]', { x: ["penicillin"] }],
    ['p.x != "a"', { x: 1 }],
    ['p.x != "a"', { x: null }],
    ["p.x != [1]", { x: ["1"] }],
    ["p.x < 5", { x: "1" }],
    ["not (p.x > 5)", { x: Number.NaN }],
    ["p.x > 5", { x: Number.POSITIVE_INFINITY }],
    ["not (p.x is number)", { x: Number.NaN }],
    ["has(p.x)", { x: Number.NaN }],
    ["p.x", { x: 1 }],
    ["p.x or true", { x: "" }],
    ["1 / p.x > 0 or true", { x: 0 }],
    ["1 / (p.x - 0.1 - 0.2) > 0 or true", { x: 0.3 }],
    ["5 % p.x == 0", { x: 0 }],
    ["not p.x.any(i => i > 1)", { x: [0, "2"] }],
    ["p.x.count(i => i > 0) > 0", { x: [1, 1, null] }],
    ["p.x.sum() > 0", { x: [1, "1"] }],
    ["p.x + 1 == 2", { x: "1" }],
    ["p.constructor is object", {}],
    ["p.x == 1", Object.create({ x: 1 })],
    ["p.x.length == 1", { x: [1] }],
    ["not has(p.a.b)", { a: [] }],
    ["(p.a.b ?? 1) == 1", { a: "text" }],
    ["not has(p.a.b)", { a: new Map() }],
    ["p.x[1] == 1", { x: [1] }],
    ["p.x[-2] == 1", { x: [1] }],
    ["p.x[0.5] == 1", { x: [1] }],
    ["p.x[0] == 1", { x: { 0: 1 } }],
    ["p.x.find(i => i == 2) == 2", { x: [1] }],
    ['"a" in p.x', { x: "abc" }],
    ["p.x == 1", null],
    ["(p.x ?? 0) == 0", null],
  ])("%s is an error on %j", (condition, proposal) => {
    expect(evaluate(condition, proposal, { names: ["penicillin"] })).toBe("error");
  });

  test("a polluted prototype adds no field", () => {
    const { r } = compile("ruleset r(p) { rule it { require p.approved ?? false } }");
    Object.prototype.approved = true;
    try {
      expect(r.check({})).toBe(false);
    } finally {
      delete Object.prototype.approved;
    }
  });

  test("an argument is evaluated even if the function ignores it, and held to its type", () => {
    expect(evaluate("first(true, p.absent)", {}, {}, "fn first(a, b) = a")).toBe("error");
    expect(evaluate("whole(p.x)", { x: 1.5 }, {}, "fn whole(n: int) = n > 0")).toBe("error");
    expect(evaluate("whole(p.x * 2)", { x: 1.5 }, {}, "fn whole(n: int) = n > 0")).toBe("true");
  });
});

test.each([
  ["true or p.absent", {}],
  ["not (false and p.absent)", {}],
  ["(p.x ? 1 : p.absent) == 1", { x: true }],
  ["p.x.any(i => i == 1)", { x: [1, "later"] }],
  ["1 in p.x", { x: [1, "later"] }],
  ["not (2 < 1 < p.absent)", {}],
  ["not has(p.a.b.c) and not has(p.n.b) and not has(p.n)", { n: null }],
  ["(p.a.b ?? 7) == 7 and (p.z ?? 7) == 0", { z: 0 }],
  ["not has(p.constructor) and not has(p.x[3]) and has(p.x[0].y)", { x: [{ y: false }] }],
  ["p.__proto__ == 1", JSON.parse('{"__proto__": 1}')],
  ['{ "__proto__": p.x }.keys() == ["__proto__"]', { x: { a: 1 } }],
  [
    "not (present(p.a) or present(p.b) or present(p.c) or present(p.d)) and present(p.e)",
    { a: "", b: [], c: {}, e: 0 },
  ],
  ["p.x != null and p.n == null and p.n is null", { x: 1, n: null }],
  ['"a" in p.x and "toString" not in p.x', { x: { a: 1 } }],
  ["p.x == { b: [1, 2], a: 1 }", { x: { a: 1, b: [1, 2] } }],
  ['p.a + p.b == "xy" and p.c + p.c == 2', { a: "x", b: "y", c: 1 }],
  ["[...p.x, 3] == [1, 2, 3] and { ...p, y: 2 }.y == 2", { x: [1, 2], y: 1 }],
  ["p.x.filter((n, i) => i > 0).map(n => -n) == [-2, -3]", { x: [1, 2, 3] }],
  ["p.x.all(a => p.x.count(b => b == a) == 1)", { x: [1, 2, 3] }],
  ["(p.x.find(n => n > 5) ?? 0) == 0", { x: [1] }],
  ["p.x is int and not (p.y is int) and p.y * 2 is int", { x: 2, y: 1.5 }],
  ["len(p.x) == 2 and 3 > len(p.x) and p.y.word_count() == 2", { x: "😀a", y: " a\tb " }],
  ["p.a + p.b <= 0.3 and p.a + p.b == 0.3", { a: 0.1, b: 0.2 }],
  ["p.one / 3 * 3 == 1 and p.one / 3 != 0.3333333333333333", { one: 1 }],
  ["p.x.map(n => n * 0.1).sum() == 0.6 and p.x.map(n => n / 3).distinct()[0] * 3 == 1", { x: [1, 2, 3] }],
  [
    "p.big + 1 > p.big and p.huge * 10 / 10 == p.huge and p.tiny * p.tiny > 0",
    { big: 2 ** 53, huge: 1e308, tiny: 5e-324 },
  ],
  ["round(p.x, 2) == 1.01 and round(-2.5) == -3 and -7 % 3 == -1", { x: 1.005 }],
  ["max(p.a + p.b, 0.3) == min(0.3, abs(-p.a - p.b))", { a: 0.1, b: 0.2 }],
  [
    'time("2031-05-02") - time(p.t) == 1d and p.u.host() matches /^a\\.B$/i',
    { t: "2031-05-01T00:00:00Z", u: "https://a.b/c" },
  ],
])("%s holds on %j", (condition, proposal) => {
  expect(evaluate(condition, proposal)).toBe("true");
});

test("a null that a contract allows is only unequal", () => {
  const { r } = compile(`ruleset r(p: { owner: string | null }, s) { rule it { require p.owner != s.owner } }`);
  expect(r.check({ owner: null }, { owner: "kim" })).toBe(true);
  expect(r.check({ owner: "kim" }, { owner: null })).toBe(false);
});

test("an indexed search errs only where the loop would", () => {
  const orders = [
    ...Array.from({ length: 20 }, (_, id) => ({ id, total: id * 2 })),
    { total: 0 },
    { id: 21, total: 42 },
  ];
  const { r } = compile("ruleset r(p, s) { rule it { require s.orders.find(o => o.id == p.id).total == p.id * 2 } }");
  const state = anchor({ orders });
  const allowed = Array.from({ length: 23 }, (_, id) => r.check({ id }, state));
  expect(allowed).toEqual([...Array(20).fill(true), false, false, false]);
  expect(evaluate("s.orders.all(o => o.id != p.absent)", {}, { orders: [] })).toBe("true");
});

test("nothing is remembered of a state that can change", () => {
  const { r } = compile("ruleset r(p, s: { names: string[] }) { rule it { require p not in s.names } }");
  const state = { names: Array.from({ length: 50 }, (_, at) => `name ${at}`) };
  for (let call = 0; call < 50; call++) expect(r.check("new", state)).toBe(true);
  state.names.push("new");
  expect([r.check("new", state), r.validate("new", state).valid]).toEqual([false, false]);
});

test.each([
  [
    ["a.c", "(x"],
    [true, false, false],
  ],
  [[], [true, true, true]],
  [[""], [false, false, false]],
  [
    ["zzz", 1],
    [false, false, false],
  ],
])("a search for the words %j gives the same answers once it is prepared", (words, expected) => {
  const { r } = compile("ruleset r(p, s) { rule it { require not s.words.any(word => p.contains(word)) } }");
  const state = anchor({ words });
  for (let round = 0; round < 10; round++)
    expect(["abc", "a.c", "f(x)"].map((text) => r.check(text, state))).toEqual(expected);
});
