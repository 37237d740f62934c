import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { compile, contract, strictSchema } from "../../src/index.ts";

const draft = (name: string) => ({ $schema: `http://json-schema.org/draft-${name}/schema#` });
const DRAFT_2019 = { $schema: "https://json-schema.org/draft/2019-09/schema" };
const PYDANTIC_DECIMAL = "^(?!^[-+.]*$)[+-]?0*\\d*\\.?\\d*$";

test.each<[schema: object, valid: unknown, invalid: unknown]>([
  [{ ...draft("04"), minimum: 0, exclusiveMinimum: true }, 1, 0],
  [{ ...draft("04"), maximum: 0, exclusiveMaximum: false }, 0, 1],
  [{ ...draft("04"), items: { $ref: "#n" }, definitions: { a: { id: "#n", type: "integer" } } }, [1], ["1"]],
  [{ ...draft("04"), $ref: draft("04").$schema }, { minLength: 1 }, { minLength: -1 }],
  [{ ...draft("06"), items: [{ const: 1 }], additionalItems: false }, [1], [1, 1]],
  [{ ...DRAFT_2019, items: [{ const: 1 }], unevaluatedItems: false }, [1], [1, 1]],
  [{ ...DRAFT_2019, $recursiveAnchor: true, type: "array", items: { $recursiveRef: "#" } }, [[]], [[1]]],
  [{ type: "number", maximum: 1, exclusiveMaximum: true, nullable: true }, null, 1],
  [{ $ref: "#/components/schemas/Id", components: { schemas: { Id: { type: "integer", format: "int64" } } } }, 1, "1"],
  [{ type: "ARRAY", items: { type: "STRING" }, minItems: "1" }, ["a"], []],
  [{ any_of: [{ type: "STRING", max_length: 1 }, { type: "NULL" }] }, "a", "ab"],
  [{ type: "INTEGER", format: "enum", enum: ["101"], nullable: true }, 101, 102],
  [{ type: "string", pattern: PYDANTIC_DECIMAL }, "-1.50", "-."],
  [{ not: { pattern: "^(?!a)" } }, "ab", "ba"],
])("%j", (schema, valid, invalid) => {
  const { is } = contract(schema);
  expect([is(valid), is(invalid)]).toEqual([true, false]);
});

describe("Standard Schema's target", () => {
  const pair = contract({ ...draft("04"), items: [{ type: ["number", "null"], minimum: 0, exclusiveMinimum: true }] });
  const as = (target: string, of = pair) => of["~standard"].jsonSchema.input({ target });

  test("gets that dialect", () => {
    const item = { type: ["number", "null"], exclusiveMinimum: 0 };
    expect(as("draft-2020-12")).toEqual({ prefixItems: [item] });
    expect(as("draft-07")).toEqual({ items: [item] });
    expect(JSON.stringify(as("openapi-3.0"))).toContain('"exclusiveMinimum":true');
  });

  test("applies to a native contract", () => {
    const { C } = compile('contract C { kind: "a" }');
    expect(as("openapi-3.0", C).properties).toEqual({ kind: { type: "string", enum: ["a"] } });
    expect(as("draft-07", C)).toEqual(C.jsonSchema);
  });

  test("is refused if unknown", () => expect(() => as("draft-03")).toThrow("must be one of"));
});

describe("strict modes", () => {
  const { Order, Tree, Tagged } = compile(`
    contract Line { sku: string  note?: string }
    contract Order { lines: Line[]  speed: "slow" | "fast" = "slow"  gift?: Line  coupon: string | null }
    contract Tree { kids: Tree[] }
    contract Tagged { tags: map<string> }`);

  test("OpenAI's requires every field, and what fits it is read back", () => {
    const schema = strictSchema(Order, "openai");
    const reply = { lines: [{ sku: "a", note: null }], speed: null, gift: null, coupon: null };
    const value = { lines: [{ sku: "a" }], speed: "slow", coupon: null };
    expect(schema.required).toEqual(Object.keys(reply));
    expect(new Ajv().validate({ ...schema }, reply)).toBe(true);
    expect(Order.repair(JSON.stringify(reply)).value).toEqual(value);
    expect(schema["~standard"].validate(reply)).toEqual({ value });
  });

  test("Anthropic's is told of the limits that it cannot enforce", () => {
    const sized = contract({ type: "object", properties: { n: { type: "integer", minimum: 1 } } });
    expect(strictSchema(sized, "anthropic")).toMatchObject({ required: [], additionalProperties: false });
    expect(strictSchema(sized, "anthropic").properties).toEqual({
      n: { type: "integer", description: "(minimum: 1)" },
    });
  });

  test("what has no strict form is named", () => {
    expect(() => strictSchema(Tagged, "openai")).toThrow("Tagged.tags is a map");
    expect(() => strictSchema(Tree, "anthropic")).toThrow("is recursive");
    expect(() => strictSchema(contract({ type: "string" }), "openai")).toThrow("one object");
    expect(new Ajv().validate({ ...strictSchema(Tree, "openai") }, { kids: [{ kids: [1] }] })).toBe(false);
  });
});
