import { isObject, own } from "../../json.ts";
import type { Field } from "../../shape.ts";
import { factsAbout, type Match, unknownKeys } from "../names/fields.ts";
import { type Members, put, same } from "../objects.ts";
import type { Strategy } from "../site.ts";

const CONFIDENCE: Readonly<Record<Match, number>> = { alias: 1, key_case: 0.95, fuzzy_rename: 0.8, plural: 0.8 };

/** Renames keys by declared alias, then by case and separators, then by words. Any tie is left as it is. */
export const renameKeys: Strategy = (value, site) => {
  const { shape, job } = site;
  if (shape.kind !== "object" || shape.fields.length === 0 || !isObject(value)) return value;
  const unknown = unknownKeys(value, shape);
  if (unknown.length === 0) return value;

  const claims = new Map<Field, string[]>();
  for (const key of unknown) {
    const { match, targets } = factsAbout(key, shape);
    const [field] = targets;
    if (!field || targets.length > 1 || field.exact || own(value, field.name) !== undefined) continue;
    // `users: 3` is a count, and `user: 3` an id.
    if (match === "plural" && typeof value[key] !== "object" && Number.isFinite(Number(value[key]))) continue;
    if (job.valid && field.default === undefined) continue;
    const keys = claims.get(field) ?? [];
    claims.set(field, keys);
    keys.push(key);
  }

  const names = new Map<string, string>();
  for (const [{ name }, keys] of claims) {
    if (!keys.every((key) => same(value[key], value[keys[0] as string]))) continue;
    for (const key of keys) {
      const match = factsAbout(key, shape).match as Match;
      if (site.allows(match === "plural" ? "fuzzy_rename" : match, CONFIDENCE[match], key, name, name))
        names.set(key, name);
    }
  }
  if (names.size === 0) return value;
  const renamed: Members = {};
  for (const key of Object.keys(value)) if (value[key] !== undefined) put(renamed, names.get(key) ?? key, value[key]);
  return renamed;
};
