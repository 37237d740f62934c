import { alternatives } from "../contract/describe.ts";
import { quoted } from "../contract/path.ts";
import { fits } from "../contract/violations.ts";
import { isObject, MAX_DEPTH } from "../json.ts";
import type { ObjectShape, Shape } from "../shape.ts";
import { fieldNamed, unknownKeys } from "./names/fields.ts";
import { fold } from "./names/words.ts";
import { type Members, same } from "./objects.ts";
import { type Attempt, type Log, Site, type Strategy } from "./site.ts";
import { dropNulls, fillDefaults, renameKeys, settleUnknownKeys } from "./strategies/keys.ts";
import { coerce, respell } from "./strategies/scalars.ts";
import { parseStringified, unwrap, wrapInList } from "./strategies/structure.ts";

const DEFAULT_ATTEMPTS = 5;
/** An object with more is other data, and is left to fail as it is. */
const MAX_UNKNOWN_KEYS = 200;

const applyUserStrategies: Strategy = (value, site) => {
  for (const strategy of site.job.options.strategies ?? []) {
    if (fits(site.job.schema, value, site.shape)) break;
    const result = strategy.apply(value, { path: site.path, shape: site.shape });
    if (result && !same(result.value, value))
      return site.replace(strategy.name, result.confidence ?? 1, value, result.value);
  }
  return value;
};

/** One pass. The container comes first, because the rest look at what is in it. */
const STRATEGIES: readonly Strategy[] = [
  parseStringified,
  unwrap,
  renameKeys,
  coerce,
  respell,
  applyUserStrategies,
  wrapInList,
];

/** Mends a value and all within it, as far as is safe. The result may still be invalid. */
export function mend(given: unknown, site: Site): unknown {
  const { shape } = site;
  if (shape.kind === "any" || site.depth > MAX_DEPTH) return given;
  if (shape.kind === "union") return mendUnion(given, site);
  if (shape.kind === "object" && isObject(given) && isInOrder(given, shape) && !site.job.options.strategies)
    return mendMembers(given, shape, site);
  const value = needsNoStrategy(given, site) ? given : applyStrategies(given, site);
  if (shape.kind === "list" && Array.isArray(value)) return mendItems(value, shape.item, site);
  if (shape.kind !== "object" || !isObject(value)) return value;
  return mendMembers(fillDefaults(dropNulls(value, shape, site), shape, site), shape, site);
}

// A list or object is copied only if something in it changes.

function mendItems(list: unknown[], shape: Shape, site: Site): unknown[] {
  let mended = list;
  for (let index = 0; index < list.length; index++) {
    const item = mendChild(list[index], shape, site, index);
    if (Object.is(item, list[index])) continue;
    if (mended === list) mended = list.slice();
    mended[index] = item;
  }
  return mended;
}

/** Whether an object has just the contract's fields, in order, none of them null. Then only their values need work. */
function isInOrder(object: Members, { fields }: ObjectShape): boolean {
  let count = 0;
  for (const key in object) if (key !== fields[count++]?.name || (object[key] ?? null) === null) return false;
  return count === fields.length;
}

function mendMembers(object: Members, shape: ObjectShape, site: Site): Members {
  let mended = object;
  let index = 0;
  for (const key in object) {
    // biome-ignore lint/suspicious/noPrototypeBuiltins: engines drop this form of the test inside for-in
    if (!Object.prototype.hasOwnProperty.call(object, key)) continue;
    const inPlace = shape.fields[index++];
    const field = inPlace?.name === key ? inPlace : fieldNamed(shape, key);
    const wanted = field?.shape ?? otherKeyShape(key, shape, site);
    const given = object[key];
    const member = !wanted || field?.exact ? given : mendChild(given, wanted, site, key);
    if (Object.is(member, given)) continue;
    if (mended === object) mended = { ...object };
    mended[key] = member;
  }
  return mended;
}

const otherKeyShape = (key: string, { patterned, rest }: ObjectShape, { job }: Site): Shape | undefined =>
  patterned?.find((it) => fits(job.schema, key, it.key))?.shape ?? rest;

/** Most of a damaged value is sound, and is only passed through on the way to the damage. */
function needsNoStrategy(value: unknown, { shape, job }: Site): boolean {
  if (shape.kind !== "object" || !isObject(value))
    return shape.kind === "list" && Array.isArray(value) && !job.options.strategies;
  const unknown = unknownKeys(value, shape).length;
  return unknown === 0 ? !job.options.strategies : unknown > MAX_UNKNOWN_KEYS && !shape.rest;
}

function applyStrategies(given: unknown, site: Site): unknown {
  const attempts = site.job.options.maxAttempts ?? DEFAULT_ATTEMPTS;
  let value = given;
  for (let pass = 0; pass < attempts; pass++) {
    const before = value;
    for (const strategy of STRATEGIES) value = strategy(value, site);
    if (Object.is(value, before) || isRightScalar(value, site.shape, site)) break;
  }
  return attempts > 0 && site.shape.kind === "object" && isObject(value)
    ? settleUnknownKeys(value, site.shape, site)
    : value;
}

/** No built-in strategy changes a scalar of the right type, whether or not it is in range. */
const isRightScalar = (value: unknown, { kind }: Shape, { job }: Site): boolean =>
  !job.options.strategies &&
  (typeof value === "boolean"
    ? kind === "bool"
    : typeof value === "number"
      ? kind === "number"
      : typeof value === "string" && kind === "string");

function mendChild(value: unknown, shape: Shape, parent: Site, step: string | number): unknown {
  if (value === undefined || isRightScalar(value, shape, parent)) return value;
  return mend(value, new Site(parent.job, parent.log, shape, parent, step));
}

function mendUnion(value: unknown, site: Site): unknown {
  const { job, shape, log } = site;
  if ((value === null || typeof value !== "object") && fits(job.schema, value, shape)) return value;
  job.tried ??= new Map();
  const tried = (typeof value === "object" && job.tried.get(value)) || new Map<Shape, Attempt>();
  const attempt = tried.get(shape) ?? chooseOption(value, site);
  if (value && typeof value === "object") job.tried.set(value, tried.set(shape, attempt));
  for (const repair of attempt.repairs) log.repairs.push(repair);
  for (const refusal of attempt.refusals) log.refusals.push(refusal);
  return attempt.value;
}

/** Rules out most members of a large enum at a glance. */
const isFarFrom = (value: unknown, option: Shape): boolean =>
  typeof value === "string" && option.kind === "literal" && fold(value)[0] !== fold(String(option.value))[0];

/** Mends a value as each option that it could be, and keeps the result only if they agree on it. */
function chooseOption(value: unknown, site: Site): Attempt {
  const { job, parent, step } = site;
  const all = alternatives(job.schema, site.shape);
  const attemptAs = (option: Shape): Attempt => {
    const log: Log = { repairs: [], refusals: [] };
    return { value: mend(value, new Site(job, log, option, parent, step)), ...log };
  };
  // A number that is out of range must not slip through as a string.
  const kind = Array.isArray(value) ? "list" : typeof value;
  const alike = kind === "string" ? [] : all.filter((option) => option.kind === kind || option.kind === "any");
  const fitting = alike.length === 1 ? alike[0] : alike.find((option) => fits(job.schema, value, option));
  if (fitting) return attemptAs(fitting);

  const readings: Attempt[] = [];
  for (const option of alike.length > 0 ? alike : all) {
    if (isFarFrom(value, option) && !job.options.strategies) continue;
    const attempt = attemptAs(option);
    if (attempt.refusals.length > 0 || !fits(job.schema, attempt.value, option)) continue;
    if (!readings.some((reading) => same(reading.value, attempt.value))) readings.push(attempt);
  }
  // Where both `5` and `[5]` would do, one value is one value.
  const [only, other] = readings.filter((it) => !readings.some(({ value }) => same(it.value, [value])));
  if (only && !other) return only;
  const log: Log = { repairs: [], refusals: [] };
  if (other) {
    new Site(job, log, site.shape, parent, step).refuse(
      "ambiguous_value",
      "could be ",
      site.isSecret ? ["one reading", "another"] : readings.map((it) => quoted(it.value, job.schema.secrets)),
    );
  }
  return { value, ...log };
}
