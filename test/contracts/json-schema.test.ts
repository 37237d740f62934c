import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isExact } from "../../compiler/schema/lower.ts";
import { contract } from "../../src/library/contract.ts";
import { fieldListToSchema, isFieldList } from "../../src/library/field-list.ts";
import { load } from "../../src/library/load.ts";
import { scratch } from "../support/index.ts";
import { filled, messages, nest } from "./support.ts";

const object = (properties: object, more: object = {}) => ({ type: "object", properties, ...more });

describe("contract(schema)", () => {
  test.each<[object, unknown, string[]]>([
    [{ multipleOf: 0.01 }, 19.99, []],
    [{ multipleOf: 0.01 }, 19.991, ["The value must be a multiple of 0.01, got 19.991"]],
    [{ type: "integer", exclusiveMinimum: 0 }, 0, ["The value must be more than 0, got 0"]],
    [{ minimum: 0, exclusiveMaximum: 1 }, 1, ["The value must be at least 0 and less than 1, got 1"]],
    [{ type: "string", nullable: true }, null, []],
    [{ type: "string", pattern: "^\\d\\-\\d$" }, "1-2", []],
    [{ not: { pattern: "^(a+)+$" } }, `${"a".repeat(100)}!`, []],
    [{ not: { format: "uuid" } }, "x", []],
    [
      { uniqueItems: true },
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
      ["The value must not hold the same item twice"],
    ],
    [{ not: { uniqueItems: true } }, [new Map(), new Set()], ["The value holds something that is not JSON"]],
    [
      object({ "a/b": { prefixItems: [{ const: 1 }, { const: 2 }] } }),
      { "a/b": [1, 1] },
      ['["a/b"][1] must be 2, got 1'],
    ],
    [object({ a: { type: "string", default: "x" } }, { required: ["a"] }), {}, ["a is missing"]],
    [{ allOf: [object({ a: {} })], unevaluatedProperties: false }, { a: 1, b: 2 }, ["b is not a known field"]],
    [
      { anyOf: [object({ a: {} })], unevaluatedProperties: false },
      { constructor: 2 },
      ["constructor is not a known field"],
    ],
    [{ prefixItems: [{ minimum: 1 }], contains: {} }, [], ["The value must NOT have fewer than 1 items"]],
    [{ items: { contains: { const: 1 } } }, [[1], []], ["[1] must NOT have fewer than 1 items"]],
    [
      { anyOf: [{}, { patternProperties: { a: false } }], unevaluatedProperties: false },
      { a: 1 },
      ["a is not a known field"],
    ],
    [{ if: { prefixItems: [{ const: 1 }] }, unevaluatedItems: { type: "null" } }, [2], ["[0] must be null, got 2"]],
    [{ patternProperties: { "^x": {} }, additionalProperties: false }, { x1: 1, y: 2 }, ["y is not a known field"]],
  ])("%j on %j", (schema, value, expected) => {
    expect(messages(contract(schema), value)).toEqual(expected);
  });

  test.each<[unknown, RegExp]>([
    [null, /a JSON Schema is an object/],
    [{ type: "text" }, /"\/type" must be equal to one of the allowed values \(array, boolean/],
    [{ properties: { a: null } }, /"\/properties\/a" must be object/],
    [{ minimum: Number.NaN }, /schema\.minimum/],
    [{ $schema: "http://json-schema.org/draft-03/schema#" }, /only drafts 4, 6/],
    [{ $ref: "https://example.com/a.json" }, /none is ever fetched/],
    [{ $ref: "#/$defs/absent" }, /leads to no schema/],
    [{ anyOf: [{ $ref: "#" }] }, /would never end/],
    [{ $dynamicRef: "#a" }, /\$dynamicRef is not supported/],
    [JSON.parse('{"properties": {"__proto__": {}}}'), /__proto__ is not supported/],
    [{ contains: {}, unevaluatedItems: false }, /unevaluatedItems together with contains/],
    [{ pattern: "(a)\\1" }, /the pattern .* cannot be used/],
    [{ properties: 5 }, /"\/properties" must be object/],
    [{ properties: { a: { required: true } } }, /required" must be array/],
    [{ exclusiveMinimum: true }, /must be number/],
    [nest(5000, {}, (not) => ({ not })), /256/],
  ])("refuses schema %#", (schema, reason) => {
    expect(() => contract(schema as object)).toThrow(reason);
  });

  test("brings in the documents that it is given", () => {
    const schemas = { "https://example.com/id.json": { type: "integer" } };
    const imported = contract({ items: { $ref: "https://example.com/id.json" } }, { schemas });
    expect([imported.is([1]), imported.is(["1"])]).toEqual([true, false]);
    expect(contract(imported.jsonSchema).is(["1"])).toBe(false);
  });

  test("keeps its own copy of the schema", () => {
    const schema = { title: "Size", type: "number", minimum: 1 };
    const size = contract(schema);
    schema.minimum = 5;
    expect([size.name, size.is(2), size.jsonSchema.minimum]).toEqual(["Size", true, 1]);
    expect(contract(schema).policyHash).not.toBe(size.policyHash);
    expect(contract(size)).toBe(size);
  });

  test("fills only the defaults that fit their field and come to an end", () => {
    const schema = object({
      good: { default: 1 },
      bad: { type: "string", default: null },
      self: { $ref: "#", default: {} },
    });
    expect(filled(contract(schema), {})).toEqual({ good: 1 });
  });

  test("judges a recursive oneOf without trying every combination, down to the depth limit", () => {
    const node = (op: string) => object({ next: { $ref: "#" }, op: { pattern: op } }, { required: ["op"] });
    const tree = contract({ oneOf: [node("a"), node("b"), { type: "null" }] });
    const around = (times: number, core: unknown) => nest(times, core, (next) => ({ next, op: "b" }));
    expect([tree.is(around(200, null)), tree.is(around(200, 1))]).toEqual([true, false]);
    const hidden = contract({ not: { not: { $ref: "#/$defs/a" } }, $defs: { a: { items: { $ref: "#/$defs/a" } } } });
    expect(
      messages(
        hidden,
        nest(100_000, [], (inner) => [inner]),
      ),
    ).toEqual(["The value nests over 256 deep"]);
  });
});

test("contract X from a file types a policy, nests in a native contract and serves as a state", async () => {
  const closed = { additionalProperties: false };
  const $defs = { cents: { type: "number", multipleOf: 0.01 } };
  const schema = object({ price: { $ref: "#/$defs/cents" } }, { required: ["price"], $defs, ...closed });
  const folder = scratch({
    "price.json": `\ufeff${JSON.stringify(schema, null, 2).replaceAll("\n", "\r\n")}`,
    "policy.shield": `
      contract Price from "./price.json"
      contract Cart { items: Price[] }
      ruleset cap(proposal: Cart, state: Price) { rule each { require proposal.items.all(i => i.price <= state.price) } }`,
  });
  const { cap, Cart } = await load(join(folder, "policy.shield"));
  expect(cap?.check({ items: [{ price: 19.99 }] }, { price: 20, extra: true })).toBe(true);
  expect(cap?.check({ items: [{ price: 19.99, extra: true }] }, { price: 20 })).toBe(false);
  expect(cap?.validate({ items: [{ price: 0.001 }] }, { price: 20 }).errors.join()).toContain(
    "items[0].price must be a multiple",
  );
  expect(cap?.validate({ items: [] }, { price: 7.777 }).feedback).toMatch(/price must be a multiple of 0.01$/);
  const exported = contract(Cart?.jsonSchema as object);
  expect([exported.is({ items: [{ price: 0.01 }] }), exported.is({ items: [{ price: 0.001 }] })]).toEqual([
    true,
    false,
  ]);
});

test("a state's keys stay hidden when Ajv's code refuses it", async () => {
  const folder = scratch({
    "book.json": JSON.stringify(object({ owed: { additionalProperties: { multipleOf: 5 } } })),
    "policy.shield": `contract Book from "./book.json"  ruleset pay(proposal, state: Book) { rule ok { require proposal.ok } }`,
  });
  const { pay } = await load(join(folder, "policy.shield"));
  expect(pay?.validate({}, { owed: { secret: 7 } }).errors.join()).toMatch(/owed\["\*"\] must be a multiple of 5$/);
});

test("only a oneOf whose options may overlap needs Ajv's code", () => {
  const tagged = (tag: string) => object({ tag: { const: tag } }, { required: ["tag"] });
  expect(isExact({ oneOf: [tagged("a"), tagged("b"), { type: "null" }, { const: 1 }, { const: 2 }] })).toBe(true);
  expect(isExact({ oneOf: [tagged("a"), object({})] })).toBe(false);
  expect(isExact({ oneOf: [{ const: 1 }, { type: "integer" }] })).toBe(false);
});

describe("a StateGuard field list", () => {
  const list = {
    strict_mode: false,
    fields: [
      {
        path: "name",
        type: "string",
        known_aliases: ["who"],
        default: null,
        constraints: [{ type: "min_length", value: 2 }],
      },
      { path: "unit", type: "string", default: "C", constraints: [{ type: "enum_values", value: ["C", "F"] }] },
      {
        path: "place.height",
        type: "float",
        constraints: [
          { type: "minimum", value: 0 },
          { type: "maximum", value: 9 },
        ],
      },
      { path: "parts", type: "array", required: false, nested: { fields: [{ path: "id", type: "integer" }] } },
      {
        path: "tags",
        type: "array",
        item_type: "string",
        required: false,
        constraints: [{ type: "max_length", value: 1 }],
      },
      {
        path: "blob",
        type: "any",
        required: false,
        constraints: [{ type: "not_null" }, { type: "pattern", value: "^a" }],
      },
    ],
  };
  const reading = contract(fieldListToSchema(list));
  const valid = { name: "ab", place: { height: 1 } };

  test("is told from a JSON Schema", () => {
    expect([isFieldList(list), isFieldList(object({ fields: {} }))]).toEqual([true, false]);
  });

  test("is enforced", () => {
    expect(filled(reading, { ...valid, parts: [{ id: 1 }] })).toEqual({ ...valid, parts: [{ id: 1 }], unit: "C" });
    const faults = [
      { name: "a" },
      { unit: "K" },
      { place: {} },
      { parts: [{ id: 1.5 }] },
      { tags: [1] },
      { tags: ["a", "b"] },
      { blob: null },
      { blob: "b" },
    ];
    expect(faults.filter((fault) => reading.is({ ...valid, ...fault }))).toEqual([]);
  });

  test("gives its aliases to repair", () => {
    expect(reading.repair({ who: "ab", place: { height: 1 } })).toMatchObject({ ok: true, value: valid });
  });

  test.each<[unknown, RegExp]>([
    [3, /must be a list/],
    [[{ type: "string" }], /Field 1 .* has no "path"/],
    [[{ path: "a", type: "str" }], /"a" has the type "str", which is not one of string/],
    [[{ path: "a" }, { path: "a" }], /listed twice/],
    [[{ path: "a", constraints: [{ type: "minimum" }] }], /has no value/],
    [[{ path: "a", constraints: [{ type: "odd", value: 1 }] }], /the constraint "odd"/],
  ])("names the fault in %j", (fields, reason) => {
    expect(() => fieldListToSchema({ fields })).toThrow(reason);
  });
});
