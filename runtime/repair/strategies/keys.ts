import { pathText } from "../../contract/path.ts";
import { fits } from "../../contract/violations.ts";
import { isObject, own } from "../../json.ts";
import type { Field, ObjectShape } from "../../shape.ts";
import { hasOnlyWordsAmong } from "../names/compare.ts";
import { factsAbout, unknownKeys } from "../names/fields.ts";
import { ENVELOPES } from "../names/vocabulary.ts";
import { fold } from "../names/words.ts";
import { isAbsent, keysWithin, type Members, rekey, same } from "../objects.ts";
import { isSchemaEcho } from "../read/answer.ts";
import { castsDoubt, contradicts } from "../read/prose.ts";
import type { Site, Strategy } from "../site.ts";

/** Enough for a model to act on. After these, no more keys are looked at. */
const MAX_REFUSALS = 20;

/** Renames keys by declared alias, then by case and separators, then by words. Any tie is left as it is. */
export const renameKeys: Strategy = (value, site) => {
  const { shape, job } = site;
  if (shape.kind !== "object" || !isObject(value)) return value;
  const unknown = unknownKeys(value, shape);
  if (unknown.length === 0) return value;

  const names = new Map<string, string>();
  const targets = unknown.map((key) => targetOf(key, value, shape));
  for (const field of shape.fields) {
    if (!targets.includes(field) || field.exact || (job.valid && field.default === undefined)) continue;
    const keys = unknown.filter((_, at) => targets[at] === field);
    if (!keys.every((key) => same(value[key], value[keys[0] as string]))) continue;
    for (const key of keys) {
      const { match } = factsAbout(key, shape);
      if (match && site.allows(match.strategy, match.confidence, key, field.name, field.name))
        names.set(key, field.name);
    }
  }
  return names.size === 0 ? value : rekey(value, (key) => names.get(key) ?? key);
};

function targetOf(key: string, object: Members, shape: ObjectShape): Field | undefined {
  const { match, targets, rivals } = factsAbout(key, shape);
  const field = targets[0];
  if (!field || targets.length > 1 || !isAbsent(object, field) || rivals.some((rival) => isAbsent(object, rival)))
    return undefined;
  // `users: 3` is a count, and `user: 3` an id.
  return match?.changesNumber && typeof object[key] !== "object" && Number.isFinite(Number(object[key]))
    ? undefined
    : field;
}

const isOtherSchema = (object: Members, unknown: readonly string[]): boolean =>
  isSchemaEcho(object) && (unknown.includes("properties") || unknown.includes("required"));

const isEmpty = (value: unknown): boolean => value === "" || same(value, []) || same(value, {});

/** What a remark may hold: a figure, or words that do not take the answer back. An object may be another answer. */
export const isIdleRemark = (value: unknown): boolean =>
  [value].flat().every((it) => typeof it === "number" || (typeof it === "string" && !castsDoubt(it)));

/** Deals with the keys that no strategy could place: drops those that say nothing, and leaves the rest to fail. */
export function settleUnknownKeys(object: Members, shape: ObjectShape, site: Site): Members {
  const unknown = unknownKeys(object, shape);
  if (unknown.length === 0) return object;
  // An open object may have any key, but a default must not stand in for what one of them says.
  const absent = shape.fields.filter(
    (field) => isAbsent(object, field) && !(shape.rest && field.default === undefined),
  );
  const { strict, dropUnknown } = site.job.options;
  // Neither an object with no known key nor a schema is an answer with something extra.
  const mayDrop = !shape.rest && absent.length < shape.fields.length && !isOtherSchema(object, unknown);
  // `labels: []` may clear what a default under another name would fill.
  const fillsDefault = absent.some((field) => field.default !== undefined);
  const dropped = new Set<string>();
  for (const key of unknown) {
    if (site.log.refusals.length >= MAX_REFUSALS) break;
    const value = object[key];
    const refuse = (code: string, why: string, fields: readonly Field[]): void =>
      site.refuse(
        code,
        `is not a known field${why}`,
        fields.map(({ name }) => pathText([name])),
        key,
      );
    const { targets, resembled, isRemark } = factsAbout(key, shape);
    const isInside = ({ name }: Field): boolean =>
      (!shape.rest || hasOnlyWordsAmong(ENVELOPES, key)) && keysWithin(value).includes(fold(name));
    const meant = absent.filter((field) => resembled.includes(field) || isInside(field));
    const contradicted = shape.rest ? [] : targets.filter(({ name }) => !same(value, object[name]));
    const isAside = isRemark && isIdleRemark(value) && !contradicts(String(value), { ...object, [key]: null });
    const saysNothing = targets.length > 0 || value === null || (isEmpty(value) && !fillsDefault) || isAside;
    if (meant.length > 0) refuse("ambiguous_key", "; if it means the same, in the same unit, write it as ", meant);
    else if (contradicted.length > 0) refuse("conflicting_key", ", and may contradict ", contradicted);
    else if (!mayDrop || !(dropUnknown || (saysNothing && !strict))) continue;
    else if (site.allows("drop_unknown", 0.7, value, undefined, key)) dropped.add(key);
  }
  return dropped.size === 0 ? object : rekey(object, (key) => (dropped.has(key) ? undefined : key));
}

/** Takes `null` as "not given", for a field that may be left out and may not be null. */
export function dropNulls(object: Members, shape: ObjectShape, site: Site): Members {
  let kept = object;
  for (const { name, shape: wanted, optional, default: fallback, exact } of shape.fields) {
    if ((!optional && fallback === undefined) || exact || own(object, name) !== null) continue;
    if (!fits(site.job.schema, null, wanted) && site.allows("null_to_absent", 0.9, null, undefined, name))
      kept = rekey(kept, (key) => (key === name ? undefined : key));
  }
  return kept;
}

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
