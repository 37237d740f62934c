import { ANNOTATIONS, type Keywords, mapSubschemas, REF_PREFIX, type Subschema } from "./keywords.ts";
import { restateItems, restateProperties } from "./unevaluated.ts";

/** Refuses an extra key by a keyword of our own, which a state can waive. */
const UNKNOWN_KEY: Keywords = { unknownKey: true };

/** Ajv skips these when a list is shorter than the `prefixItems` beside them, so they move to a schema of their own. */
const WHOLE_LIST = ["contains", "minContains", "maxContains", "uniqueItems"];

/** A normalized schema, restated without what Ajv gets wrong. Throws if there is no such way to say it. */
export function forAjv(document: Keywords): Keywords {
  const shared = new Map<Subschema, string>();

  function share(schema: Subschema): Subschema {
    // No name from `normalize` has a dot.
    const name = shared.get(schema) ?? `shared.${shared.size}`;
    shared.set(schema, name);
    return { $ref: REF_PREFIX + name };
  }

  function restate(schema: Subschema): Subschema {
    if (typeof schema === "boolean") return schema;
    const { unevaluatedProperties: properties, unevaluatedItems: items, $defs, ...keywords } = schema;
    const kept: Record<string, unknown> = {};
    const wholeList: Record<string, unknown> = {};
    for (const [keyword, value] of Object.entries(keywords)) {
      const into = schema.prefixItems && WHOLE_LIST.includes(keyword) ? wholeList : kept;
      if (!ANNOTATIONS.has(keyword)) into[keyword] = mapSubschemas(keyword, value, restate) ?? value;
    }
    // On an empty list, Ajv's `contains` repeats its answer for the list before.
    if ("contains" in schema && schema.minContains !== 0) kept.minItems = Math.max(1, schema.minItems ?? 0);
    if (kept.additionalProperties === false) kept.additionalProperties = UNKNOWN_KEY;
    const added: Subschema[] = Object.keys(wholeList).length > 0 ? [wholeList] : [];
    if (properties !== undefined) {
      added.push(restateProperties(document, schema, properties === false ? UNKNOWN_KEY : share(properties), share));
    }
    if (items !== undefined) added.push(restateItems(document, schema, items && share(items), share));
    return added.length > 0 ? { allOf: [kept, ...added] } : kept;
  }

  const root = restate(document) as Keywords;
  const $defs = mapSubschemas("$defs", document.$defs ?? {}, restate) as Record<string, Subschema>;
  for (const [schema, name] of shared) $defs[name] = restate(schema);
  return { ...root, $defs };
}
