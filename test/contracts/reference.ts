import { isDeepStrictEqual } from "node:util";

// biome-ignore lint/suspicious/noExplicitAny: schemas and values are generated, and read as the specification words it.
type Loose = any;

function hasType(value: unknown, type: string): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

/**
 * JSON Schema 2020-12 read straight from the specification, as an oracle that shares nothing with Ajv or our lowering.
 * It gives the keys or indexes that were evaluated, or nothing if the value is invalid. `$ref` is always the root.
 */
export function evaluate(root: Loose, schema: Loose, value: Loose): Set<string> | undefined {
  const seen = new Set<string>();
  if (typeof schema === "boolean") return schema ? seen : undefined;
  const inPlace = (part: Loose): boolean => {
    const evaluated = evaluate(root, part, value);
    for (const key of evaluated ?? []) seen.add(key);
    return evaluated !== undefined;
  };
  const at = (key: string, part: Loose): boolean => Boolean(evaluate(root, part, value[key]) && seen.add(key));
  const items = hasType(value, "array") ? Object.keys(value) : [];
  const keys = hasType(value, "object") ? Object.keys(value) : [];
  const only = (type: string, test: () => boolean): boolean => !hasType(value, type) || test();
  const patternsFor = (key: string) =>
    Object.keys(schema.patternProperties ?? {}).filter((it) => new RegExp(it).test(key));
  const isListed = (key: string): boolean => Object.hasOwn(schema.properties ?? {}, key);
  const keywords: Record<string, (argument: Loose) => boolean> = {
    $ref: () => inPlace(root),
    type: (types) => [types].flat().some((type) => hasType(value, type)),
    enum: (values) => values.some((it: unknown) => JSON.stringify(it) === JSON.stringify(value)),
    const: (constant) => isDeepStrictEqual(constant, value),
    minimum: (bound) => only("number", () => value >= bound),
    exclusiveMinimum: (bound) => only("number", () => value > bound),
    exclusiveMaximum: (bound) => only("number", () => value < bound),
    minLength: (bound) => only("string", () => value.length >= bound),
    pattern: (source) => only("string", () => new RegExp(source).test(value)),
    maxItems: (bound) => items.length <= bound,
    uniqueItems: () => items.every((a) => items.every((b) => a === b || !isDeepStrictEqual(value[a], value[b]))),
    required: (names) => only("object", () => names.every((name: string) => keys.includes(name))),
    allOf: (parts) => parts.every(inPlace),
    anyOf: (parts) => parts.filter(inPlace).length > 0,
    oneOf: (parts) => parts.filter(inPlace).length === 1,
    not: (part) => !evaluate(root, part, value),
    if: (part) => inPlace((inPlace(part) ? schema.then : schema.else) ?? true),
    dependentSchemas: (parts) => keys.every((key) => !Object.hasOwn(parts, key) || inPlace(parts[key])),
    prefixItems: (parts) => items.slice(0, parts.length).every((index) => at(index, parts[index])),
    items: (part) => items.slice(schema.prefixItems?.length).every((index) => at(index, part)),
    contains: (part) => {
      const count = items.filter((index) => at(index, part)).length;
      return only("array", () => count >= (schema.minContains ?? 1) && count <= (schema.maxContains ?? count));
    },
    propertyNames: (part) => keys.every((key) => evaluate(root, part, key)),
    dependentRequired: (lists) =>
      keys.every((key) => !Object.hasOwn(lists, key) || lists[key].every((name: string) => keys.includes(name))),
    properties: (parts) => keys.filter(isListed).every((key) => at(key, parts[key])),
    patternProperties: (parts) => keys.every((key) => patternsFor(key).every((it) => at(key, parts[it]))),
    additionalProperties: (part) => keys.every((key) => isListed(key) || patternsFor(key).length > 0 || at(key, part)),
    unevaluatedItems: (part) => items.every((index) => seen.has(index) || at(index, part)),
    unevaluatedProperties: (part) => keys.every((key) => seen.has(key) || at(key, part)),
  };
  return Object.entries(keywords).every(([name, test]) => !(name in schema) || test(schema[name])) ? seen : undefined;
}
