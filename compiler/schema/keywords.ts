import { isObject, type Json } from "../../runtime/json.ts";
import type { Pattern } from "../../runtime/shape.ts";
import { patternProblem } from "../regex/index.ts";

/** A JSON Schema after `normalize`: draft 2020-12, where each `$ref` names an entry of the root's `$defs`. */
export type Subschema = boolean | Keywords;

export interface Keywords {
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, Subschema>>;
  readonly type?: string | readonly string[];
  readonly enum?: readonly Json[];
  readonly const?: Json;
  readonly default?: Json;
  readonly description?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly pattern?: string;
  readonly format?: string;
  readonly items?: Subschema;
  readonly prefixItems?: readonly Subschema[];
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly properties?: Readonly<Record<string, Subschema>>;
  readonly patternProperties?: Readonly<Record<string, Subschema>>;
  readonly additionalProperties?: Subschema;
  readonly unevaluatedProperties?: Subschema;
  readonly unevaluatedItems?: Subschema;
  readonly required?: readonly string[];
  readonly allOf?: readonly Subschema[];
  readonly anyOf?: readonly Subschema[];
  readonly oneOf?: readonly Subschema[];
  readonly [keyword: string]: unknown;
}

export const REF_PREFIX = "#/$defs/";

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

export const ANNOTATIONS = words("title description default x-aliases x-exact x-secret");

export const ASSERTIONS = words(`type enum const multipleOf minimum maximum exclusiveMinimum exclusiveMaximum
  minLength maxLength pattern format minItems maxItems uniqueItems minContains maxContains
  minProperties maxProperties required dependentRequired`);

/** Keywords that hold a subschema or a list of them. */
const HOLDERS = words(`allOf anyOf oneOf not if then else items prefixItems additionalItems contains unevaluatedItems
  additionalProperties propertyNames unevaluatedProperties`);

/** Keywords that hold subschemas by name. */
const NAMED_HOLDERS = words("properties patternProperties dependentSchemas dependencies $defs definitions");

/** Keywords whose subschemas apply to the same value, not to a part of it. */
const IN_PLACE = words("allOf anyOf oneOf not if then else dependentSchemas dependencies");

/** The keyword's value with each subschema in it replaced, or nothing if it holds none. */
export function mapSubschemas(keyword: string, value: unknown, replace: (schema: Subschema) => Subschema): unknown {
  if (HOLDERS.has(keyword)) return Array.isArray(value) ? value.map((it) => replace(it)) : replace(value as Subschema);
  if (!NAMED_HOLDERS.has(keyword)) return undefined;
  if (!isObject(value)) return value;
  // A list among `dependencies` holds names.
  const entries = Object.entries(value).map(([name, it]) => [name, Array.isArray(it) ? it : replace(it as Subschema)]);
  return Object.fromEntries(entries);
}

export function subschemas(schema: Subschema, isWanted: (keyword: string) => boolean = () => true): Keywords[] {
  const found: Keywords[] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    if (!isWanted(keyword)) continue;
    mapSubschemas(keyword, value, (it) => {
      if (typeof it === "object" && it !== null) found.push(it);
      return it;
    });
  }
  return found;
}

export const asKeywords = (schema: Subschema): Keywords => {
  if (typeof schema === "object") return schema;
  return schema ? {} : { not: {} };
};

export const targetOf = (document: Keywords, ref: string): Subschema =>
  document.$defs?.[ref.slice(REF_PREFIX.length)] as Subschema;

/** Every subschema below this one, through references. With `inPlace`, only those that apply to the same value. */
export function descendants(document: Keywords, schema: Keywords, inPlace = false): Set<Keywords> {
  const children = (parent: Keywords): Keywords[] => [
    ...subschemas(parent, (keyword) => (inPlace ? IN_PLACE.has(keyword) : keyword !== "$defs")),
    ...(parent.$ref ? [asKeywords(targetOf(document, parent.$ref))] : []),
  ];
  const found = new Set(children(schema));
  for (const parent of found) for (const child of children(parent)) found.add(child);
  return found;
}

/** JSON Schema's patterns are Unicode-aware, but many in use have an escape such as `\-` that only the older syntax allows. */
export function patternOf(source: string): Pattern {
  const unicode = { source, flags: "u" };
  return patternProblem(unicode) && !/\\[pP]\{|\\u\{/.test(source) ? { source, flags: "" } : unicode;
}

export function patternsOf(document: Keywords): string[] {
  const all = [document, ...descendants(document, document)];
  return [...new Set(all.flatMap((it) => [it.pattern ?? [], Object.keys(it.patternProperties ?? {})].flat()))];
}
