import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { Inspector } from "./inspector.ts";
import { crashed } from "./report.ts";
import type { Contract, Draft, RepairOptions, RepairReport, Schema } from "./types.ts";
import { toViolation } from "./violations.ts";

interface ContractParts {
  readonly schema: Schema;
  readonly policyHash: string;
  /** Builds a new copy for each caller, because libraries edit the schemas that they are given. */
  readonly jsonSchema: (target?: string) => Record<string, unknown>;
  readonly repair: (schema: Schema, textOrValue: unknown, options?: RepairOptions) => RepairReport;
  /** Absent in a build without repair, whose streams show nothing. */
  readonly Preview?: new (
    schema: Schema,
  ) => { push(chunk: string): void; readonly value: unknown };
}

const TARGETS = ["draft-2020-12", "draft-07", "openapi-3.0"];

function validate<T>(schema: Schema, value: unknown): StandardSchemaV1.Result<T> {
  try {
    if (schema.is(value)) return { value: (schema.fill ? schema.fill(value) : value) as T };
    const issues = new Inspector(schema, false).issues(value, schema.root);
    return { issues: issues.map((issue) => ({ message: toViolation(schema, issue).message, path: issue.path })) };
  } catch (error) {
    return { issues: crashed(error).violations.map(({ message }) => ({ message })) };
  }
}

export function createContract<T>({ schema, policyHash, jsonSchema, repair, Preview }: ContractParts): Contract<T> {
  function forTarget({ target }: Partial<StandardJSONSchemaV1.Options> = {}): Record<string, unknown> {
    if (target && !TARGETS.includes(target)) throw new Error(`The target must be one of ${TARGETS.join(", ")}`);
    return jsonSchema(target);
  }
  return Object.freeze<Contract<T>>({
    kind: "contract",
    name: schema.name,
    policyHash,
    is: schema.is as Contract<T>["is"],
    repair: (textOrValue, options) => repair(schema, textOrValue, options) as RepairReport<T>,
    stream(options) {
      const preview = Preview && new Preview(schema);
      let text = "";
      return {
        push(chunk) {
          if (typeof chunk !== "string") throw new TypeError("A stream takes strings; decode bytes with a TextDecoder");
          text += chunk;
          preview?.push(chunk);
          return { partial: preview?.value as Draft<T> | undefined };
        },
        end: () => repair(schema, text, options) as RepairReport<T>,
      };
    },
    jsonSchema: jsonSchema(),
    "~standard": {
      version: 1,
      vendor: "shieldlang",
      validate: (value) => validate(schema, value),
      jsonSchema: { input: forTarget, output: forTarget },
    },
  });
}
