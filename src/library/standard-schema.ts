import { isDeepStrictEqual } from "node:util";
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { ConversionConfig } from "@valibot/to-json-schema";
import type { $ZodType } from "zod/v4/core";
import type { Issue, Refinement } from "../../runtime/contract/types.ts";
import { own } from "../../runtime/json.ts";
import { show } from "../../runtime/values/show.ts";
import converters from "./converters.lazy.ts";

/** ArkType's schemas are functions. */
export const isStandardSchema = (schema: unknown): schema is StandardSchemaV1 =>
  typeof (schema as Partial<StandardSchemaV1> | null | undefined)?.["~standard"]?.validate === "function";

/** Whether the library's plain object schema accepts other keys only to leave them out of its result. */
export const stripsUnknownKeys = (schema: StandardSchemaV1): boolean =>
  ["zod", "valibot"].includes(schema["~standard"].vendor);

/** Valibot describes `object` and `looseObject` alike. */
const keepLooseObjectsOpen: ConversionConfig["overrideSchema"] = ({ valibotSchema, jsonSchema }) =>
  valibotSchema.type === "loose_object" ? { ...jsonSchema, additionalProperties: true } : undefined;

/** Asks each library to describe what it can, because the schema itself still judges every value. */
const LENIENCY: ReadonlyMap<string, Record<string, unknown>> = new Map([
  ["zod", { unrepresentable: "any" }],
  ["arktype", { fallback: ({ base }: { base: unknown }) => base }],
  ["valibot", { errorMode: "ignore", overrideSchema: keepLooseObjectsOpen }],
]);

/** What the schema takes as input. A library that cannot say is taken to allow anything. */
export function inputJsonSchema(schema: StandardSchemaV1): Record<string, unknown> {
  const { vendor, jsonSchema } = schema["~standard"] as StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props>;
  const target = "draft-2020-12";
  const libraryOptions = LENIENCY.get(vendor);
  if (jsonSchema) return jsonSchema.input({ target, libraryOptions });
  const { fromValibot, fromZod } = converters();
  // Zod Mini, and Zod before 4.2.
  if ("_zod" in schema) return fromZod(schema as $ZodType, { target, io: "input", ...libraryOptions });
  if (vendor !== "valibot") return {};
  return {
    ...fromValibot(schema as Parameters<typeof fromValibot>[0], { target, typeMode: "input", ...libraryOptions }),
  };
}

function toIssue({ message, path = [] }: StandardSchemaV1.Issue): Issue {
  const keys = Array.from(path, (step) => (typeof step === "object" ? step.key : step));
  return {
    path: keys.map((key) => (typeof key === "number" ? key : String(key))),
    code: "schema",
    problem: `is not accepted: ${show(message)}`,
  };
}

/** What a check throws is let through, for the caller to keep from the model. */
function run(schema: StandardSchemaV1, value: unknown): StandardSchemaV1.Result<unknown> {
  const result = schema["~standard"].validate(value);
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  // Zod answers with a promise when a check throws, too.
  return { issues: [{ message: "the schema is asynchronous, or a check in it threw" }] };
}

export const refinementOf =
  (schema: StandardSchemaV1): Refinement =>
  (value) =>
    Array.from(run(schema, value).issues ?? [], toIssue);

type Fill = (value: unknown) => unknown;

/**
 * A default may be computed, such as a new id or the time, and JSON Schema holds only one sample of it. So a default
 * is taken from the library's own output wherever the sample would have led to a different one.
 */
export function withComputedDefaults(schema: StandardSchemaV1, fill: Fill): Fill {
  const outputOf = (value: unknown): unknown => (run(schema, value) as { value?: unknown }).value;
  const merge = (given: unknown, filled: unknown, computed: unknown, sampled: unknown): unknown => {
    if (given === filled || computed === undefined || isDeepStrictEqual(computed, sampled)) return filled;
    if (given === undefined) return computed;
    const at = (key: string): unknown =>
      merge(...([given, filled, computed, sampled].map((it) => own(Object(it), key)) as Parameters<typeof merge>));
    if (Array.isArray(filled)) return Object.keys(filled).map(at);
    return Object.fromEntries(Object.keys(filled as object).map((key) => [key, at(key)]));
  };
  return (value) => {
    const filled = fill(value);
    return filled === value ? value : merge(value, filled, outputOf(value), outputOf(filled));
  };
}
