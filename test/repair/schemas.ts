export type JsonSchema = Record<string, unknown>;

export const text = { type: "string" };
export const number = { type: "number" };
export const int = { type: "integer" };
export const bool = { type: "boolean" };
export const nothing = { type: "null" };
export const list = (items: JsonSchema): JsonSchema => ({ type: "array", items });
export const oneOf = (...members: unknown[]): JsonSchema => ({ enum: members });
export const either = (...anyOf: JsonSchema[]): JsonSchema => ({ anyOf });
export const or = (fallback: unknown, schema: JsonSchema): JsonSchema => ({ ...schema, default: fallback });

/** A closed object. A field is required unless its name ends in `?` or it has a default. */
export function object(fields: Record<string, JsonSchema>): JsonSchema {
  const entries = Object.entries(fields);
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, schema]) => [name.replace(/\?$/, ""), schema])),
    required: entries.filter(([name, schema]) => !name.endsWith("?") && !("default" in schema)).map(([name]) => name),
    additionalProperties: false,
  };
}
