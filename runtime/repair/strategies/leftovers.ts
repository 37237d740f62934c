import { pathText } from "../../contract/path.ts";
import { fits } from "../../contract/violations.ts";
import { isObject, own } from "../../json.ts";
import type { Field, ObjectShape } from "../../shape.ts";
import { hasOnlyWordsAmong, meansTheSame, overlaps } from "../names/compare.ts";
import { factsAbout, unknownKeys } from "../names/fields.ts";
import { ENVELOPES, UNITS } from "../names/vocabulary.ts";
import { fold } from "../names/words.ts";
import { hasKeyWithin, type Members, put, same } from "../objects.ts";
import type { Site } from "../site.ts";

/** Enough for a model to act on. After these, no more keys are looked at. */
const MAX_REFUSALS = 20;

/** Deals with the keys that no strategy could place: drops those that cannot matter, and refuses the rest. */
export function settleUnknownKeys(object: Members, shape: ObjectShape, site: Site): Members {
  const unknown = unknownKeys(object, shape);
  if (unknown.length === 0) return object;
  const absent = shape.fields.filter(({ name }) => own(object, name) === undefined);
  const defaulted = absent.filter((field) => field.default !== undefined);
  if (shape.rest && defaulted.length === 0) return object;

  const dropped = new Set<string>();
  for (const key of unknown) {
    if (site.log.refusals.length >= MAX_REFUSALS) break;
    const meant = shape.rest
      ? shadowed(key, object[key], shape, defaulted)
      : candidatesFor(key, object, shape, absent, site);
    if (meant.length > 0) {
      const names = meant.map(({ name }) => pathText([name]));
      const clashes = meant.every(({ name }) => own(object, name) !== undefined);
      site.refuse(
        "ambiguous_key",
        `is not a known field${clashes ? ", and may contradict " : "; if it means the same, in the same unit, write it as "}`,
        names,
        key,
      );
    } else if (shape.rest || site.job.options.strict || absent.length === shape.fields.length) {
      // It is allowed, or an ordinary violation: an object with no known key is not an answer.
    } else if (mayQualify(key, object[key], shape, site)) {
      site.refuse("qualifying_key", "is not a known field, and may change what the others mean", [], key);
    } else if (site.allows("drop_unknown", 0.7, object[key], undefined, key)) {
      dropped.add(key);
    }
  }
  if (dropped.size === 0) return object;
  const kept: Members = {};
  for (const key of Object.keys(object)) if (!dropped.has(key)) put(kept, key, object[key]);
  return kept;
}

const holds = (value: unknown, { name }: Field): boolean => hasKeyWithin(value, (key) => fold(key) === fold(name));

/** An open object may have any key, but a default must not stand in for what one of them says. */
const shadowed = (key: string, value: unknown, shape: ObjectShape, defaulted: readonly Field[]): Field[] =>
  defaulted.filter(
    (field) =>
      (factsAbout(key, shape).resembled.includes(field) &&
        (overlaps(key, field.name) || factsAbout(key, shape).match)) ||
      (Object.keys(Object(value)).includes(field.name) && hasOnlyWordsAmong(ENVELOPES, key)),
  );

/** The fields that a key may have been meant for, or may contradict. */
function candidatesFor(
  key: string,
  object: Members,
  shape: ObjectShape,
  absent: readonly Field[],
  site: Site,
): Field[] {
  const { resembled, varied, targets, isRemark } = factsAbout(key, shape);
  const value = object[key];
  const byName = shape.fields.filter((field) =>
    absent.includes(field)
      ? resembled.includes(field) || holds(value, field)
      : (varied.includes(field) && !(targets.includes(field) && same(value, object[field.name]))) ||
        (!isRemark && holds(value, field)),
  );
  if (byName.length > 0 || isRemark || site.job.options.strict) return byName;
  return absent.filter((field) => couldFill(value, field, site));
}

/** No list has every synonym, so a value that would do for a field that was left out is taken as meant for it. */
function couldFill(value: unknown, field: Field, { job: { schema } }: Site): boolean {
  if (!field.optional && field.default === undefined) return false;
  // Any text at all would do for optional free text, so that says nothing.
  if (field.default === undefined && fits(schema, "any text", field.shape)) return false;
  const text = typeof value === "string" ? value.toLowerCase() : "";
  const readings = [value, Number.parseFloat(text), /^(true|false|yes|no|on|off)$/.test(text) || text];
  return (text ? readings : [value]).some((reading) => fits(schema, reading, field.shape));
}

function mayQualify(key: string, value: unknown, shape: ObjectShape, site: Site): boolean {
  const { qualifies, isRemark, match } = factsAbout(key, shape);
  if (match) return false;
  if (qualifies || site.rivals?.some(({ name }) => fold(name) === fold(key) || meansTheSame(key, name, true)))
    return true;
  if (isObject(value)) return !isRemark && hasKeyWithin(value, (inner) => factsAbout(inner, shape).qualifies);
  // The value may be the unit, or say it: `"lbs"`, `"amounts are in cents"`.
  return (
    typeof value === "string" &&
    [value, /\bin (\w+)\W*$/.exec(value.slice(-40))?.[1] ?? ""].some(
      (text) => text.length > 1 && hasOnlyWordsAmong(UNITS, text),
    )
  );
}

export function fillDefaults(object: Members, shape: ObjectShape, site: Site): Members {
  let filled = object;
  for (const { name, default: fallback, shape: wanted } of shape.fields) {
    if (fallback === undefined || own(object, name) !== undefined || !fits(site.job.schema, fallback, wanted)) continue;
    const copy = typeof fallback === "object" ? JSON.parse(JSON.stringify(fallback)) : fallback;
    if (site.allows("default", 1, undefined, copy, name)) filled = { ...filled, [name]: copy };
  }
  return filled;
}
