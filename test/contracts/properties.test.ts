import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { contract } from "../../src/library/contract.ts";
import { evaluate } from "./reference.ts";
import { filled, messages, native } from "./support.ts";

const ajv = new Ajv2020({ strict: false, ownProperties: true, validateSchema: false });
const key = fc.constantFrom("a", "b", "c");
const small = fc.integer({ min: 0, max: 2 });
const scalar = fc.constantFrom(null, true, 0, 1, 2, 1.5, "", "a", "ab");

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(key, tie("value"), { noNullPrototype: true }),
  ),
}));
const values = fc.array(value, { minLength: 60, maxLength: 60 });

const { schema } = fc.letrec<{ schema: object | boolean; part: object | boolean }>((tie) => {
  const some = fc.array(tie("schema"), { minLength: 1, maxLength: 2 });
  const type = fc.constantFrom("object", "array", "string", "number", "integer", "boolean", "null");
  const leaves = {
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    enum: fc.uniqueArray(scalar, { minLength: 1 }),
    const: value,
    minimum: small,
    exclusiveMinimum: small,
    exclusiveMaximum: small,
    minLength: small,
    maxItems: small,
    pattern: fc.constantFrom("^a", "b"),
    required: fc.uniqueArray(key, { maxLength: 2 }),
    default: value,
  };
  const branches = {
    properties: fc.dictionary(key, tie("part")),
    patternProperties: fc.dictionary(key, tie("part"), { maxKeys: 1 }),
    additionalProperties: tie("part"),
    items: tie("part"),
    prefixItems: some,
    allOf: some,
    anyOf: some,
    oneOf: some,
    not: tie("schema"),
    if: tie("schema"),
    else: tie("schema"),
    contains: tie("part"),
    dependentSchemas: fc.dictionary(key, tie("schema")),
    unevaluatedProperties: tie("part"),
  };
  const keywords = (table: Record<string, fc.Arbitrary<unknown>>) =>
    fc
      .array(fc.oneof(...Object.entries(table).map(([name, it]) => fc.tuple(fc.constant(name), it))), {
        minLength: 1,
        maxLength: 3,
      })
      .map(Object.fromEntries);
  return {
    schema: fc.oneof({ maxDepth: 3 }, keywords(leaves), { arbitrary: keywords({ ...leaves, ...branches }), weight: 4 }),
    part: fc.oneof({ arbitrary: tie("schema"), weight: 3 }, fc.boolean(), fc.constant({ $ref: "#" })),
  };
});

const { type } = fc.letrec<{ type: string }>((tie) => ({
  type: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("string", "number", "int", "bool", "null", "any", '"a"', "1", "C", "{ a: int = 1 }"),
    tie("type").map((item) => `(${item})[]`),
    tie("type").map((item) => `map<${item}>`),
    fc.tuple(tie("type"), tie("type")).map((options) => options.join(" | ")),
    fc
      .tuple(tie("type"), tie("type"), fc.constantFrom("", "..."))
      .map(([a, b, rest]) => `{ a: ${a}, b?: ${b} ${rest} }`),
  ),
}));

const RUNS = { seed: 3, numRuns: 300 };

test("an imported schema accepts just what the specification does, and explains the rest", () => {
  fc.assert(
    fc.property(schema, values, (json, samples) => {
      const imported = contract(json);
      const expected = (sample: unknown): boolean => evaluate(json, json, sample) !== undefined;
      for (const sample of samples) {
        expect([imported.is(sample), messages(imported, sample).length === 0], JSON.stringify(sample)).toEqual(
          Array(2).fill(expected(sample)),
        );
      }
    }),
    RUNS,
  );
});

test("a native contract agrees with its own JSON Schema, and stays valid once filled", () => {
  fc.assert(
    fc.property(type, values, (text, samples) => {
      const declared = native(`contract C { a?: ${text} }`);
      const expected = ajv.compile(declared.jsonSchema);
      for (const sample of samples.map((a) => ({ a }))) {
        const isValid = expected(sample);
        expect([declared.is(sample), messages(declared, sample).length === 0], JSON.stringify(sample)).toEqual([
          isValid,
          isValid,
        ]);
        if (isValid) expect(declared.is(filled(declared, sample))).toBe(true);
      }
    }),
    RUNS,
  );
});
