import { describe, expect, test } from "vitest";
import { codesOf } from "./support.ts";

const CONTRACTS = `
contract Read { type: "read", path: string }
contract Write { type: "write", path: string, text: string }
contract Fetch { type: "fetch", url: string }
type Action = Read | Write | Fetch
contract Tree { value: int, children: Tree[] = [] }
contract P {
  action: Action
  actions: Action[]
  note?: string
  size: number | null
  id: string | int
  count: int = 1
  owner?: { name: string, email?: string }
  items: { sku: string, price?: number }[]
  limits: map<number>
  extra: any
  result: { ok: true, value: int } | { ok: false, error: string }
  tree: Tree
  in: string
  "first name": string
}
fn _has_note(p: P) = has(p.note)
fn _has_owner(x) = has(x.owner)
`;

const inRuleset = (body: string): string[] => codesOf(`${CONTRACTS} ruleset r(p: P, s) { ${body} }`);
const requiring = (condition: string): string[] => inRuleset(`rule a { require ${condition} }`);

describe("a sensible condition compiles cleanly", () => {
  test.each([
    'has(p.note) and p.note != ""',
    "not has(p.note) or len(p.note) < 5",
    "present(p.note) ? len(p.note) < 5 : true",
    "has(p.owner.email) and p.owner.name != p.owner.email",
    '(p.owner.email ?? p.note ?? "") != ""',
    '"note" in p and p.note != ""',
    '_has_note(p) and p.note != ""',
    '_has_owner(p) and p.owner.name != ""',
    "p.count > 0 and p.size > 0 and p.size != null",
    "p.id is string ? len(p.id) > 0 : p.id > 0",
    'p.action.type == "fetch" ? p.action.url != "" : p.action.path != ""',
    '"fetch" == p.action.type or p.action.path != ""',
    'p.action.type not in ["read", "write"] or p.action.path != ""',
    '(p.action.type == "read" or p.action.type == "write") and p.action.path != ""',
    'p.action.type == "read" and p.action.type in ["read", "fetch"]',
    'has(p.action.url) ? p.action.url != "" : p.action.path != ""',
    'p.action.type == "read" and not has(p.action.url)',
    'p.result.ok ? p.result.value > 0 : p.result.error != ""',
    'p.actions.filter(a => a.type == "write").all(a => a.text != "")',
    "p.items.filter(i => has(i.price)).map(i => i.price).sum() < 5",
    "p.items.all((item, i) => not has(p.items[i].price) or p.items[i].price > 0)",
    '(p.items.find(i => i.sku == "a").price ?? 0) > p.limits[p.items[0].sku]',
    'p.extra.a[0].b.lower() == s.c + "d"',
    "p.tree.children.all(c => c.children.all(d => d.value > 0))",
    'p.in == p["first name"]',
    "({ a: 1 }.b ?? 2) == { ...p.limits }.c",
    "[].all(x => x.a) and [1, ...s.more].sum() > min(p.limits.values())",
    'time("2031-05-01") + 7d > s.now',
    "s.a.matches / 2 > 1 and s.b matches /[/]\\//i",
  ])("%s", (condition) => expect(requiring(condition)).toEqual([]));
});

describe("a guard reaches", () => {
  test.each([
    ["from when to require", 'rule a { when has(p.note) require p.note != "" }'],
    ["a let that is used after it", "rule a { let n = len(p.note) when has(p.note) require n > 0 }"],
    ["through a let", 'let noted = has(p.note) rule a { when noted require p.note != "" }'],
    ["through an alias", 'let o = p.owner rule a { when has(o) require o.name != "" }'],
    ["a let that reads a union", 'let u = p.action.url rule a { when p.action.type == "fetch" require u != "" }'],
    ["past a gate", 'gate rule g { require has(p.note) } rule a { require p.note != "" }'],
    ["past a gate that denies", 'gate rule g { when not has(p.note) deny "No" } rule a { require p.note != "" }'],
    ["a loop's item", 'rule a { for x in p.actions when x.type == "fetch" require x.url != "" }'],
  ])("%s", (_, body) => expect(inRuleset(body)).toEqual([]));

  test("is not needed in a message", () => {
    expect(inRuleset('rule a { require p.count > 0 else "{p.note} {p.owner.email}" }')).toEqual([]);
  });
});

describe("a guard does not reach", () => {
  test.each([
    ["the other branch", 'rule a { require has(p.note) or p.note != "" }'],
    ["past an or", 'rule a { when has(p.note) or p.count > 1 require p.note != "" }'],
    ["a deeper field", 'rule a { when has(p.owner) require p.owner.email != "" }'],
    ["another item", "rule a { require has(p.items[0].price) and p.items[1].price > 0 }"],
    ["a namesake", "rule a { for i in p.items when has(i.price) require p.items.all(i => i.price > 0) }"],
    ["past a plain rule", 'rule g { require has(p.note) } rule a { require p.note != "" }'],
    ["past a gate that may not apply", 'gate rule g { when s.x require has(p.note) } rule a { require p.note != "" }'],
  ])("%s", (_, body) => expect(inRuleset(body)).toEqual(["unguarded-read"]));
});

test("words that are keywords only in one place are names elsewhere", () => {
  const source = `
    const mode = 1
    const max = 2
    fn test(type, from) = type + from
    ruleset commands(program, default) { rule deny { for risk in program require test(mode, risk) < max(max, default) } }`;
  expect(codesOf(source)).toEqual([]);
});

test("a library's declarations are not unused", () => {
  expect(codesOf("const A = 1\nfn f(x) = x\ntype T = string")).toEqual([]);
});

test("a recursive default that ends is accepted", () => {
  expect(
    codesOf('contract Leaf { kind: "leaf" }\ncontract Node { kind: "node", left: Node | Leaf = { kind: "leaf" } }'),
  ).toEqual([]);
});

test("a default may call a function whose types are declared later", () => {
  const source = "contract C { n: int = f({ a: { b: 1 } }) } fn f(x: A) = 1 contract A { a: B } contract B { b: int }";
  expect(codesOf(source)).toEqual([]);
});

describe("a tag narrows what a let read below it", () => {
  const CALL =
    'type Call = { k: "a" args: { x: int } all: { x: int }[] } | { k: "b" args: { y: int } all: { y: int }[] }';
  const inRule = (body: string): string[] => codesOf(`${CALL} ruleset r(c: Call) { rule a { ${body} } }`);

  test.each([
    'let x = c.args.x when c.k == "TAG" require x > 1',
    'let args = c.args when c.k == "TAG" require args.x > 1',
    'let args = c.args let x = args.x when c.k == "TAG" require x > 1',
    'let x = c.all[0].x when c.k == "TAG" require x > 1',
  ])("%s", (body) => {
    expect(inRule(body.replace("TAG", "a"))).toEqual([]);
    expect(inRule(body.replace("TAG", "b"))).toHaveLength(1);
  });
});

test("rules that always apply do not repeat one another", () => {
  expect(codesOf('ruleset r(p) { rule a { deny "Closed" } rule b { deny "Call us" } }')).toEqual([]);
});
