import type { StandardSchemaV1 } from "@standard-schema/spec";
import { ModuleBuilder } from "../../compiler/code/module.ts";
import { emitSchema } from "../../compiler/emit/contract/index.ts";
import { instantiate } from "../../compiler/emit/index.ts";
import { policyHash } from "../../compiler/ir/hash.ts";
import type { Declaration } from "../../compiler/ir/program.ts";
import { importDescription, importSchema, type Lowered, selfContained } from "../../compiler/schema/index.ts";
import type { Keywords } from "../../compiler/schema/keywords.ts";
import { forTarget, type Target } from "../../compiler/schema/targets.ts";
import { type Contract, createContract, type Json, Preview, repairValue, type Schema } from "../../runtime/index.ts";
import {
  inputJsonSchema,
  isStandardSchema,
  refinementOf,
  stripsUnknownKeys,
  withComputedDefaults,
} from "./standard-schema.ts";

export interface ContractOptions {
  /** The documents that a `$ref` may name, by URL. Nothing is ever fetched. */
  readonly schemas?: Readonly<Record<string, unknown>>;
  /** What messages call the contract. The schema's `title`, unless given. */
  readonly name?: string;
}

const ID = "schema";
const SPAN = { file: "", start: 0, end: 0 };

function build(name: string, { shape, definitions }: Lowered, json?: Json): { schema: Schema; hash: string } {
  const declarations: Declaration[] = [
    { kind: "contract", id: ID, name, span: SPAN, shape, schema: json },
    ...definitions.map((definition): Declaration => ({ ...definition, kind: "type", span: SPAN })),
  ];
  const module = new ModuleBuilder({ declarations }, { optimize: true, repair: true });
  const local = emitSchema(module, { kind: "named", ref: ID }, name);
  const { schema } = instantiate({ ...module.print(), exports: [{ name: "schema", local, kind: "contract" }] });
  return { schema: schema as Schema, hash: policyHash(module, ID) };
}

const titleOf = ({ title }: Record<string, unknown>): string => (typeof title === "string" && title) || "Contract";

function assemble(schema: Schema, hash: string, json: Keywords, forRepair = schema): Contract {
  return createContract({
    schema,
    policyHash: hash,
    jsonSchema: (target) => structuredClone({ ...(target ? forTarget(json, target as Target) : json) }),
    repair: (_, textOrValue, options) => repairValue(forRepair, textOrValue, options),
    Preview,
  });
}

function fromJsonSchema(given: unknown, { schemas, name }: ContractOptions): Contract {
  const json = selfContained(given, schemas);
  const lowered = importSchema(json, ID);
  const { schema, hash } = build(name ?? titleOf(json), lowered, json as Json);
  return assemble(schema, hash, json);
}

function fromStandardSchema(foreign: StandardSchemaV1, { name }: ContractOptions): Contract {
  const json: Record<string, unknown> = JSON.parse(JSON.stringify(inputJsonSchema(foreign)));
  const refinement = refinementOf(foreign);
  const describe = (closesObjects: boolean): { schema: Schema; hash: string } => {
    const { schema, hash } = build(name ?? titleOf(json), importDescription(json, ID, closesObjects));
    const is = (value: unknown): boolean => {
      try {
        return schema.is(value) && refinement(value, false).length === 0;
      } catch {
        return false;
      }
    };
    const fill = schema.fill && withComputedDefaults(foreign, schema.fill);
    return { schema: { ...schema, is, fill, computesDefaults: true, refinements: new Map([[ID, refinement]]) }, hash };
  };
  const { schema, hash } = describe(false);
  // The library accepts keys that it then throws away. To repair those are unknown: one may be a field, or a unit.
  return assemble(schema, hash, json, stripsUnknownKeys(foreign) ? describe(true).schema : schema);
}

/** A contract from a Zod, Valibot or ArkType schema, whose own checks still apply. */
export function contract<S extends StandardSchemaV1>(
  schema: S,
  options?: ContractOptions,
): Contract<StandardSchemaV1.InferInput<S>>;
/** A contract from a JSON Schema. Throws if the schema is malformed or unsupported. */
export function contract<T = unknown>(schema: object | boolean, options?: ContractOptions): Contract<T>;
export function contract(schema: unknown, options: ContractOptions = {}): Contract {
  if (isStandardSchema(schema) && schema["~standard"].vendor === "shieldlang") return schema as Contract;
  try {
    return isStandardSchema(schema) ? fromStandardSchema(schema, options) : fromJsonSchema(schema, options);
  } catch (cause) {
    throw new Error(`The schema cannot be used: ${(cause as Error).message}`, { cause });
  }
}
