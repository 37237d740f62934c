// The drafts and dialects that schemas are written in, and how each one's forms are said in 2020-12.
import type { Keywords, Subschema } from "./keywords.ts";

/** A schema that names none is read by its forms: as 2020-12, or as draft 7, OpenAPI 3.0 or Gemini write them. */
export type Draft = "4" | "6" | "7" | "2019-09" | "2020-12" | "unnamed";

const DRAFTS: readonly (readonly [address: RegExp, draft: Draft])[] = [
  [/^json-schema\.org\/(?:draft-04\/)?(?:hyper-)?schema$/, "4"],
  [/^json-schema\.org\/draft-06\/(?:hyper-)?schema$/, "6"],
  [/^json-schema\.org\/draft-07\/(?:hyper-)?schema$/, "7"],
  [/^json-schema\.org\/draft\/2019-09\/schema$/, "2019-09"],
  [/^json-schema\.org\/draft\/2020-12\/schema$|^spec\.openapis\.org\/oas\/3\.1\/dialect\//, "2020-12"],
  // Snowplow's, which adds only annotations.
  [/^iglucentral\.com\/schemas\/com\.snowplowanalytics\.self-desc\/schema\//, "4"],
];

export function draftAt(address: string): Draft | undefined {
  const bare = address.replace(/^https?:\/\/|#$/g, "");
  return DRAFTS.find(([pattern]) => pattern.test(bare))?.[1];
}

export function draftOf(schema: Subschema): Draft | undefined {
  const { $schema } = schema as Keywords;
  const draft = $schema === undefined ? undefined : draftAt(String($schema));
  if ($schema === undefined || draft) return draft;
  throw new Error(`$schema is ${JSON.stringify($schema)}, but only drafts 4, 6, 7, 2019-09 and 2020-12 are supported`);
}

export const isBefore2019 = (draft: Draft): boolean => draft === "4" || draft === "6" || draft === "7";

export function idOf(schema: Subschema, draft: Draft): string | undefined {
  const { $id, id } = schema as Keywords;
  const found = draft === "4" ? id : $id;
  return typeof found === "string" ? found : undefined;
}

const COUNTS = ["minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties"];

const snakeCase = (name: string): string => name.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`);

/** Gemini writes types in capitals, counts and integer choices as strings, and in Python its keywords in snake case. */
function readGemini(schema: Record<string, unknown>): void {
  for (const keyword of [...COUNTS, "anyOf", "additionalProperties"]) {
    if (schema[keyword] === undefined) schema[keyword] = schema[snakeCase(keyword)];
  }
  const asNumber = (value: unknown): unknown =>
    typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : value;
  for (const keyword of COUNTS) schema[keyword] = asNumber(schema[keyword]);
  if (typeof schema.ref === "string" && schema.ref.startsWith("#/defs/")) schema.$ref = schema.ref;
  if (schema.type === "INTEGER" && Array.isArray(schema.enum)) schema.enum = schema.enum.map(asNumber);
  if (typeof schema.type !== "string" || !/^[A-Z_]+$/.test(schema.type)) return;
  // Unlike OpenAPI's, its `nullable` needs no null among the choices.
  if (schema.nullable === true && Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  schema.type = schema.type === "TYPE_UNSPECIFIED" ? undefined : schema.type.toLowerCase();
}

const BOUNDS = [
  ["minimum", "exclusiveMinimum"],
  ["maximum", "exclusiveMaximum"],
] as const;

/** One subschema's own keywords in the words of 2020-12. Those that are gone are `undefined`. */
export function modernize(schema: Keywords, draft: Draft): Keywords {
  const modern: Record<string, unknown> = { ...schema, additionalItems: undefined };
  if (draft === "unnamed") readGemini(modern);
  if (draft !== "2020-12" && draft !== "unnamed") modern.prefixItems = undefined;
  if (draft !== "2020-12" && Array.isArray(schema.items) && !modern.prefixItems) {
    modern.prefixItems = schema.items.length > 0 ? schema.items : undefined;
    modern.items = schema.additionalItems;
  }
  for (const [bound, exclusive] of draft === "4" || draft === "unnamed" ? BOUNDS : []) {
    if (schema[exclusive] === (false as unknown)) modern[exclusive] = undefined;
    if (schema[exclusive] !== (true as unknown) || schema[bound] === undefined) continue;
    modern[exclusive] = schema[bound];
    modern[bound] = undefined;
  }
  if (schema.nullable === true && modern.type) modern.type = [...new Set([modern.type, "null"].flat())];
  return modern;
}
