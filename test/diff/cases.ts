import type { Relation } from "../../src/author/diff/change.ts";

/** The old body of a ruleset or a condition, the new one, and how the second relates to the first. */
export type Case = readonly [before: string, after: string, relation: Relation];

export const CONTRACTS = `
contract Line { sku: string, price: number @min(0), qty: int @min(1) = 1, tags: string[] = [] }
contract P {
  a: number, b: number, n: int, s: string, t: string, flag: bool, route: "oral" | "iv" | "im"
  note?: string, limit: number | null, lines: Line[], xs: number[]
}
contract S { max: number, names: string[], caps: map<number>, dir: string, now: number }
`;

export const TYPED: readonly Case[] = [
  ["p.a <= s.max", "p.a <= s.max + 1", "looser"],
  ["p.a <= s.max", "p.a < s.max", "stricter"],
  ["p.a <= s.max", "p.a <= s.max * 1.1", "changed"],
  ["p.a <= s.max", "not (s.max < p.a)", "equivalent"],
  ['p.s.within("/srv/app")', 'p.s.within("/srv")', "looser"],
  ['not p.s.within("/srv/app", s.dir)', 'not p.s.within("/srv", s.dir)', "stricter"],
  ['p.s.within("/srv/app")', 'p.s.within("/srv/apple")', "changed"],
  ["time(p.s) - time(p.t) <= 2h", "time(p.s) - time(p.t) <= 3h", "looser"],
  ['p.s.host().ends_with(".x.org")', 'p.s.host().ends_with("x.org")', "looser"],
  ['not p.s.lower().contains("drop")', '["drop", "wipe"].all(w => not p.s.lower().contains(w))', "stricter"],
  ["p.a <= 0.3", "p.a <= 0.1 + 0.2", "equivalent"],
  ["p.n < 5", "p.n <= 4", "equivalent"],
  ["p.a < 5", "p.a <= 4", "stricter"],
  ["p.a / 3 * 3 <= 7", "p.a <= 7", "equivalent"],
  ["p.a / p.b >= 0 or true", "true", "looser"],
  ["p.n * p.a <= 100", "p.a * p.n <= 50", "stricter"],
  ["p.n % 2 == 0", "p.n % 2 != 1", "looser"],
  ["p.n % 4 == 0", "p.n % 2 == 0", "looser"],
  ["abs(p.a) <= 5", "-5 <= p.a <= 5", "equivalent"],
  ["max(p.a, p.b) <= 5", "p.a <= 5 and p.b <= 5", "equivalent"],
  ["round(p.a) >= -2", "p.a > -2.5", "equivalent"],
  ["round(p.a, 1) <= 1", "p.a <= 1", "stricter"],
  ["floor(p.a) <= 2", "ceil(p.a) <= 2", "stricter"],
  ['p.route != "im"', 'p.route in ["oral", "iv"]', "equivalent"],
  ['p.route.upper() == "IV"', 'p.route == "iv"', "equivalent"],
  ['p.s in ["a", "b"]', 'p.s in ["b", "c"]', "changed"],
  ['p.s == "é😀\\\\u{41}\\""', 'p.s == "é😀A\\""', "changed"],
  ["has(p.note)", "present(p.note)", "stricter"],
  ['(p.note ?? "x") == "x"', "not has(p.note)", "stricter"],
  ["(p.limit ?? 0) <= 5", "p.limit == null or p.limit <= 5", "equivalent"],
  ["len(p.s) <= 2000", "len(p.s) <= 3000", "looser"],
  ["len(p.s) > 0", 'p.s != ""', "equivalent"],
  ['p.s.starts_with("ab")', "p.s matches /^ab/", "equivalent"],
  ['p.s.contains("drop")', "p.s matches /drop/i", "looser"],
  ['p.s.ends_with("@a.com")', 'p.s.ends_with("a.com")', "looser"],
  ['p.s + "x" == "ax"', 'p.s == "a"', "equivalent"],
  ["p.s matches /^[A-Z]{1,5}$/", "p.s matches /^[A-Z]{1,4}$/", "stricter"],
  ["p.s matches /^[A-Z]{1,5}$/", "p.s matches /^[A-Z]+$/ and len(p.s) <= 5", "equivalent"],
  ["p.s matches /^\\d+$/", "p.s matches /^[0-9][0-9]*$/", "equivalent"],
  ["p.s matches /^[a-z]*$/", "not (p.s matches /[^a-z]/)", "equivalent"],
  ["p.s matches /^a|b$/", "p.s matches /^(a|b)$/", "stricter"],
  ["p.s matches /(^a|^b)c/", "p.s matches /^[ab]c/", "equivalent"],
  ["p.s matches /\\bdrop\\b/", "p.s matches /drop/", "looser"],
  ["p.s matches /\\b(drop|kill)\\b/i", "p.s matches /\\bdrop\\b/i", "stricter"],
  ["p.s matches /a$/", "p.s matches /\\ba/", "changed"],
  ["p.s matches /^a$/m", "p.s matches /^b$/m", "changed"],
  ['p.s.lower() == "yes"', 'p.s == "yes"', "stricter"],
  ['p.s.trim().lower() in ["a", "b"]', 'p.s.trim().lower() in ["a", "b", "c"]', "looser"],
  ["p.s.lower() == p.t.lower()", "p.s == p.t.lower()", "stricter"],
  ["p.s.word_count() <= 100", "p.s.word_count() < 100", "stricter"],
  ['len(p.s.split(",")) <= 3', 'len(p.s.split(",")) <= 2', "stricter"],
  ['p.s.host() in ["a.com"]', 'p.s.host() in ["a.com", "b.com"]', "looser"],
  ['p.s.within("/srv")', 'p.s.within("/srv") or p.s.within("/tmp")', "looser"],
  ["s.now - time(p.s) <= 30d", "s.now - time(p.s) <= 31d", "looser"],
  ["p.s in s.names", "s.names.any(name => name == p.s)", "equivalent"],
  ["p.s not in s.names", "s.names.all(name => name != p.s)", "equivalent"],
  ["p.s in s.names", 'p.s in s.names or p.s == "root"', "looser"],
  ["p.s in s.names", 'p.s in [...s.names, "root"]', "looser"],
  ["p.s in s.names", "p.t in s.names", "changed"],
  ["p.s in s.caps and p.a <= s.caps[p.s]", "p.a <= (s.caps[p.s] ?? 0)", "looser"],
  ["p.s in s.caps", "p.s in s.caps.keys()", "equivalent"],
  ["s.caps.values().all(x => x > 1)", "s.caps.values().all(x => x > 2)", "stricter"],
  ["p.xs.all(x => x > 0)", "p.xs.all(x => x >= 0)", "looser"],
  ["p.xs.all(x => x > 0)", "not p.xs.any(x => x <= 0)", "equivalent"],
  ["p.xs.all(x => x > 0)", "p.xs.any(x => x > 0)", "changed"],
  ["p.xs.count(x => x > 5) == 0", "p.xs.all(x => x <= 5)", "equivalent"],
  ["p.xs.count(x => x > 5) <= 3", "p.xs.count(x => x > 6) <= 3", "looser"],
  ["p.xs.count(x => x > 5) <= 30", "len(p.xs.filter(x => x > 5)) < 30", "stricter"],
  ["len(p.xs) <= 50", "len(p.xs) <= 100", "looser"],
  ["p.xs.sum() <= 100", "p.xs.sum() <= 200", "looser"],
  ["p.xs.sum() <= 100", "p.xs.all(x => x <= 100)", "changed"],
  ["p.lines.map(l => l.price).sum() <= 9", "p.lines.all(l => l.price <= 9)", "looser"],
  ["p.lines.map(l => l.price * l.qty).sum() <= s.max", "p.lines.map(l => l.price).sum() <= s.max", "looser"],
  ['p.lines.all(l => "x" not in l.tags)', 'p.lines.all(l => l.tags.all(t => t != "x" and t != "y"))', "stricter"],
  ["p.lines.all(l => l.sku in s.names)", "p.lines.all(l => l.sku in s.names or l.price == 0)", "looser"],
  ["max(p.xs) <= 5", "p.xs.all(x => x <= 5)", "looser"],
  ["p.xs[-1] > 0", "p.xs[len(p.xs) - 1] > 0", "equivalent"],
  ["p.xs[-1] > 0", "p.xs[0] > 0", "changed"],
  ["has(p.xs[-1])", "len(p.xs) > 0", "equivalent"],
  ["p.xs[0] > 0", "len(p.xs) > 0 and p.xs.all(x => x > 0)", "stricter"],
  ["p.xs.all((x, i) => i < 3)", "p.xs.all((x, i) => i < 4)", "looser"],
  ["p.xs.slice(0, 2).all(x => x > 0)", "p.xs.all(x => x > 0)", "stricter"],
  ["len(p.xs.distinct()) == len(p.xs)", "true", "looser"],
  ["(p.xs.find(x => x > 1) ?? 0) < 5", "p.xs.all(x => x < 5)", "stricter"],
  ["p.xs == [1, 2]", "len(p.xs) == 2", "looser"],
  ["({ a: 1, b: 2 }[p.s] ?? 0) > 0", 'p.s in ["a", "b"]', "equivalent"],
  ["{ ...p, a: 1 }.a == 1", "true", "equivalent"],
];

export const UNTYPED: readonly Case[] = [
  ["p.a <= s.max", "p.a <= s.max + 1", "looser"],
  ["p.a <= 5", "not (p.a > 5)", "equivalent"],
  ["p.a > 0 or p.b > 0", "p.b > 0 or p.a > 0", "changed"],
  ["p.a > 0 and p.b > 0", "p.b > 0 and p.a > 0", "equivalent"],
  ["p.a > 0 or p.a <= 0", "true", "looser"],
  ["p.a + p.b == p.b + p.a", "p.a - p.b == p.a - p.b", "stricter"],
  ['p.a != "x"', 'p.a is string and p.a != "x"', "equivalent"],
  ["p.a != null", "has(p.a)", "equivalent"],
  ["p.a == null", "not has(p.a)", "looser"],
  ["p.a is int", "p.a is number", "looser"],
  ["has(p.a.b)", "present(p.a.b)", "stricter"],
  ["not has(p.a.b)", "not has(p.a)", "stricter"],
  ["p.a not in []", "true", "looser"],
  ['p.a in ["x", "y"]', 'p.a == "y" or p.a == "x"', "equivalent"],
  ["p.a in s.list", "s.list.any(i => i == p.a)", "stricter"],
  ["p.a not in s.list", 'p.a not in s.list and p.a != "x"', "stricter"],
  ["p.a == s.a", "p.a != s.a", "changed"],
  ["p.a == { b: [1] }", "p.a.b[0] == 1", "looser"],
  ["p.xs.all(x => x > 0)", "not p.xs.any(x => x <= 0)", "equivalent"],
  ["p.xs.any(x => x > 0)", "p.xs.count(x => x > 0) > 0", "stricter"],
  ["p.xs.sum() <= 10", "p.xs.sum() <= 20", "looser"],
  ["p.items.all(i => i.qty <= 10)", "p.items.all(i => i.qty <= 5)", "stricter"],
  ["len(p.a) <= 3", "len(p.a) <= 4", "looser"],
  ["p.a matches /^a+$/", "p.a matches /^a*$/", "looser"],
];

const A = "rule a { require p.a > 0";
const B = "rule b { require p.b > 0";

export const RULES: readonly Case[] = [
  [`${A} } ${B} }`, `${B} } ${A} else "other words" }`, "equivalent"],
  [`${A} } ${B} }`, `${A} }`, "looser"],
  [`${A} }`, `${A} else confirm "x" }`, "looser"],
  [`${A} else warn "x" }`, `${A} else confirm "x" }`, "stricter"],
  [`${A} } ${B} else warn "x" }`, `${A} }`, "equivalent"],
  [`${A} } ${B} }`, `gate ${A} } ${B} }`, "equivalent"],
  [`${A} else confirm "x" } ${B} }`, `gate ${A} else confirm "x" } ${B} }`, "looser"],

  // An error denies, even in a rule that only asks for confirmation.
  ['rule a { require p.a > 0 and false else confirm "x" }', 'rule a { confirm "x" }', "looser"],
  ["rule a { when p.a > 0 require p.b > 0 }", "rule a { require not (p.a > 0) or p.b > 0 }", "equivalent"],
  ["rule a { for x in p.xs require x > 0 }", "rule a { require p.xs.all(x => x > 0) }", "equivalent"],
  ["rule a { for x in p.xs require x > 0 }", "rule a { for x, i in p.xs when i > 0 require x > 0 }", "looser"],
  [
    'rule a { for x in p.xs require x > 0 else confirm "x" }',
    'rule a { require p.xs.all(x => x > 0) else confirm "x" }',
    "looser",
  ],
];

/** Two versions of a contract's fields. */
export const FIELDS: readonly Case[] = [
  ["a: number", "a: int", "stricter"],
  ["a: number @max(5)", "a: number @range(1, 6)", "changed"],
  ["a: number", "a: number, b?: string", "looser"],
  ["a: number", "a: number, b: string", "changed"],
  ["a: number", "a: number ...", "looser"],
  ["a: number", "a: number = 1", "looser"],
  ["a: number, b: bool", 'b: bool, a: number @alias("c")', "equivalent"],
  ['a: "x" | "y"', 'a: "y" | "x" | null', "looser"],
  ["a: string @length(1, 80)", "a: string @length(1, 500)", "looser"],
  ['a: string @format("email")', "a: string", "looser"],
  ["a: string @pattern(/^a/)", "a: string @pattern(/^ab/)", "stricter"],
  ["a: int[] @length(0, 10)", "a: number[] @length(0, 10)", "looser"],
  ["a: map<int>", "a: map<number>", "looser"],
  ["a: { b: int }[]", "a: { b: int, c?: any }[]", "looser"],
  ['a: { k: "x", v: int } | { k: "y" }', 'a: { k: "x", v: int }', "stricter"],
];

const ruleset = (params: string, body: string): string => `ruleset r(${params}) { ${body} }`;

/** Each table, with the policy that a version in it stands for. */
export const TABLES = {
  typed: [TYPED, (it: string) => CONTRACTS + ruleset("p: P, s: S", `rule a { require ${it} }`)],
  untyped: [UNTYPED, (it: string) => ruleset("p, s", `rule a { require ${it} }`)],
  rules: [RULES, (it: string) => ruleset("p", it)],
  contracts: [FIELDS, (it: string) => `contract r { ${it} }`],
} as const;
