import { alternatives } from "../../contract/describe.ts";
import { pathText } from "../../contract/path.ts";
import { fits } from "../../contract/violations.ts";
import type { Field, ObjectShape } from "../../shape.ts";
import { hasOnlyWordsAmong, hasWordAmong } from "../names/compare.ts";
import { factsAbout, unknownKeys } from "../names/fields.ts";
import { ENVELOPES, NUMBER_WORDS, UNITS } from "../names/vocabulary.ts";
import { fold } from "../names/words.ts";
import { hasKeyWithin, isAbsent, type Members, rekey, same } from "../objects.ts";
import type { Site } from "../site.ts";
import { survey } from "../survey.ts";

/** Enough for a model to act on. After these, no more keys are looked at. */
const MAX_REFUSALS = 20;
const CURRENCY_CODE = /^[A-Z]{3}$/;
const SENTENCE = /\S \S+ \S/;
const SWITCH = /^(true|false|yes|no|on|off)$/i;

/** Deals with the keys that no strategy could place: drops those that cannot matter, and refuses the rest. */
export function settleUnknownKeys(object: Members, shape: ObjectShape, site: Site): Members {
  const unknown = unknownKeys(object, shape);
  if (unknown.length === 0) return object;
  // An open object may have any key, but a default must not stand in for what one of them says.
  const absent = shape.fields.filter(
    (field) => isAbsent(object, field) && !(shape.rest && field.default === undefined),
  );
  if (shape.rest && absent.length === 0) return object;
  // An object with no known key is not an answer with something extra.
  const mayDrop = !shape.rest && !site.job.options.strict && absent.length < shape.fields.length;
  const dropped = new Set<string>();
  for (const key of unknown) {
    if (site.log.refusals.length >= MAX_REFUSALS) break;
    const value = object[key];
    const refuse = (code: string, why: string, fields: readonly Field[] = []): void =>
      site.refuse(
        code,
        `is not a known field${why}`,
        fields.map(({ name }) => pathText([name])),
        key,
      );
    const { isBystander } = factsAbout(key, shape);
    const meant = absent.filter(
      (field) => mayBeMeantFor(field, key, value, shape) || (mayDrop && couldFill(value, field, isBystander, site)),
    );
    const contradicted = shape.rest ? [] : shape.fields.filter((field) => mayContradict(field, key, object, shape));
    if (meant.length > 0) refuse("ambiguous_key", "; if it means the same, in the same unit, write it as ", meant);
    else if (contradicted.length > 0) refuse("conflicting_key", ", and may contradict ", contradicted);
    else if (!mayDrop) continue;
    else if (mayQualify(key, value, shape, site)) refuse("qualifying_key", ", and may change what the others mean");
    else if (site.allows("drop_unknown", 0.7, value, undefined, key)) dropped.add(key);
  }
  return dropped.size === 0 ? object : rekey(object, (key) => (dropped.has(key) ? undefined : key));
}

const holds = (value: unknown, { name }: Field): boolean => hasKeyWithin(value, (key) => fold(key) === fold(name));

const mayBeMeantFor = (field: Field, key: string, value: unknown, shape: ObjectShape): boolean =>
  factsAbout(key, shape).resembled.includes(field) ||
  (holds(value, field) && (!shape.rest || hasOnlyWordsAmong(ENVELOPES, key)));

/**
 * No list has every synonym, so a value that would do for a field that was left out is taken as meant for it. Any
 * bystander holds some number or text, so there only a switch or an enum's member is telling.
 */
function couldFill(value: unknown, field: Field, isBystander: boolean, { job: { schema } }: Site): boolean {
  if (field.default === undefined && !field.optional) return false;
  const text = typeof value === "object" ? "" : String(value);
  // A setting can change type with its name: `visibility: "private"` for `public`, `paging: {…}` for `limit`.
  const maySet = field.default !== undefined && !isBystander && value !== null && !SENTENCE.test(text);
  return alternatives(schema, field.shape).some((option) => {
    if (maySet && (option.kind !== "number" || typeof value === "object")) return true;
    if (option.kind === "literal") return fold(text) === fold(String(option.value));
    if (option.kind === "bool") return SWITCH.test(text);
    if (isBystander) return false;
    if (option.kind === "number")
      return /^\W?\d/.test(text) || (text.length < 20 && hasWordAmong(NUMBER_WORDS + UNITS, text));
    // These are the values that another strategy would have mended.
    return (
      fits(schema, value, option) || (text !== "" && fits(schema, option.kind === "list" ? [value] : text, option))
    );
  });
}

function mayContradict(field: Field, key: string, object: Members, shape: ObjectShape): boolean {
  const { varied, targets, isRemark } = factsAbout(key, shape);
  if (isAbsent(object, field)) return false;
  if (targets.includes(field)) return !same(object[key], object[field.name]);
  return varied.includes(field) || (!isRemark && holds(object[key], field));
}

function mayQualify(key: string, value: unknown, shape: ObjectShape, site: Site): boolean {
  const { qualifies, isRemark, match } = factsAbout(key, shape);
  if (match) return false;
  // A field of another object was put at the wrong depth, or asks for another option of a union.
  if (qualifies || survey(site.job.schema).namesField(key)) return true;
  if (typeof value === "object") return !isRemark && hasKeyWithin(value, (inner) => factsAbout(inner, shape).qualifies);
  const text = String(value);
  // A switch under any name may be a `dry_run`.
  if (SWITCH.test(text)) return !isRemark;
  // The value may be the unit, or end by naming it: `"lbs"`, `"SEK"`, `"amounts are in cents"`.
  return (
    CURRENCY_CODE.test(text) || hasOnlyWordsAmong(UNITS, /(?:^|\bin )(\w\w+)\W*$/.exec(text.slice(-40))?.[1] ?? "")
  );
}
