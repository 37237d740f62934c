import { isObject } from "../../runtime/json.ts";
import { requireWellFormed } from "./ajv.ts";
import { modernize } from "./drafts.ts";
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

interface NormalizeOptions {
  /** Other documents that a `$ref` may name, by URL. */
  readonly schemas?: Readonly<Record<string, unknown>>;
  /** A library wrote the schema, so it needs no check against the meta-schema. */
  readonly trusted?: boolean;
  /** Starts the name of each definition. */
  readonly prefix?: string;
}

const isWanted = (keyword: string, value: unknown): boolean =>
  value !== undefined &&
  keyword !== "$defs" &&
  keyword !== "definitions" &&
  (keyword !== "format" || FORMATS.has(value as string));

/**
 * The same schema as one self-contained 2020-12 document with no `$id`, in which every `$ref` names an entry of the
 * root's `$defs`. Keywords that mean nothing to a contract are left out.
 */
export function normalize(
  root: unknown,
  { schemas = {}, trusted = false, prefix = "" }: NormalizeOptions = {},
): Keywords {
  const references = new References(schemas);
  const document = references.read(root);
  const targets = new Map<Subschema, { name: string; located: Located }>();
  const names = new Set<string>();

  function refTo(reference: string, from: Located): string {
    return nameFor(references.resolve(reference, from), reference);
  }

  /** `$recursiveRef` means the outermost schema with `$recursiveAnchor`. That is known only if the root has one. */
  function recursiveRefTo(from: Located): string {
    const isAnchor = ({ schema }: Located): boolean => (schema as Keywords).$recursiveAnchor === true;
    if (!isAnchor(references.resolve("#", from))) return refTo("#", from);
    if (!isAnchor(document)) throw new Error("$recursiveRef is not supported unless the root has $recursiveAnchor");
    return nameFor(document, "#");
  }

  function nameFor(located: Located, reference: string): string {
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
    // What is no schema is left for the meta-schema to name.
    if (!isObject(located.schema)) return located.schema;
    const base = baseInside(located);
    const entries = Object.entries(modernize(located.schema, located.draft)).flatMap(([keyword, value]) => {
      if (!isWanted(keyword, value)) return [];
      if (keyword === "$dynamicRef" || (keyword === "$recursiveRef" && "$ref" in (located.schema as Keywords)))
        throw new Error(`${keyword} is not supported; use $ref`);
      if (keyword === "$recursiveRef") return [["$ref", recursiveRefTo(located)]];
      if (keyword === "$ref") return [[keyword, typeof value === "string" ? refTo(value, located) : value]];
      if (ANNOTATIONS.has(keyword) || ASSERTIONS.has(keyword)) return [[keyword, value]];
      const rewritten = mapSubschemas(keyword, value, (schema) => rewrite({ ...located, schema, base }));
      return rewritten === undefined ? [] : [[keyword, rewritten]];
    });
    return Object.fromEntries(entries);
  }

  const top = asKeywords(rewrite(document));
  const $defs: Record<string, Subschema> = {};
  // Rewriting one target can add more, which this loop then reaches.
  for (const { name, located } of targets.values()) $defs[name] = rewrite(located);
  const whole = targets.size > 0 ? { ...top, $defs } : top;
  if (!trusted) requireWellFormed(whole);
  for (const [name, schema] of Object.entries($defs)) {
    if (typeof schema === "object" && descendants(whole, schema, true).has(schema)) {
      throw new Error(`${name} refers to itself without looking into the value, so checking it would never end`);
    }
  }
  return whole;
}
