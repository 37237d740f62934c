import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { toJsonSchema } from "@valibot/to-json-schema";
import type { Issue, Refinement } from "../runtime/contract/types.ts";
import { show } from "../runtime/values/show.ts";

/** ArkType's schemas are functions. */
export const isStandardSchema = (schema: unknown): schema is StandardSchemaV1 =>
  typeof (schema as Partial<StandardSchemaV1> | null | undefined)?.["~standard"]?.validate === "function";

/** Asks each library to describe what it can, because the schema itself still judges every value. */
const LENIENCY: ReadonlyMap<string, Record<string, unknown>> = new Map([
  ["zod", { unrepresentable: "any" }],
  ["arktype", { fallback: ({ base }: { base: unknown }) => base }],
  ["valibot", { errorMode: "ignore" }],
]);

/** What the schema takes as input. A library that cannot say is taken to allow anything. */
export function inputJsonSchema(schema: StandardSchemaV1): Record<string, unknown> {
  const { vendor, jsonSchema } = schema["~standard"] as StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props>;
  const target = "draft-2020-12";
  const libraryOptions = LENIENCY.get(vendor);
  if (jsonSchema) return jsonSchema.input({ target, libraryOptions });
  if (vendor !== "valibot") return {};
  return {
    ...toJsonSchema(schema as Parameters<typeof toJsonSchema>[0], { target, typeMode: "input", ...libraryOptions }),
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

export function refinementOf(schema: StandardSchemaV1): Refinement {
  return (value) => {
    const result = schema["~standard"].validate(value);
    if (result instanceof Promise) {
      result.catch(() => {});
      return [
        { path: [], code: "schema", problem: "cannot be checked: the schema is asynchronous, or a check in it threw" },
      ];
    }
    return result.issues ? Array.from(result.issues, toIssue) : [];
  };
}
