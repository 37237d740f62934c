// The subsets of JSON Schema that OpenAI's and Anthropic's strict modes take. They are written from the shape, in which
// `allOf` and `$ref` are already merged. A limit that a vendor cannot enforce is told to the model in a description.
import type { Field, ObjectShape, Shape, StringShape } from "../../runtime/shape.ts";
import type { NamedType } from "../ir/shapes.ts";
import { hasLookAround } from "../regex/look-around.ts";
import { parsePattern } from "../regex/parse.ts";
import { mayBeOmitted } from "../shapes.ts";
import { unionKeywords } from "./export.ts";
import { importSchema } from "./index.ts";
import { type Keywords, REF_PREFIX } from "./keywords.ts";

export const VENDORS = ["openai", "anthropic"] as const;
export type Vendor = (typeof VENDORS)[number];

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

const describe = (...parts: (string | undefined)[]): string | undefined => parts.filter(Boolean).join(" ") || undefined;

function inWords(limits: Keywords): string | undefined {
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  return given.length > 0
    ? `(${given.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", ")})`
    : undefined;
}

class StrictExporter {
  readonly definitions = new Map<string, Keywords | undefined>();
  readonly #types: ReadonlyMap<string, NamedType>;
  readonly #isOpenAi: boolean;

  constructor(types: readonly NamedType[], vendor: Vendor) {
    this.#types = new Map(types.map((type) => [type.id, type]));
    this.#isOpenAi = vendor === "openai";
  }

  resolve(shape: Shape): Shape {
    return shape.kind === "named" ? this.resolve((this.#types.get(shape.ref) as NamedType).shape) : shape;
  }

  keywords(shape: Shape, path: string): Keywords {
    switch (shape.kind) {
      case "any":
        throw new Error(`${path} can be any value; give it a type`);
      case "null":
        return { type: "null" };
      case "bool":
        return { type: "boolean" };
      case "literal":
        return { type: typeof shape.value, const: shape.value };
      case "number":
        return this.#limited(
          { type: shape.integer ? "integer" : "number" },
          {
            [shape.excludesMin ? "exclusiveMinimum" : "minimum"]: shape.min,
            [shape.excludesMax ? "exclusiveMaximum" : "maximum"]: shape.max,
          },
        );
      case "string":
        return this.#string(shape);
      case "list":
        return this.#limited(
          { type: "array", items: this.keywords(shape.item, `${path}[]`) },
          { minItems: shape.minLength, maxItems: shape.maxLength },
        );
      case "object":
        return this.#object(shape, path);
      case "union":
        if (shape.options.length === 0) throw new Error(`${path} allows no value`);
        return unionKeywords(shape.options, (option) => this.keywords(option, path));
      case "named":
        return this.#reference(this.#types.get(shape.ref) as NamedType, path);
    }
  }

  /** Only OpenAI enforces `limits`, and neither enforces `told`. */
  #limited(keywords: Keywords, limits: Keywords, told: Keywords = {}): Keywords {
    if (this.#isOpenAi) return { ...keywords, ...limits, description: inWords(told) };
    return { ...keywords, description: inWords({ ...limits, ...told }) };
  }

  #string({ minLength, maxLength, format, pattern }: StringShape): Keywords {
    const named = format === "url" ? "uri" : format;
    const isKnown = FORMATS.includes(named ?? "") || (named === "uri" && !this.#isOpenAi);
    const isPlain = pattern && !hasLookAround(parsePattern(pattern));
    return this.#limited(
      { type: "string", format: isKnown ? named : undefined },
      isPlain ? { pattern: pattern.source } : {},
      { minLength, maxLength, format: isKnown ? undefined : named, ...(!isPlain && { pattern: pattern?.source }) },
    );
  }

  #object({ fields, rest }: ObjectShape, path: string): Keywords {
    if (rest && fields.length === 0)
      throw new Error(`${path} is a map, but every key must be named; use a list of pairs`);
    const possible = fields.filter((field) => !field.optional || !this.#isNever(field.shape));
    return {
      type: "object",
      properties: Object.fromEntries(possible.map((field) => [field.name, this.#property(field, path)])),
      required: possible.filter((field) => this.#isOpenAi || !mayBeOmitted(field)).map(({ name }) => name),
      additionalProperties: false,
    };
  }

  #isNever = (shape: Shape): boolean => shape.kind === "union" && shape.options.length === 0;

  /** OpenAI requires every field, so the model says null for one that it would have left out. */
  #property(field: Field, path: string): Keywords {
    const { description, ...keywords } = this.keywords(field.shape, `${path}.${field.name}`);
    const options = keywords.anyOf ?? [keywords];
    const needsNull = this.#isOpenAi && mayBeOmitted(field) && !options.some((it) => (it as Keywords).type === "null");
    const told = describe(field.doc, description, inWords({ default: field.default ?? undefined }));
    if (needsNull) return { anyOf: [...options, { type: "null" }], description: told };
    // OpenAI allows nothing beside a `$ref`.
    return { ...(keywords.$ref && told ? { anyOf: options } : keywords), description: told };
  }

  #reference({ name, shape }: NamedType, path: string): Keywords {
    if (!["object", "list", "union"].includes(this.resolve(shape).kind)) return this.keywords(shape, path);
    if (!this.definitions.has(name)) {
      this.definitions.set(name, undefined);
      this.definitions.set(name, this.keywords(shape, path));
    } else if (!this.definitions.get(name) && !this.#isOpenAi) throw new Error(`${path} is recursive`);
    return { $ref: REF_PREFIX + name };
  }
}

/** Throws an error that names the place, if the vendor's subset cannot say what a value looks like there. */
export function toStrictSchema(schema: Keywords, name: string, vendor: Vendor): Record<string, unknown> {
  if (!VENDORS.includes(vendor)) throw new TypeError(`the strict modes are ${VENDORS.join(" and ")}`);
  const { shape, definitions } = importSchema(schema, "strict");
  const exporter = new StrictExporter(definitions, vendor);
  try {
    const root = exporter.resolve(shape);
    if (root.kind !== "object") throw new Error("it must be one object; put it in a field");
    const keywords = exporter.keywords(root, name);
    const $defs = exporter.definitions.size > 0 ? Object.fromEntries(exporter.definitions) : undefined;
    return JSON.parse(JSON.stringify({ title: name, description: schema.description, ...keywords, $defs }));
  } catch (cause) {
    throw new Error(`${name} does not fit ${vendor}'s strict mode: ${(cause as Error).message}`, { cause });
  }
}
