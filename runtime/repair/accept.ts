import { acceptWithDefaults, crashed, refused, unreadable } from "../contract/report.ts";
import type { RepairOptions, RepairReport, Schema } from "../contract/types.ts";
import { violations } from "../contract/violations.ts";
import { Fault } from "../fault.ts";
import { isTooDeep, TOO_DEEP } from "../json.ts";
import { hasMeantBackslash, UNCLEAR_BACKSLASH } from "./read/backslashes.ts";
import { parseStrict } from "./read/strict.ts";

/** Stands in for `repairValue` in a build without repair: it takes valid JSON only, and fills its defaults. */
export function acceptValid(schema: Schema, textOrValue: unknown, _options?: RepairOptions): RepairReport {
  try {
    const value = typeof textOrValue === "string" ? parseStrict(textOrValue.trim()) : textOrValue;
    if (value instanceof Fault) return unreadable(value.cause);
    if (typeof textOrValue === "string" && hasMeantBackslash(textOrValue)) return unreadable(UNCLEAR_BACKSLASH);
    if (schema.unbounded && isTooDeep(value)) return unreadable(TOO_DEEP);
    return schema.is(value) ? acceptWithDefaults(schema, value, []) : refused(violations(schema, value));
  } catch (error) {
    return crashed(error);
  }
}
