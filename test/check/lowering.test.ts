import { describe, expect, test } from "vitest";
import type { Rule, Ruleset } from "../../compiler/ir/program.ts";
import { compile } from "../../src/library/compile.ts";
import { analyzed, codesOf, programOf, withoutSpans } from "./support.ts";

const literal = (value: unknown) => ({ kind: "literal", value });
const variable = (name: string) => ({ kind: "variable", name });

function ruleOf(body: string, before = "", params = "a, b"): Rule {
  const { declarations } = programOf(`${before} ruleset r(${params}) { rule x { ${body} } }`);
  return (declarations.find(({ id }) => id === "r") as Ruleset).members[0] as Rule;
}
const lowered = (source: string): unknown => withoutSpans(ruleOf(`let _v = ${source} require true`).bindings[0]?.value);

describe("precedence", () => {
  test.each([
    ["a or b and not a == b", "a or (b and (not (a == b)))"],
    ["a ?? 1 + 2 < b", "(a ?? (1 + 2)) < b"],
    ["a ?? b ?? 1", "a ?? (b ?? 1)"],
    ["a - b - -a.c * 2 % 3", "(a - b) - (((-(a.c)) * 2) % 3)"],
    ["a ? b : a ? 1 : 2", "a ? b : (a ? 1 : 2)"],
    ["a not in b ?? []", "not (a in (b ?? []))"],
    ["not a is string and b", "(not (a is string)) and b"],
    ['a["b"]', "a.b"],
    ["{ a, b, }", "{ a: a, b: b }"],
  ])("%s", (bare, spelledOut) => expect(lowered(bare)).toEqual(lowered(spelledOut)));

  test("comparisons chain unless they are bracketed", () => {
    expect(lowered("1 <= a < 5")).toMatchObject({ operators: ["<=", "<"] });
    expect(lowered("(1 <= a) == b")).toMatchObject({ operators: ["=="] });
  });
});

test.each([
  ["90s", 90_000],
  ["1.1h", 3_960_000],
  ["7d", 604_800_000],
  ["250ms", 250],
  ["1_000.5e1", 10_005],
  ["-2", -2],
  ['"a\\n\\u00e9\\"\\\\"', 'a\né"\\'],
  ["`a\\n{b}`", "a\\n{b}"],
])("the literal %s", (source, value) => expect(lowered(source)).toEqual(literal(value)));

test("a message is text and expressions", () => {
  const { message } = ruleOf('deny "{{x}} {a}\\n{ { k: `}` }.k }"');
  expect(withoutSpans(message)).toMatchObject(["{x} ", variable("a"), "\n", { kind: "field", name: "k" }]);
});

test.each([
  ["p.maybe == p.sure", [true, undefined]],
  ["p.sure != null", [undefined, true]],
  ["p.deep == s", [true, undefined]],
  ["s == { a: [null] }", [undefined, true]],
  ['s in ["a", null]', [true, true]],
  ["s in NONE", [true, true]],
  ["s in p.deep.list", [undefined, true]],
  ['(p.maybe ?? "") == s', [undefined, undefined]],
])("only a declared or written null is nullable: %s", (condition, expected) => {
  const before =
    "const NONE = [null] contract P { maybe: string | null, sure: string, deep: { list: (int | null)[] } }";
  const { require } = ruleOf(`require ${condition}`, before, "p: P, s");
  const sides =
    require.kind === "in" ? [require.item, require.collection] : require.kind === "compare" ? require.operands : [];
  expect(sides.map(({ nullable }) => nullable)).toEqual(expected);
});

test("a contract carries its annotations, defaults and docs", () => {
  const { declarations } = programOf(`
    const MOST = 2 * 5
    type Code = string @length(1, 9)
    /// An item.
    /// On two lines.
    contract Item {
      /// How many.
      count: int @range(-1, MOST) @alias("n") @alias("qty") @exact = MOST - 1 /// Not a doc.
      code?: Code | null @length(2, 20)
      ...
    }`);
  expect(withoutSpans(declarations.at(-1))).toEqual({
    kind: "contract",
    id: "Item",
    name: "Item",
    doc: "An item.\nOn two lines.",
    shape: {
      kind: "object",
      rest: { kind: "any" },
      fields: [
        {
          name: "count",
          shape: { kind: "number", integer: true, min: -1, max: 10 },
          aliases: ["n", "qty"],
          exact: true,
          default: 9,
          doc: "How many.",
        },
        {
          name: "code",
          shape: { kind: "union", options: [{ kind: "string", minLength: 2, maxLength: 9 }, { kind: "null" }] },
          optional: true,
        },
      ],
    },
  });
});

test("imports are flattened once, and namesakes get ids of their own", () => {
  const files = {
    "a.shield": 'import { BASE } from "./base.shield"\nconst LIMIT = BASE\ncontract Theirs {}\ntest "theirs" {}',
    "base.shield": "const BASE = 1",
  };
  const source = `import { LIMIT as THEIRS } from "./a.shield"
    import { BASE } from "./base.shield"
    ruleset r(p) { rule x { require p < LIMIT } }
    const LIMIT = THEIRS + BASE`;
  const { declarations, exports, tests } = programOf(source, files);
  expect(declarations.map(({ id }) => id)).toEqual(["BASE", "LIMIT$2", "Theirs", "LIMIT", "r"]);
  expect({ exports, tests }).toEqual({ exports: ["r"], tests: [] });
});

describe("JSON files", () => {
  const source = 'test "t" { let _f = json("./f.json") }';

  test("a fixture lowers to literals", () => {
    const { tests } = programOf(source, { "f.json": '\uFEFF{"__proto__": [1]}' });
    const entries = [{ key: "__proto__", value: { kind: "list", items: [{ value: literal(1) }] } }];
    expect(withoutSpans(tests[0]?.steps[0])).toMatchObject({ value: { kind: "object", entries } });
  });

  test("a policy compiles where its tests' fixtures are not deployed", () => {
    const tested = 'ruleset r(p) { rule x { require p } } test "t" { expect r(json("./f.json").p).valid }';
    expect(compile(tested).rulesets.r?.check(true)).toBe(true);
    expect(codesOf(tested)).toEqual(["unresolved-import"]);
  });

  test.each(["{", "1e999", `${"[".repeat(5000)}${"]".repeat(5000)}`])("a bad fixture is refused (%#)", (text) => {
    expect(codesOf(source, { "f.json": text })).toEqual(["invalid-json"]);
  });

  test("an imported schema types its fields", () => {
    const schema = {
      type: "object",
      properties: { part: { $ref: "#/$defs/part" } },
      required: ["part"],
      $defs: { part: { type: "object", properties: { size: { type: "number" } }, additionalProperties: false } },
    };
    const policy = 'contract C from "./c.json" ruleset r(c: C) { rule x { require c.part.size > c.part.sise } }';
    expect(codesOf(policy, { "c.json": JSON.stringify(schema) })).toEqual(["unguarded-read", "unknown-field"]);
  });
});

test("a byte order mark and CRLF change nothing", () => {
  const source = '/// Doc\nconst A = `one\ntwo`\n// Note\nruleset r(p) {\n  rule x { require p == A else "{p}" }\n}\n';
  expect(programOf(`\uFEFF${source.replaceAll("\n", "\r\n")}`)).toEqual(programOf(source));
});

test("the tables describe a half-typed file", () => {
  const { tables, program } = analyzed("contract P { a: int }\nruleset r(p: P) { rule x { require abs(p. } }");
  const owner = [...tables.expressions].find(([node]) => node.kind === "reference");
  expect(program).toBeUndefined();
  expect(owner && tables.types.options(owner[1])).toMatchObject([{ fields: [{ name: "a" }] }]);
  expect(owner && tables.symbols.get(owner[0])).toMatchObject({ kind: "parameter", name: "p" });
});
