import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { toStrictSchema, type Vendor } from "../../compiler/schema/strict.ts";
import type { Contract } from "../../runtime/index.ts";

/** Plain JSON Schema, which is a Standard Schema too. */
export type StrictSchema<T> = Record<string, unknown> & {
  readonly type: "object";
  readonly "~standard": StandardSchemaV1.Props<unknown, T> & StandardJSONSchemaV1.Props<unknown, T>;
};

/** A contract's schema for a vendor's strict mode. The contract's `repair` reads what a model writes to it. */
export function strictSchema<T, Input>(contract: Contract<T, Input>, vendor: Vendor): StrictSchema<T> {
  const json = toStrictSchema(contract.jsonSchema, contract.name, vendor);
  const copy = (): Record<string, unknown> => structuredClone(json);
  const standard: StrictSchema<T>["~standard"] = {
    version: 1,
    vendor: "shieldlang-strict",
    jsonSchema: { input: copy, output: copy },
    validate(reply) {
      const report = contract.repair(reply, { strict: true });
      if (report.ok) return { value: report.value };
      return { issues: report.violations.map(({ message }) => ({ message })) };
    },
  };
  return Object.defineProperty(copy(), "~standard", { value: standard }) as StrictSchema<T>;
}
