// A contract's JSON Schema in each dialect that Standard Schema lets a library ask for.
import stringify from "fast-json-stable-stringify";
import { draftOf, modernize } from "./drafts.ts";
import { ANNOTATIONS, asKeywords, type Keywords, mapSubschemas, type Subschema } from "./keywords.ts";
import { normalize } from "./normalize.ts";

function toDraft7(schema: Keywords): Keywords {
  const { $ref, prefixItems, dependentRequired, dependentSchemas, ...kept } = schema;
  const dependencies = [dependentRequired, dependentSchemas].flatMap((it) => (it ? [{ dependencies: it }] : []));
  // Draft 7 ignores what stands beside a `$ref`.
  const isAlone = Object.entries(schema).every(
    ([keyword, value]) => value === undefined || keyword.startsWith("$") || ANNOTATIONS.has(keyword),
  );
  const allOf = [...(kept.allOf ?? []), ...dependencies, ...($ref && !isAlone ? [{ $ref }] : [])];
  return {
    ...kept,
    ...(prefixItems && { items: prefixItems as never, additionalItems: kept.items }),
    $ref: isAlone ? $ref : undefined,
    allOf: allOf.length > 0 ? allOf : undefined,
  };
}

/** OpenAPI 3.0 cannot say these, so its schema allows more than the contract does. */
const NOT_IN_OPENAPI =
  /^(?:if|then|else|propertyNames|patternProperties|dependen.*|unevaluated.*|.*[cC]ontains|prefixItems|const)$/;

function toOpenApi(schema: Keywords): Keywords {
  const result = Object.fromEntries(Object.entries(schema).filter(([keyword]) => !NOT_IN_OPENAPI.test(keyword)));
  if (schema.const !== undefined) result.enum = [schema.const];
  if (schema.patternProperties) result.additionalProperties = undefined;
  if (schema.prefixItems) result.items = { anyOf: [...schema.prefixItems, schema.items ?? true].map(asKeywords) };
  if (schema.exclusiveMinimum !== undefined)
    Object.assign(result, { minimum: schema.exclusiveMinimum, exclusiveMinimum: true });
  if (schema.exclusiveMaximum !== undefined)
    Object.assign(result, { maximum: schema.exclusiveMaximum, exclusiveMaximum: true });
  const types = [schema.type ?? []].flat();
  const nullable = types.includes("null") || undefined;
  const typed = (type: string): Keywords => ({
    type,
    nullable,
    items: type === "array" ? asKeywords((result.items ?? {}) as Subschema) : undefined,
  });
  const [first, ...others] = types.filter((type) => type !== "null");
  if (first === undefined) return nullable ? { ...result, ...typed("string"), enum: [null] } : result;
  if (others.length === 0) return { ...result, ...typed(first) };
  return { ...result, type: undefined, allOf: [...(schema.allOf ?? []), { anyOf: [first, ...others].map(typed) }] };
}

const DIALECTS = {
  "draft-2020-12": { draft: "2020-12", write: (schema: Keywords) => schema },
  "draft-07": { draft: "7", write: toDraft7 },
  "openapi-3.0": { draft: undefined, write: toOpenApi },
} as const;

export type Target = keyof typeof DIALECTS;

export const TARGETS = Object.keys(DIALECTS) as Target[];

/** The schema itself if the target reads it rightly as it is. */
export function forTarget(schema: Keywords, target: Target): Keywords {
  const { draft, write } = DIALECTS[target];
  const convert = (part: Subschema): Subschema => {
    if (typeof part !== "object") return part;
    const entries = Object.entries(modernize(part, "unnamed")).filter(([, value]) => value !== undefined);
    return write(
      Object.fromEntries(entries.map(([keyword, value]) => [keyword, mapSubschemas(keyword, value, convert) ?? value])),
    );
  };
  const named = draftOf(schema);
  if (named ? named === draft : stringify(convert(schema)) === stringify(schema)) return schema;
  // The round trip drops the keywords that are `undefined`.
  return JSON.parse(JSON.stringify(convert(normalize(schema, { trusted: true }))));
}
