import type { Json } from "../../runtime/json.ts";
import type { Field, ObjectShape, Shape } from "../../runtime/shape.ts";
import { type Declarations, definition, type NamedType } from "../ir/shapes.ts";
import { mayBeOmitted } from "../shapes.ts";

import { asKeywords, type Keywords, REF_PREFIX, type Subschema } from "./keywords.ts";
import { normalize } from "./normalize.ts";

/** Gathers the literals into one `enum`. */
export function unionKeywords(options: readonly Shape[], keywordsOf: (option: Shape) => Keywords): Keywords {
  const values = new Set(options.flatMap((it) => (it.kind === "literal" ? [it.value] : [])));
  const [type, otherType] = new Set([...values].map((value) => typeof value));
  const anyOf = [
    ...(type ? [{ type: otherType ? undefined : type, enum: [...values] }] : []),
    ...options.filter((it) => it.kind !== "literal").map(keywordsOf),
  ];
  return anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? { not: {} });
}

/** Writes only keywords that draft 7 and 2020-12 read alike, so the result needs no `$schema`. */
class Exporter {
  readonly definitions = new Map<string, Keywords>();
  readonly #module: Declarations;
  readonly #rootId: string;

  constructor(module: Declarations, rootId: string) {
    this.#module = module;
    this.#rootId = rootId;
  }

  keywords(shape: Shape): Keywords {
    switch (shape.kind) {
      case "any":
        return {};
      case "null":
        return { type: "null" };
      case "bool":
        return { type: "boolean" };
      case "literal":
        return { type: typeof shape.value, const: shape.value };
      case "number":
        return { type: shape.integer ? "integer" : "number", minimum: shape.min, maximum: shape.max };
      case "string": {
        const { minLength, maxLength, format, pattern } = shape;
        // JSON Schema has no flags, and without them the pattern would refuse valid text.
        const source = pattern && !/[ims]/.test(pattern.flags) ? pattern.source : undefined;
        return { type: "string", minLength, maxLength, format: format === "url" ? "uri" : format, pattern: source };
      }
      case "list":
        return {
          type: "array",
          items: this.keywords(shape.item),
          minItems: shape.minLength,
          maxItems: shape.maxLength,
        };
      case "object":
        return this.#object(shape);
      case "union":
        return unionKeywords(shape.options, (option) => this.keywords(option));
      case "named":
        return this.#reference(shape.ref);
    }
  }

  #object({ fields, rest }: ObjectShape): Keywords {
    const property = (field: Field) => [
      field.name,
      { description: field.doc, ...this.keywords(field.shape), default: field.default },
    ];
    const required = fields.filter((field) => !mayBeOmitted(field)).map((field) => field.name);
    return {
      type: "object",
      properties: fields.length > 0 || !rest ? Object.fromEntries(fields.map(property)) : undefined,
      required: required.length > 0 ? required : undefined,
      additionalProperties: rest ? rest.kind === "any" || this.keywords(rest) : false,
    };
  }

  #reference(id: string): Keywords {
    if (id === this.#rootId) return { $ref: "#" };
    if (!this.definitions.has(id)) {
      const target = definition(this.#module, id);
      this.definitions.set(id, {});
      const keywords =
        target.schema === undefined
          ? { description: target.doc, ...this.keywords(target.shape) }
          : this.#imported(target);
      this.definitions.set(id, keywords);
    }
    return { $ref: REF_PREFIX + encodeURIComponent(id) };
  }

  #imported({ id, schema }: NamedType): Keywords {
    const { $defs = {}, ...keywords } = normalize(schema, { trusted: true, prefix: `${id}_` });
    for (const [name, target] of Object.entries($defs)) this.definitions.set(name, asKeywords(target));
    return keywords;
  }
}

/** A contract as JSON Schema. An imported one is given back as it came. */
export function toJsonSchema(module: Declarations, { id, name, doc, shape, schema }: NamedType): Record<string, Json> {
  if (schema !== undefined) return asKeywords(schema as Subschema) as Record<string, Json>;
  const exporter = new Exporter(module, id);
  const keywords = { title: name, description: doc, ...exporter.keywords(shape) };
  const $defs = exporter.definitions.size > 0 ? Object.fromEntries(exporter.definitions) : undefined;
  // The round trip drops the keywords that are `undefined`.
  return JSON.parse(JSON.stringify({ ...keywords, $defs }));
}
