import { FORMATS } from "./formats.ts";
import {
  ANNOTATIONS,
  ASSERTIONS,
  asKeywords,
  descendants,
  type Keywords,
  mapSubschemas,
  REF_PREFIX,
  type Subschema,
} from "./keywords.ts";
import { baseInside, type Located, References } from "./references.ts";

export interface NormalizeOptions {
  /** Other documents that a `$ref` may name, by URL. */
  readonly schemas?: Readonly<Record<string, unknown>>;
  /** A library wrote the schema, so it needs no check against the meta-schema. */
  readonly trusted?: boolean;
  /** Starts the name of each definition. */
  readonly prefix?: string;
}

/** Draft 7's tuples in the words of 2020-12, and OpenAPI's `nullable` as a type. */
function modernize(schema: Keywords, isDraft7: boolean): Keywords {
  const { additionalItems, $defs, definitions, ...modern }: Record<string, unknown> = schema;
  if (isDraft7) {
    const isTuple = Array.isArray(schema.items);
    modern.prefixItems = isTuple ? schema.items : undefined;
    if (isTuple) modern.items = additionalItems;
  }
  if (schema.nullable === true && schema.type) modern.type = [...new Set([schema.type, "null"].flat())];
  if (!FORMATS.has(schema.format ?? "")) modern.format = undefined;
  return modern;
}

/**
 * The same schema as one self-contained 2020-12 document with no `$id`, in which every `$ref` names an entry of the
 * root's `$defs`. Keywords that mean nothing to a contract are left out.
 */
export function normalize(
  root: unknown,
  { schemas = {}, trusted = false, prefix = "" }: NormalizeOptions = {},
): Keywords {
  const references = new References(schemas, trusted);
  const targets = new Map<Subschema, { name: string; located: Located }>();
  const names = new Set<string>();

  function refTo(reference: string, from: Located): string {
    const located = references.resolve(reference, from);
    let name = targets.get(located.schema)?.name;
    if (name === undefined) {
      const stem = `${prefix}${reference.split(/[/#]/).pop() || "root"}`.replace(/[^A-Za-z\d]+/g, "_");
      name = stem;
      for (let serial = 2; names.has(name) || name in Object.prototype; serial++) name = `${stem}_${serial}`;
      names.add(name);
      targets.set(located.schema, { name, located });
    }
    return REF_PREFIX + name;
  }

  function rewrite(located: Located): Subschema {
    if (typeof located.schema === "boolean") return located.schema;
    const base = baseInside(located);
    const entries = Object.entries(modernize(located.schema, located.draft === "7")).flatMap(([keyword, value]) => {
      if (value === undefined) return [];
      if (keyword === "$dynamicRef" || keyword === "$recursiveRef")
        throw new Error(`${keyword} is not supported; use $ref`);
      if (keyword === "$ref") return [[keyword, refTo(value as string, located)]];
      if (ANNOTATIONS.has(keyword) || ASSERTIONS.has(keyword)) return [[keyword, value]];
      const rewritten = mapSubschemas(keyword, value, (schema) => rewrite({ ...located, schema, base }));
      return rewritten === undefined ? [] : [[keyword, rewritten]];
    });
    return Object.fromEntries(entries);
  }

  const top = asKeywords(rewrite(references.read(root)));
  const $defs: Record<string, Subschema> = {};
  // Rewriting one target can add more, which this loop then reaches.
  for (const { name, located } of targets.values()) $defs[name] = rewrite(located);
  const document = targets.size > 0 ? { ...top, $defs } : top;
  for (const [name, schema] of Object.entries($defs)) {
    if (typeof schema === "object" && descendants(document, schema, true).has(schema)) {
      throw new Error(`${name} refers to itself without looking into the value, so checking it would never end`);
    }
  }
  return document;
}
