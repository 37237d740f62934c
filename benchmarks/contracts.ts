import { Ajv } from "ajv";
import { Compile } from "typebox/compile";
import { z } from "zod";
import { compile, contract } from "../dist/index.js";
import { compare, table } from "./measure.ts";

interface Workload {
  readonly name: string;
  readonly source: string;
  readonly zod: z.ZodType;
  readonly sample: (index: number) => Record<string, unknown>;
  /** Each makes a sample invalid. */
  readonly faults: readonly object[];
}

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const WIDE = range(40).map((index) => `field_${index}`);
const TOOLS = range(8).map((index) => `tool_${index}`);

const WORKLOADS: readonly Workload[] = [
  {
    name: "5 fields",
    source: `contract C { medication: string @length(1, 80)  dose: number @min(0)  route: "oral" | "iv"  refills: int @range(0, 5)  notes?: string }`,
    zod: z.strictObject({
      medication: z.string().min(1).max(80),
      dose: z.number().min(0),
      route: z.enum(["oral", "iv"]),
      refills: z.int().min(0).max(5),
      notes: z.string().optional(),
    }),
    sample: (index) => ({
      medication: `drug ${index}`,
      dose: index / 4,
      route: index % 2 ? "iv" : "oral",
      refills: index % 6,
      ...(index % 4 ? {} : { notes: "with food" }),
    }),
    faults: [{ dose: -1 }, { route: "nasal" }, { unit: "g" }],
  },
  {
    name: "40 fields",
    source: `contract C { ${WIDE.map((name) => `${name}: number`).join(", ")} }`,
    zod: z.strictObject(Object.fromEntries(WIDE.map((name) => [name, z.number()]))),
    sample: (index) => Object.fromEntries(WIDE.map((name) => [name, index])),
    faults: [{ field_3: "1" }, { field_30: null }, { other: 1 }],
  },
  {
    name: "100 line items",
    source: `contract C { id: string @pattern(/^ORD-\\d+$/)  lines: { sku: string, count: int @min(1), price: number }[] }`,
    zod: z.strictObject({
      id: z.string().regex(/^ORD-\d+$/),
      lines: z.array(z.strictObject({ sku: z.string(), count: z.int().min(1), price: z.number() })),
    }),
    sample: (index) => ({
      id: `ORD-${index}`,
      lines: range(100).map((line) => ({ sku: `S${line}`, count: line + 1, price: index + 0.5 })),
    }),
    faults: [{ id: "7" }, { lines: [{ sku: "S", count: 0, price: 1 }] }, { other: 1 }],
  },
  {
    name: "8 tagged options",
    source: `contract C { call: ${TOOLS.map((tool) => `{ tool: "${tool}", target: string }`).join(" | ")} }`,
    zod: z.strictObject({
      call: z.discriminatedUnion(
        "tool",
        TOOLS.map((tool) => z.strictObject({ tool: z.literal(tool), target: z.string() })) as never,
      ),
    }),
    sample: (index) => ({ call: { tool: TOOLS[index % 8], target: `file ${index}` } }),
    faults: [{ call: { tool: "other", target: "a" } }, { call: { tool: "tool_5", target: 1 } }, { call: null }],
  },
];

const rows = WORKLOADS.map(({ name, source, zod, sample, faults }) => {
  // Three in ten are invalid. All come from JSON text, as a model's output does.
  const values: unknown[] = range(100).map((index) =>
    JSON.parse(JSON.stringify({ ...sample(index), ...faults[index % 10] })),
  );
  const { C: native } = compile(source);
  const typebox = Compile(native.jsonSchema);
  const compiledZod = z.compile(zod);
  const imported = contract(native.jsonSchema);
  const ajv = new Ajv().compile(native.jsonSchema);
  for (const [index, value] of values.entries()) {
    const answers = [
      native.is(value),
      imported.is(value),
      typebox.Check(value),
      ajv(value),
      z.validate(compiledZod, value),
    ];
    if (answers.includes(index % 10 < faults.length)) throw new Error(`A contender is wrong on ${name}: ${answers}`);
  }
  // Each contender has its own closure, so that none shares a call site with another.
  const times = compare({
    native: (index) => native.is(values[index % 100]),
    imported: (index) => imported.is(values[index % 100]),
    typebox: (index) => typebox.Check(values[index % 100]),
    ajv: (index) => ajv(values[index % 100]),
    zod: (index) => z.validate(compiledZod, values[index % 100]),
  });
  return [name, ...Object.values(times), Math.min(times.typebox, times.ajv, times.zod) / times.native];
});

console.log(
  table(["`is` (ns)", "shieldlang", "from JSON Schema", "TypeBox", "Ajv", "Zod", "best peer / shieldlang"], rows),
);
