// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the habit is what is tested.
import { expect, test } from "vitest";
import { compile } from "../../src/index.ts";
import { codesOf } from "./support.ts";

const inRule = (body: string) => codesOf(`const LIMIT = 1  ruleset r(p) { rule a { when LIMIT > p.n ${body} } }`);

test.each([
  'require p.k != "team-{p.t}"',
  'require p.k != "${p}"',
  'require p.k not in ["a", "{{ LIMIT }}"]',
  'require p.k.starts_with("{len(p.xs)}")',
  'deny "Too many: ${p.n}"',
  'deny "Too many: ${ p.n }"',
  'require not p.k matches "/drop/i"',
  'require not p.k matches "\\bdrop\\b"',
  "require p.cpu <= 500m",
  "require p.cpu <= 1_500m",
])("%s is suspicious", (body) => expect(inRule(body)).toEqual(["suspicious-literal"]));

test.each([
  "require p.k != `team-{p.t}`",
  'require p.k not in ["{}", "${HOME}", "/users/{id}", "{\\"p\\": 1}"]',
  'deny "Costs \\u0024{p.n}, or $5"',
  'require p.k matches "/admin/" and p.k matches `\\bdrop\\b`',
  String.raw`require p.k.lower() matches /\S\p{Lu}[A-Z]X?(?<Name>a)/u and p.k.lower() matches /DROP/i`,
  "require p.k.lower() matches /DROP|drop/ and p.url.host() matches `^\\S.*[.]org`",
  "require p.age <= 90m + 500min + 500ms + 500h",
])("%s is not", (body) => expect(inRule(body)).toEqual([]));

test.each([
  'p.role.lower() != "Admin"',
  '"drop" != p.sql.upper()',
  'not p.sql.lower().contains("DROP")',
  'p.url.host() not in ["example.org", "*.example.org"]',
  'p.url.host() != "https://example.org"',
  'p.url.host() != "example.org:8080"',
  "not p.sql.lower() matches /DROP|DELETE/",
  'not p.sql.upper() matches "^drop"',
  'p.url.url().scheme != "http:"',
  'p.url.url().host != "Example.org"',
  'local(p.now, "UTC").weekday not in [6, 0]',
])("%s never matches", (condition) => expect(inRule(`require ${condition}`)).toEqual(["suspicious-comparison"]));

test("a text that can match is not reported", () => {
  expect(inRule('require p.url.host() in ["[::1]", "a.example"] and p.s.lower().ends_with("é 1")')).toEqual([]);
});

test("outside a test, a list with an impossible item still compiles", () => {
  expect(codesOf('fn f(tags: ("a" | "b")[]) = tags != ["c"]')).toEqual(["suspicious-comparison"]);
});

test("min is minutes", () => {
  expect(compile("ruleset r(p) { rule a { require p == 2min } }").r.check(120_000)).toBe(true);
});

const inTest = (body: string) =>
  codesOf(`contract Item { id: int }
    ruleset inner(item: Item) { rule low { require item.id < 5 } }
    ruleset r(p) { rule named { require has(p.name) } include inner(p.item) }
    commands c { deny "rm" }
    test "t" { let v = r({}) ${body} expect v.valid }`);

test.each([
  'expect "typo" not in r({}).failed',
  'expect "low" not in v.failed',
  'expect v.failed != ["typo"]',
  'expect ["named", "typo"] != v.failed',
  'expect v.failed.all(name => name != "typo")',
  'expect not v.results.any(it => it.rule == "typo")',
  'expect v.decision != "denied"',
  'expect c("ls").decision != "block"',
  'expect Item("{}").status != "ok"',
])("a test cannot name what cannot occur: %s", (body) => expect(inTest(body)).toEqual(["not-in-enum"]));

test("but it can name every cause", () => {
  const names = ["named", "inner.low", "inner.Item", "state", "r"];
  expect(inTest(names.map((name) => `expect "${name}" not in v.failed`).join(" "))).toEqual([]);
});
