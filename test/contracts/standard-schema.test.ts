import { asSchema } from "ai";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { contract } from "../../src/library/contract.ts";
import { messages, native } from "./support.ts";

const isEven = (n: number): boolean => n % 2 === 0;

describe.each([
  ["Zod", z.object({ seats: z.int().refine(isEven, "must be even"), mail: z.email(), at: z.date().optional() })],
  [
    "Valibot",
    v.object({
      seats: v.pipe(v.number(), v.check(isEven, "must be even")),
      mail: v.pipe(v.string(), v.email()),
      at: v.optional(v.date()),
    }),
  ],
  [
    "ArkType",
    type({
      seats: type("number").narrow((n, context) => isEven(n) || context.mustBe("even")),
      mail: "string.email",
      "at?": "Date",
    }),
  ],
])("a %s schema", (_, schema) => {
  const booking = contract(schema);
  const mail = "a@example.com";

  test("keeps its refinements", () => {
    expect(booking.is({ seats: 2, mail, at: new Date(0) })).toBe(true);
    expect(booking.is({ seats: 2, mail: "a" })).toBe(false);
    expect(messages(booking, { seats: 3, mail })).toEqual([expect.stringMatching(/^seats .*must be even/)]);
  });

  test("guides repair, and has the last word on it", () => {
    expect(booking.repair(`{'seats': '2', mail: '${mail}',}`)).toMatchObject({ ok: true, value: { seats: 2, mail } });
    expect(booking.repair({ seats: "3", mail }).ok).toBe(false);
  });

  test("gives its JSON Schema", () => {
    expect(booking.jsonSchema).toMatchObject({ type: "object", properties: { mail: { type: "string" } } });
  });
});

describe.each([
  ["Zod", z.object({ seats: z.number(), cabin: z.enum(["eco", "biz"]).default("eco") })],
  ["Zod Mini", mini.object({ seats: mini.number(), cabin: mini._default(mini.enum(["eco", "biz"]), "eco") })],
  ["Valibot", v.object({ seats: v.number(), cabin: v.optional(v.picklist(["eco", "biz"]), "eco") })],
])("the keys that %s would strip", (_, schema) => {
  const booking = contract(schema);

  test("are valid, as the library says", () => {
    expect(booking.is({ seats: 2, mood: "calm" })).toBe(true);
  });

  test("are renamed or dropped by repair", () => {
    const report = booking.repair({ seats: "2", Cabin: "BIZ", reasoning: "asked for" });
    expect(report.ok && report.value).toEqual({ seats: 2, cabin: "biz" });
  });

  test("are refused where they may matter", () => {
    expect(booking.repair({ seats: 2, class: "biz" }).ok).toBe(false);
    expect(booking.repair({ seats: 2, unit: "rows" }).ok).toBe(false);
    expect(booking.repair({ seats: 2, mood: "calm" }, { strict: true }).ok).toBe(false);
  });
});

test.each([
  ["a loose Zod object", z.looseObject({ a: z.number() })],
  ["a Zod record", z.record(z.string(), z.number())],
  ["a Zod intersection", z.object({ a: z.number() }).and(z.object({ b: z.number().optional() }))],
  ["a loose Valibot object", v.looseObject({ a: v.number() })],
  ["a Valibot record", v.record(v.string(), v.number())],
  ["a Valibot intersection", v.intersect([v.object({ a: v.number() }), v.object({ b: v.optional(v.number()) })])],
  ["an ArkType object", type({ a: "number" })],
])("%s keeps the keys that its library keeps", (_, schema) => {
  const report = contract(schema).repair({ a: "1", b: 2 }, { strict: true });
  expect(report.ok && report.value).toEqual({ a: 1, b: 2 });
});

test("a value whose getter throws is not valid", () => {
  const value = {
    get a(): number {
      throw new Error("gone");
    },
  };
  for (const it of [native("contract C { a: int }"), contract(z.object({ a: z.int() }))]) {
    expect(it.is(value)).toBe(false);
    expect(it["~standard"].validate(value)).toEqual({ issues: [{ message: expect.not.stringContaining("gone") }] });
  }
});

test("an asynchronous schema accepts nothing, and says why", () => {
  expect(messages(contract(z.number().refine(async () => true)), 1)[0]).toContain("asynchronous");
});

test("a check that throws refuses the value", () => {
  const schema = contract(
    v.pipe(
      v.string(),
      v.check((text) => JSON.parse(text)),
    ),
  );
  expect(messages(schema, "{")[0]).toContain("an error was thrown");
});

test("a computed default is computed afresh, and a transform is not applied to one", () => {
  let serial = 0;
  const rows = contract(z.array(z.object({ id: z.number().default(() => serial++), n: z.number().default(7) })));
  const reports = [rows.repair("[{}, {}]"), rows.repair("[{}]")];
  const filled = reports.flatMap((report) => (report.ok ? report.value : []));
  expect(filled.map(({ n }) => n)).toEqual([7, 7, 7]);
  expect(new Set(filled.map(({ id }) => id)).size).toBe(3);
  const cents = contract(
    v.object({
      price: v.optional(
        v.pipe(
          v.number(),
          v.transform((n) => n * 100),
        ),
        1,
      ),
    }),
  );
  expect(cents.repair("{}")).toMatchObject({ value: { price: 1 } });
});

test("a Standard Schema with no JSON Schema still judges values", () => {
  const validate = (value: unknown) => (value === 1 ? { value } : { issues: [{ message: "one\nonly" }] });
  const one = contract({ "~standard": { version: 1, vendor: "other", validate } });
  expect([one.is(1), messages(one, 2)]).toEqual([true, ["The value is not accepted: one\\nonly"]]);
});

test("a contract drops into the AI SDK", async () => {
  const weather = native(`contract C { city: string  days: int = 1  ... }`);
  const schema = asSchema(weather);
  expect(await schema.jsonSchema).toMatchObject({ required: ["city"] });
  expect(await schema.validate?.({ city: "Oslo" })).toEqual({ success: true, value: { city: "Oslo", days: 1 } });
  expect(await schema.validate?.({ city: 1 })).toMatchObject({ success: false });
  // The SDK closes the schema that it is given.
  expect(weather.jsonSchema.additionalProperties).toBe(true);
});
