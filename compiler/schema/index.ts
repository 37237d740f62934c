import { canonical } from "../../runtime/values/canonical.ts";
import { patternProblem } from "../regex/index.ts";
import { settleDefaults } from "./defaults.ts";
import { forAjv } from "./for-ajv.ts";
import { asKeywords, descendants, type Keywords, patternOf, patternsOf } from "./keywords.ts";
import { type Lowered, lower } from "./lower.ts";
import { normalize } from "./normalize.ts";

export { FORMAT_NAMES } from "./formats.ts";
export type { Lowered };

/**
 * A shape that every valid value has, and the types that it names, whose ids start with `id`. Throws an error that
 * says why, if the schema is malformed or could not be checked rightly.
 */
export function importSchema(schema: unknown, id: string): Lowered {
  const document = normalize(schema);
  refuseUnsupported(document);
  return settleDefaults(lower(document, id));
}

/** The same for a library's description of one of its own schemas, which that library goes on to enforce. */
export const importDescription = (schema: unknown, id: string, closesObjects: boolean): Lowered =>
  settleDefaults(lower(normalize(schema, { trusted: true }), id, { omitsTextRules: true, closesObjects }));

/** A private copy of the schema, with the parts of other documents that it refers to brought in. */
export function selfContained(schema: unknown, schemas?: Readonly<Record<string, unknown>>): Keywords {
  const whole = schemas ? normalize(schema, { schemas }) : schema;
  // This refuses by path what JSON would silently change, such as a NaN bound or a RegExp for a pattern.
  canonical(whole, "schema");
  return typeof whole === "boolean" ? asKeywords(whole) : JSON.parse(JSON.stringify(whole));
}

/** Refuses what Ajv is known to judge wrongly, and patterns that cannot be matched in linear time. */
function refuseUnsupported(document: Keywords): void {
  for (const source of patternsOf(document)) {
    const problem = patternProblem(patternOf(source));
    if (problem) throw new Error(`the pattern ${JSON.stringify(source)} cannot be used: ${problem}`);
  }
  for (const schema of [document, ...descendants(document, document)]) {
    const byName = [
      schema.properties,
      schema.patternProperties,
      schema.dependencies,
      schema.dependentSchemas,
      schema.dependentRequired,
    ];
    if (byName.some((names) => names && Object.hasOwn(names, "__proto__"))) {
      throw new Error("a property named __proto__ is not supported");
    }
  }
  forAjv(document);
}
