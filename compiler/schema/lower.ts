import { type Json, own } from "../../runtime/json.ts";
import type { Field, NumberShape, ObjectShape, Shape } from "../../runtime/shape.ts";
import { declarationsOf, type NamedType } from "../ir/shapes.ts";
import { ANY } from "../shapes.ts";
import { alternatives, areDisjoint, compact, greatest, least, valuesOf } from "./combine.ts";
import { ANNOTATIONS, asKeywords, type Keywords, patternOf, REF_PREFIX, type Subschema, targetOf } from "./keywords.ts";

export interface Lowered {
  readonly shape: Shape;
  readonly definitions: readonly NamedType[];
}

/** Crossing `allOf` with `anyOf` can multiply without end. What lies past this many shapes is left to Ajv. */
const MAX_SHAPES = 20_000;

const NEVER: Shape = { kind: "union", options: [] };
const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];

/** The keywords that a shape can express, where `Lowering` does not find otherwise. */
const EXPRESSIBLE = new Set(
  `$ref $defs allOf anyOf oneOf type enum const minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength pattern
  format items minItems maxItems properties additionalProperties required`.split(/\s+/),
);

/** The keywords by which more keys than `properties` lists can count as evaluated. */
const EVALUATING = [
  "anyOf",
  "oneOf",
  "if",
  "patternProperties",
  "additionalProperties",
  "dependentSchemas",
  "dependencies",
];

const isConstraint = (keyword: string): boolean => !ANNOTATIONS.has(keyword) && keyword !== "$defs";

function typeOf(value: Json): string {
  if (value === null) return "null";
  if (Number.isInteger(value)) return "integer";
  return Array.isArray(value) ? "array" : typeof value;
}

function numberShape(parts: readonly Keywords[], isInteger: boolean): Shape {
  const [above, below] = [valuesOf(parts, "exclusiveMinimum"), valuesOf(parts, "exclusiveMaximum")];
  const min = greatest([...valuesOf(parts, "minimum"), ...above]);
  const max = least([...valuesOf(parts, "maximum"), ...below]);
  return compact<NumberShape>({
    kind: "number",
    integer: isInteger || undefined,
    min,
    max,
    excludesMin: above.some((bound) => bound === min) || undefined,
    excludesMax: below.some((bound) => bound === max) || undefined,
  });
}

interface LoweringOptions {
  /** For schemas from other libraries, whose lengths, patterns and formats differ from ours. */
  readonly omitsTextRules?: boolean;
  /** An object that lists its properties, and says nothing of other keys, has none. */
  readonly closesObjects?: boolean;
}

/** Finds a shape that every value valid under a normalized schema has. */
class Lowering {
  readonly definitions = new Map<string, NamedType>();
  /** Whether every value with the shape is valid, too. */
  isExact = true;
  /** The options of each `oneOf`. That also takes their being disjoint, which shows once all are lowered. */
  readonly exclusive: Shape[][] = [];
  readonly #document: Keywords;
  readonly #id: string;
  readonly #options: LoweringOptions;
  /** The sets of subschemas being lowered now. Meeting one again means that merging them does not end. */
  readonly #open: (readonly Keywords[])[] = [];
  #budget = MAX_SHAPES;

  constructor(document: Keywords, id: string, options: LoweringOptions) {
    this.#document = document;
    this.#id = id;
    this.#options = options;
  }

  #loosely<T>(result: T): T {
    this.isExact = false;
    return result;
  }

  /** The shape of what meets all of the schemas. `chosen` holds the `anyOf` and `oneOf` lists already split on. */
  shapeOf(schemas: readonly Subschema[], chosen: readonly unknown[] = []): Shape {
    if (schemas.includes(false)) return NEVER;
    const telling = schemas.map(asKeywords).filter((it) => Object.keys(it).some(isConstraint));
    const [first] = telling;
    if (!first) return ANY;
    if (telling.length === 1 && Object.keys(first).filter(isConstraint).length === 1) {
      if (first.$ref) return this.#named(first.$ref);
      if (first.allOf) return this.shapeOf(first.allOf);
    }
    const isOpen = this.#open.some((it) => it.length === telling.length && it.every((part) => telling.includes(part)));
    if (isOpen || this.#budget-- <= 0) return this.#loosely(ANY);
    this.#open.push(telling);
    const shape = this.#merge(telling, chosen);
    this.#open.pop();
    return shape;
  }

  #named(ref: string): Shape {
    const name = ref.slice(REF_PREFIX.length);
    const id = `${this.#id}.${name}`;
    if (!this.definitions.has(id)) {
      this.definitions.set(id, { id, name, shape: ANY });
      const open = this.#open.splice(0);
      this.definitions.set(id, { id, name, shape: this.shapeOf([targetOf(this.#document, ref)]) });
      this.#open.push(...open);
    }
    return { kind: "named", ref: id };
  }

  /** The schemas and all that their `$ref` and `allOf` bring in. */
  #expand(schemas: readonly Subschema[]): Keywords[] {
    const parts = new Set(schemas.map(asKeywords));
    for (const { $ref, allOf = [] } of parts) {
      for (const part of $ref ? [targetOf(this.#document, $ref), ...allOf] : allOf) parts.add(asKeywords(part));
    }
    return [...parts];
  }

  #merge(schemas: readonly Keywords[], chosen: readonly unknown[]): Shape {
    const parts = this.#expand(schemas);
    const keywords = parts.flatMap(Object.keys).filter(isConstraint);
    if (!keywords.every((keyword) => EXPRESSIBLE.has(keyword))) this.isExact = false;
    const choice = [...valuesOf(parts, "anyOf"), ...valuesOf(parts, "oneOf")].find((it) => !chosen.includes(it));
    if (choice) {
      // Options that only say which fields go together would split one object into near copies.
      const isAboutFields =
        keywords.includes("properties") && choice.every((it) => Object.keys(it).join() === "required");
      if (isAboutFields) return this.#loosely(this.#merge(schemas, [...chosen, choice]));
      const isAlone = keywords.length === 1;
      const options = choice.map((it) =>
        isAlone ? this.shapeOf([it]) : this.#option(schemas, it, [...chosen, choice]),
      );
      if (valuesOf(parts, "oneOf").includes(choice)) this.exclusive.push(options);
      return alternatives(options);
    }
    const allows = (type: string): boolean =>
      valuesOf(parts, "type").every((it) =>
        [it].flat().some((name) => name === type || (name === "number" && type === "integer")),
      );
    const lists = [...valuesOf(parts, "enum"), ...valuesOf(parts, "const").map((value) => [value])];
    if (lists[0]) {
      if (keywords.filter((keyword) => !["type", "$ref", "allOf", "anyOf", "oneOf"].includes(keyword)).length > 1)
        this.isExact = false;
      return alternatives(
        lists[0].filter((value) => allows(typeOf(value))).map((value) => this.#constant(value, parts)),
      );
    }
    const types = TYPES.filter((type) => allows(type) && !(type === "integer" && allows("number")));
    const saysNothing = !keywords.some((keyword) => EXPRESSIBLE.has(keyword));
    return saysNothing ? ANY : alternatives(types.map((type) => this.#ofType(type, parts)));
  }

  #option(schemas: readonly Keywords[], option: Subschema, chosen: readonly unknown[]): Shape {
    return this.#budget-- > 0 ? this.#merge([...schemas, asKeywords(option)], chosen) : this.#loosely(ANY);
  }

  #constant(value: Json, parts: readonly Keywords[]): Shape {
    if (value === null) return { kind: "null" };
    return typeof value === "object" ? this.#loosely(this.#ofType(typeOf(value), parts)) : { kind: "literal", value };
  }

  #ofType(type: string, parts: readonly Keywords[]): Shape {
    if (type === "object") return this.#object(parts);
    if (type === "array") return this.#list(parts);
    if (type === "string") return this.#string(parts);
    if (type === "number" || type === "integer") return numberShape(parts, type === "integer");
    return { kind: type === "null" ? "null" : "bool" };
  }

  #string(parts: readonly Keywords[]): Shape {
    if (this.#options.omitsTextRules) return { kind: "string" };
    const [pattern, otherPattern] = valuesOf(parts, "pattern");
    const [format, otherFormat] = valuesOf(parts, "format");
    if (otherPattern !== undefined || otherFormat !== undefined) this.isExact = false;
    return compact<Shape>({
      kind: "string",
      minLength: greatest(valuesOf(parts, "minLength")),
      maxLength: least(valuesOf(parts, "maxLength")),
      pattern: pattern === undefined ? undefined : patternOf(pattern),
      format,
    });
  }

  #list(parts: readonly Keywords[]): Shape {
    const tuple = parts.find((part) => part.prefixItems);
    const shared = valuesOf(
      parts.filter((part) => !part.prefixItems),
      "items",
    );
    const length = tuple?.prefixItems?.length ?? 0;
    const maxLength = least([...valuesOf(parts, "maxItems"), ...(tuple?.items === false ? [length] : [])]);
    const beyond = maxLength !== undefined && maxLength <= length ? [] : [tuple?.items ?? true];
    const item = alternatives([...(tuple?.prefixItems ?? []), ...beyond].map((it) => this.shapeOf([it, ...shared])));
    return compact<Shape>({ kind: "list", item, minLength: greatest(valuesOf(parts, "minItems")), maxLength });
  }

  #object(parts: readonly Keywords[]): Shape {
    const required = new Set(valuesOf(parts, "required").flat());
    const names = new Set([...valuesOf(parts, "properties").flatMap(Object.keys), ...required]);
    // Which keys a pattern covers is left to Ajv.
    const otherKeys = (part: Keywords): Subschema =>
      part.patternProperties ? true : (part.additionalProperties ?? true);
    const fields = [...names].map((name) => {
      const schemas = parts.map(
        (part) => (own(part.properties ?? {}, name) as Subschema | undefined) ?? otherKeys(part),
      );
      return this.#field(name, schemas, required.has(name));
    });
    const unevaluated = valuesOf(parts, "unevaluatedProperties");
    const isSealed =
      unevaluated.length > 0 &&
      unevaluated.every((it) => it === false) &&
      !parts.some((part) => EVALUATING.some((keyword) => keyword in part));
    const isClosed =
      this.#options.closesObjects &&
      parts.some((part) => part.properties) &&
      parts.every((part) => part.additionalProperties === undefined && !part.patternProperties);
    const others = parts.map(otherKeys);
    if (isSealed || isClosed || others.includes(false)) return { kind: "object", fields };
    return compact<Shape>({ kind: "object", fields, rest: this.shapeOf(others), patterned: this.#patterned(parts) });
  }

  /** The scalar type that each pattern asks of its keys. */
  #patterned(parts: readonly Keywords[]): ObjectShape["patterned"] {
    if (this.#options.omitsTextRules) return undefined;
    const entries = valuesOf(parts, "patternProperties").flatMap((it) => Object.entries(it));
    const patterned = entries.flatMap(([pattern, schema]) => {
      const type = typeof schema === "object" ? schema.type : undefined;
      if (!/^(string|number|integer|boolean)$/.test(`${type}`)) return [];
      return [{ key: this.shapeOf([{ type: "string", pattern }]), shape: this.shapeOf([{ type }]) }];
    });
    return patterned.length > 0 ? patterned : undefined;
  }

  #field(name: string, schemas: readonly Subschema[], isRequired: boolean): Field {
    const parts = this.#expand(schemas);
    const [fallback] = valuesOf(parts, "default");
    const aliases = valuesOf(parts, "x-aliases")
      .flat()
      .filter((alias) => typeof alias === "string");
    // Repair may fill this default in, but the value is not valid without the field.
    if (isRequired && fallback !== undefined) this.isExact = false;
    return compact<Field>({
      name,
      shape: this.shapeOf(schemas),
      optional: !isRequired || undefined,
      default: fallback,
      aliases: aliases.length > 0 ? aliases : undefined,
      exact: valuesOf(parts, "x-exact").includes(true) || undefined,
      secret: valuesOf(parts, "x-secret").includes(true) || undefined,
      doc: valuesOf(parts, "description")[0],
    });
  }
}

export function lower(document: Keywords, id: string, options: LoweringOptions = {}): Lowered {
  const lowering = new Lowering(document, id, options);
  return { shape: lowering.shapeOf([document]), definitions: [...lowering.definitions.values()] };
}

export function isExact(document: Keywords): boolean {
  const lowering = new Lowering(document, "", {});
  lowering.shapeOf([document]);
  const types = declarationsOf([...lowering.definitions.values()]);
  return lowering.isExact && lowering.exclusive.every((options) => areDisjoint(types, options));
}
