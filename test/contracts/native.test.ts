import { execFileSync } from "node:child_process";
import { afterEach, describe, expect, test } from "vitest";
import { MAX_DEPTH } from "../../runtime/json.ts";
import { compile } from "../../src/library/compile.ts";
import { ROOT } from "../support/index.ts";
import { filled, messages, native, nest } from "./support.ts";

const order = native(`
  /// One order.
  contract C {
    /// As printed on the label.
    sku: string @length(1, 4) @pattern(/^[A-Z😀]+$/u)
    count: int @range(1, 5) = 1
    route: "air" | "sea" | null
    contact?: string @format("email")
    lines?: Line[] @length(1, 3)
    prices?: map<number>
  }
  contract Line { note: string = "none"  ... }
`);
const valid = { sku: "AB", route: "air" };

describe("is, and the reasons against a value", () => {
  test.each<[object, string[]]>([
    [{}, []],
    [{ sku: "😀😀😀😀", route: null, contact: undefined, lines: [{ other: 1 }], prices: { a: 1.5 } }, []],
    [{ sku: undefined }, ["sku is missing (expected a string)"]],
    [{ sku: "ABCDE" }, ['sku must have a length of from 1 to 4, got "ABCDE"']],
    [{ sku: "a\nb" }, ['sku must match /^[A-Z😀]+$/u, got "a\\nb"']],
    [
      { count: "2", route: "rail" },
      ['count must be an integer, got "2"', 'route must be "air", "sea" or null, got "rail"'],
    ],
    [{ count: 6 }, ["count must be from 1 to 5, got 6"]],
    [{ count: null }, ["count must be an integer, got null"]],
    [{ contact: "nobody" }, ['contact must be a valid email, got "nobody"']],
    [{ lines: [] }, ["lines must have a length of from 1 to 3, got 0"]],
    [{ lines: new Array(1) }, ["lines[0] is missing (expected an object)"]],
    [{ prices: { "a b": Number.NaN } }, ['prices["a b"] must be a number, got NaN']],
    [{ "x\n  2. forged": 1 }, ['["x\\n  2. forged"] is not a known field']],
    [JSON.parse('{"__proto__": 1}'), ["__proto__ is not a known field"]],
  ])("%j", (change, expected) => {
    expect(messages(order, { ...valid, ...change })).toEqual(expected);
    expect(order.is({ ...valid, ...change })).toBe(expected.length === 0);
  });

  test.each([null, undefined, "text", 1, [], new Map(), new Date(0), () => 1])("%o is not an object", (value) => {
    expect(native("contract C { ... }").is(value)).toBe(false);
  });

  test("the reasons are few, however many faults there are", () => {
    expect(messages(native("contract C { list: int[] }"), { list: Array(10_000).fill("x") })).toHaveLength(20);
  });

  test("a tagged union is explained by the option that the tag names", () => {
    const action = native(`contract C { do: { type: "move", to: string } | { type: "wait", seconds: int } | null }`);
    expect(action.is({ do: { type: "wait", seconds: 1 } })).toBe(true);
    expect(messages(action, { do: { type: "wait", to: "x", seconds: 1 } })).toEqual(["do.to is not a known field"]);
    expect(messages(action, { do: { type: "fly" } })).toEqual(['do.type must be "move" or "wait", got "fly"']);
  });
});

describe("only own properties exist", () => {
  const prototype = Object.prototype as Record<string, unknown>;
  afterEach(() => {
    delete prototype.route;
    delete prototype.count;
  });

  test("in any kind of object", () => {
    expect(order.is(Object.create(valid))).toBe(false);
    expect(order.is(Object.assign(Object.create(null), valid))).toBe(true);
    expect(order.is(Object.assign(Object.create({ count: "many" }), valid))).toBe(false);
  });

  test("when Object.prototype is polluted, even after the code is hot", () => {
    for (let round = 0; round < 100_000; round++) order.is(round % 2 ? valid : { sku: "AB" });
    Object.assign(prototype, { route: "air", count: 4 });
    const results = [order.is({ sku: "AB" }), order.is(valid), JSON.stringify(filled(order, valid))];
    expect(results).toEqual([false, true, '{"sku":"AB","count":1,"route":"air"}']);
  });

  test.each(["delete", "throw"])("with --disable-proto=%s", (mode) => {
    const script = `import { compile } from "./dist/index.js";
      const { is } = compile("contract C { a: int }").C;
      console.log(is({ a: 1 }), is(Object.create({ a: 1 })));`;
    const args = [`--disable-proto=${mode}`, "--input-type=module", "-e", script];
    expect(execFileSync(process.execPath, args, { cwd: ROOT, env: {}, encoding: "utf8" })).toBe("true false\n");
  });

  test("for fields named as those of Object.prototype", () => {
    const odd = native(`contract C { constructor: any  "__proto__"?: int  toString: int = 1 }`);
    expect(odd.is({})).toBe(false);
    expect(odd.is({ constructor: 1 })).toBe(true);
    const result = filled(odd, JSON.parse('{"constructor":1,"__proto__":2}'));
    expect(JSON.stringify(result)).toBe('{"constructor":1,"toString":1,"__proto__":2}');
  });
});

describe("recursion", () => {
  const chain = native("contract C { next?: C }");

  test("stops at the depth limit", () => {
    expect(chain.is(nest(MAX_DEPTH - 1, {}, (next) => ({ next })))).toBe(true);
    expect(
      messages(
        chain,
        nest(MAX_DEPTH, {}, (next) => ({ next })),
      ),
    ).toEqual(["next nests over 256 deep"]);
    const cycle: { next?: unknown } = {};
    cycle.next = cycle;
    expect(chain.is(cycle)).toBe(false);
  });

  test("does not try every combination of look-alike options", () => {
    const tree = native(
      `type T = null | { next: T, end: int } | { next: T, end: string, mark: int = 1 }  contract C { root: T }`,
    );
    const around = (core: unknown) => ({ root: nest(100, core, (next) => ({ next, end: "x" })) });
    expect(JSON.stringify(filled(tree, around(null))).match(/mark/g)).toHaveLength(100);
    expect(messages(tree, around(true))[0]).toMatch(/must be null or an object, got true$/);
  });
});

describe("defaults", () => {
  const settings = native(`
    contract Retry { times: int = 3 }
    contract C {
      retry: Retry = {}
      list?: Retry[]
      byName?: map<Retry>
      either?: Retry | Retry[] | null
      tagged?: { kind: "a", n: int = 1 } | { kind: "b", n: int = 2 }
    }
  `);

  test("are filled at any depth, in a copy", () => {
    const given = { list: [{ times: 1 }, {}], byName: { a: {} }, either: [{}], tagged: { kind: "b" } };
    const before = structuredClone(given);
    const three = { times: 3 };
    expect(filled(settings, given)).toStrictEqual({
      retry: three,
      list: [{ times: 1 }, three],
      byName: { a: three },
      either: [three],
      tagged: { kind: "b", n: 2 },
    });
    expect(given).toEqual(before);
  });

  test("cost no copy when none is absent", () => {
    const given = { retry: { times: 1 }, list: [{ times: 2 }], byName: { a: { times: 1 } }, either: null };
    expect(filled(settings, given)).toBe(given);
  });
});

describe("a state", () => {
  const { limits } = compile(`
    contract Account { cap: int @min(0) = 5  owners: map<{ age: int }> }
    ruleset limits(proposal, state: Account) { rule under { require proposal.n <= state.cap } }
  `).rulesets;

  test("may have extra keys at every depth", () => {
    expect(limits?.check({ n: 5 }, { extra: 1, owners: { a: { age: 1, extra: 2 } } })).toBe(true);
  });

  test("shows neither its values nor its maps' keys when it is refused", () => {
    const verdict = limits?.validate({ n: 1 }, { cap: -987, owners: { secretName: { age: "secretAge" } } });
    expect(verdict?.errors).toHaveLength(2);
    expect(JSON.stringify([verdict?.errors, verdict?.results])).not.toMatch(/secret|987/);
  });
});

test("a contract gives its JSON Schema", () => {
  expect(order.jsonSchema).toEqual({
    title: "C",
    description: "One order.",
    type: "object",
    properties: {
      sku: {
        description: "As printed on the label.",
        type: "string",
        minLength: 1,
        maxLength: 4,
        pattern: "^[A-Z😀]+$",
      },
      count: { type: "integer", minimum: 1, maximum: 5, default: 1 },
      route: { anyOf: [{ type: "string", enum: ["air", "sea"] }, { type: "null" }] },
      contact: { type: "string", format: "email" },
      lines: { type: "array", items: { $ref: "#/$defs/Line" }, minItems: 1, maxItems: 3 },
      prices: { type: "object", additionalProperties: { type: "number" } },
    },
    required: ["sku", "route"],
    additionalProperties: false,
    $defs: {
      Line: { type: "object", properties: { note: { type: "string", default: "none" } }, additionalProperties: true },
    },
  });
});
