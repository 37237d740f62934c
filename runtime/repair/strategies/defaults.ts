import { fits } from "../../contract/violations.ts";
import type { ObjectShape } from "../../shape.ts";
import { isAbsent, type Members } from "../objects.ts";
import type { Site } from "../site.ts";

/** A schema's own `fill` takes only valid values, and an imported schema may require a field that has a default. */
export function fillDefaults(object: Members, shape: ObjectShape, site: Site): Members {
  // After a refusal, a default would stand in the best effort for a value that the model may have given.
  if (site.log.refusals.length > 0) return object;
  // The shape holds only one sample of a computed default.
  if (site.job.schema.computesDefaults) return object;
  let filled = object;
  for (const field of shape.fields) {
    if (field.default === undefined || !isAbsent(object, field) || !fits(site.job.schema, field.default, field.shape))
      continue;
    const copy = typeof field.default === "object" ? JSON.parse(JSON.stringify(field.default)) : field.default;
    if (site.allows("default", 1, undefined, copy, field.name)) filled = { ...filled, [field.name]: copy };
  }
  return filled;
}
