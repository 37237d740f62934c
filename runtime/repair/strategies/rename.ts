import { isObject } from "../../json.ts";
import type { Field, ObjectShape } from "../../shape.ts";
import { factsAbout, unknownKeys } from "../names/fields.ts";
import { isAbsent, type Members, rekey, same } from "../objects.ts";
import type { Strategy } from "../site.ts";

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
