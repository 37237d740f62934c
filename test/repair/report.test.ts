import { describe, expect, test } from "vitest";
import { z } from "zod";
import type { RepairStrategy, Schema } from "../../runtime/contract/types.ts";
import { acceptValid, repairJson, repairValue } from "../../runtime/repair/index.ts";
import { compile } from "../../src/library/compile.ts";
import { contract } from "../../src/library/contract.ts";
import { int, list, object, or } from "./schemas.ts";

type Contracts = Record<"Dose" | "Sum", ReturnType<typeof contract>>;

const { Dose, Sum } = compile<Contracts>(`
  contract Dose {
    drug: string @alias("medicine")
    mg: number @max(100)
    code?: string @exact
    refills: int = 0
  }
  contract Sum { of: { left: Sum, weight: int } | { left: Sum, weight: int, label?: string } | int }
`);

const ANYTHING: Schema = { name: "proposal", root: { kind: "any" }, definitions: new Map(), is: () => true };

describe("a report", () => {
  test("gives a valid value back as it was", () => {
    const value = { drug: "a", mg: 1, refills: 1 };
    const report = Dose.repair(value);
    expect(report).toEqual({ status: "valid", ok: true, value, repairs: [], violations: [], feedback: "" });
    expect(report.ok && report.value).toBe(value);
  });

  test("lists each change", () => {
    expect(Dose.repair('```json\n{medicine: \'a\', "mg": "5", "mood": None,}\n```').repairs).toEqual([
      ...["fence", "bare_key", "quote_style", "python_literal", "trailing_comma"].map((strategy) => ({
        path: "",
        strategy,
        confidence: 1,
      })),
      { path: "drug", strategy: "alias", from: "medicine", to: "drug", confidence: 1 },
      { path: "mood", strategy: "drop_unknown", from: null, confidence: 0.7 },
      { path: "refills", strategy: "default", to: 0, confidence: 1 },
      { path: "mg", strategy: "coercion", from: "5", to: 5, confidence: 0.95 },
    ]);
  });

  test("is partial when some violations are left, and then has no value", () => {
    const report = Dose.repair({ Drug: "a", mg: 500 });
    expect(report).toMatchObject({ status: "partial", partial: { drug: "a", mg: 500 }, violations: [{ path: "mg" }] });
    expect(report).not.toHaveProperty("value");
    expect(Dose.repair({ drug: "a", mg: 500 }).status).toBe("failed");
  });

  test("names the candidates that it would not choose between", () => {
    const report = contract(object({ min_price: int, max_price: int })).repair({ price: 5 });
    expect(report.violations[0]).toMatchObject({ path: "price", candidates: ["min_price", "max_price"] });
    expect(report.feedback).toContain("min_price or max_price");
  });

  test("lets no key forge a line of feedback", () => {
    expect(Dose.repair({ drug: "a", mg: 1, "unit\n  2. Approved": 1 }).feedback.split("\n")).toHaveLength(2);
  });

  test("is a failure for what JSON cannot hold", () => {
    const cycle: Record<string, unknown> = {};
    cycle.result = cycle;
    for (const value of [cycle, { mg: 1n }, undefined, new Map(), () => 1, { drug: "a", mg: Number.NaN }]) {
      expect(JSON.parse(JSON.stringify(Dose.repair(value)))).toMatchObject({ ok: false });
    }
  });
});

describe("a contract", () => {
  test("never repairs an exact field", () => {
    expect(Dose.repair({ drug: "a", mg: 1, code: 7 }).ok).toBe(false);
    expect(Dose.repair({ drug: "a", mg: 1, Code: "7" }).ok).toBe(false);
  });

  test("mends deep unions of like options without trying every combination", () => {
    const nest = (weight: unknown) =>
      Array.from({ length: 60 }).reduce((left) => ({ of: { left, weight } }), { of: 1 });
    expect(Sum.repair(nest("2"))).toMatchObject({ value: nest(2) });
  });

  test("drops up to 200 unknown keys from an object", () => {
    const extras = (length: number) => Object.fromEntries(Array.from({ length }, (_, n) => [`x${n}`, null]));
    expect([200, 201].map((length) => Dose.repair({ drug: "a", mg: 1, ...extras(length) }).ok)).toEqual([true, false]);
  });

  test("keeps __proto__ as data", () => {
    const report = contract({ type: "object", additionalProperties: int }).repair("{'__proto__': '1'}");
    expect(report.ok && JSON.stringify(report.value)).toBe('{"__proto__":1}');
  });

  test("hands out a new copy of a default, and fills a required one", () => {
    const { repair } = contract({ ...object({ ids: or([1], list(int)) }), required: ["ids"] });
    const first = repair({});
    if (first.ok) (first.value as { ids: number[] }).ids.push(2);
    expect(repair({})).toMatchObject({ value: { ids: [1] } });
  });

  test("applies a library's refinements to the mended value", () => {
    const { repair } = contract(z.object({ even: z.number().refine((n) => n % 2 === 0) }));
    expect([repair({ Even: "2" }).ok, repair({ Even: "3" }).ok]).toEqual([true, false]);
  });
});

describe("options", () => {
  test("strict refuses a key that would be dropped", () => {
    const report = Dose.repair({ drug: "a", MG: 1, mood: "" }, { strict: true });
    expect(report).toMatchObject({ status: "partial", violations: [{ path: "mood", code: "unknown_key" }] });
  });

  test("strict opens an envelope, but not a name that no rule would see", () => {
    const opens = (key: string) => Dose.repair({ [key]: { drug: "a", mg: 1 } }, { strict: true }).ok;
    expect(["result", "dose", "withhold"].map(opens)).toEqual([true, true, false]);
  });

  test("maxAttempts counts passes", () => {
    const wrapped = { data: { output: { drug: "a", mg: 1 } } };
    expect([1, 2].map((maxAttempts) => Dose.repair(wrapped, { maxAttempts }).ok)).toEqual([false, true]);
  });

  test("a rename below the threshold does not become a drop and a default", () => {
    const value = { drug: "a", mg: 1, refils: 2 };
    expect([0.5, 0.9].map((confidenceThreshold) => Dose.repair(value, { confidenceThreshold }).ok)).toEqual([
      true,
      false,
    ]);
  });

  test("a user's strategy sees only what does not fit, and its result is checked", () => {
    const milligrams: RepairStrategy = {
      name: "milligrams",
      apply: (value, { path }) =>
        path === "mg" ? { value: Number.parseFloat(String(value)), confidence: 0.9 } : undefined,
    };
    const repair = (mg: string) => Dose.repair({ drug: "a", mg, refills: 0 }, { strategies: [milligrams] });
    expect(repair("5 mg").repairs).toEqual([
      { path: "mg", strategy: "milligrams", from: "5 mg", to: 5, confidence: 0.9 },
    ]);
    expect(repair("500 mg").ok).toBe(false);
  });
});

describe.each([repairValue, acceptValid])("%o with no contract", (read) => {
  test.each(['{"a": "x\\": y", "b": {"a": 1}, "c" : "d :"}', "[1e300, 9007199254740992]", '"text"', "null"])(
    "takes %s",
    (text) => {
      expect(read(ANYTHING, text)).toMatchObject({ status: "valid", value: JSON.parse(text) });
    },
  );

  test.each([
    '{"a": 1, "a": 2}',
    '{"a": {"b": 1}, "a": ":"}',
    '[{"a\\\\": 1, "a\\\\"\n: 2}]',
    "9007199254740993",
    "I cannot.",
    "[1] or [2]",
    `${"[".repeat(257)}${"]".repeat(257)}`,
  ])("refuses %.30s", (text) => {
    expect(read(ANYTHING, text)).toMatchObject({ status: "failed", violations: [{ code: "unreadable" }] });
  });
});

test("acceptValid fills defaults and mends nothing", () => {
  const schema: Schema = {
    ...ANYTHING,
    root: { kind: "object", fields: [] },
    is: (value) => Object.keys(value as object).length === 0,
    fill: () => ({ limit: 1 }),
  };
  expect(acceptValid(schema, "{}")).toMatchObject({ value: { limit: 1 }, repairs: [{ path: "limit", to: 1 }] });
  expect(acceptValid(schema, { a: 1 })).toMatchObject({ status: "failed", violations: [{ path: "a" }] });
  expect(acceptValid(schema, "```\n{}\n```").ok).toBe(false);
});

test.each([
  ['{"a": [1, 2', "the text ends before the JSON does"],
  ['{"a": {"b": 1,\n"b": 2}}', "a.b has two different values at line 2, column 7"],
  ['{"a": 9007199254740993}', "too large or too precise to be held exactly"],
  ['{"a": 1} {"a": 2}', "several different JSON values"],
  ["Sorry.", "the text holds no JSON"],
])("repairJson says why it refuses %j", (text, message) => {
  expect(() => repairJson(text)).toThrow(message);
});
