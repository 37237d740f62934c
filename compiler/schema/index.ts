import { canonical } from "../../runtime/values/canonical.ts";
import { settleDefaults } from "./defaults.ts";
import { asKeywords, type Keywords } from "./keywords.ts";
import { type Lowered, lower } from "./lower.ts";
import { normalize } from "./normalize.ts";
import { refuseUnsupported } from "./unsupported.ts";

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
