import { resolveShape } from "../../contract/describe.ts";
import { Fault } from "../../fault.ts";
import { isObject } from "../../json.ts";
import type { Shape } from "../../shape.ts";
import { hasOnlyWordsAmong, hasWordAmong, meansTheSame } from "../names/compare.ts";
import { factsAbout } from "../names/fields.ts";
import { ENVELOPES, QUALIFIERS, REMARKS, UNITS } from "../names/vocabulary.ts";
import type { Members } from "../objects.ts";
import { onlyPayload } from "../read/payloads.ts";
import type { Site, Strategy } from "../site.ts";

/** Text that may be several items, or none. */
const NOT_ONE_ITEM =
  /[,;|\n\t，、]|\s(and|or|[&+])\s|\s\S*[#@/]|^([[{(]|no\s)|^(none|null|nil|n\/?a|nothing|empty|all|unknown|[-.]*)$/i;

/** Reads a list or object that was sent as its JSON text. */
export const parseStringified: Strategy = (value, site) => {
  if (typeof value !== "string" || (site.shape.kind !== "object" && site.shape.kind !== "list")) return value;
  const payload = onlyPayload(value);
  if (payload instanceof Fault || payload.repairs.some(({ strategy }) => strategy === "prose")) return value;
  const isJson = typeof payload.value === "object" ? payload.value !== null : /^"[[{]/.test(value);
  return isJson ? site.replace("stringified_json", 0.95, value, payload.value) : value;
};

/** Takes a value out of a list of one, or out of an object such as `{ "result": … }`. */
export const unwrap: Strategy = (value, site) => {
  const { shape, job } = site;
  if (Array.isArray(value)) {
    return value.length === 1 && shape.kind !== "list" ? site.replace("wrapper", 0.85, value, value[0]) : value;
  }
  if (!isObject(value) || job.valid || hasOwnKeys(value, shape, site)) return value;
  const keys = Object.keys(value);
  const [key, other] = keys.length === 1 || job.options.strict ? keys : keys.filter((it) => !isChatter(it, value[it]));
  if (key === undefined || other !== undefined) return value;
  const inner = value[key];
  if (
    shape.kind === "object" &&
    (typeof inner === "string" ? !/^\s*\{/.test(inner) : !inner || typeof inner !== "object")
  )
    return value;
  if (hasOnlyWordsAmong(ENVELOPES, key) || meansTheSame(key, String(site.step ?? job.schema.name))) {
    return site.replace("wrapper", 0.85, value, inner);
  }
  // A model may name the whole answer, as in `{ "order": … }`, but not with a word that changes its meaning.
  const isName =
    !site.parent && !job.options.strict && ![QUALIFIERS, UNITS, REMARKS].some((list) => hasWordAmong(list, key));
  const isWhole = shape.kind === "list" ? Array.isArray(inner) : isObject(inner) && Object.keys(inner).length > 1;
  return isName && isWhole ? site.replace("wrapper", 0.7, value, inner) : value;
};

/** Whether an object is an attempt at the shape itself, or at one item of it. */
function hasOwnKeys(object: Members, shape: Shape, site: Site): boolean {
  const target = shape.kind === "list" ? resolveShape(site.job.schema, shape.item) : shape;
  if (target.kind !== "object") return target.kind === "any";
  if (target.rest && target.fields.length === 0) return true;
  return (
    target.fields.some(({ name }) => Object.hasOwn(object, name)) ||
    Object.keys(object).some((key) => factsAbout(key, target).match)
  );
}

const isChatter = (key: string, value: unknown): boolean =>
  value === true
    ? /^(ok|success)$/.test(key)
    : key === "status"
      ? value === "ok" || value === "success"
      : hasOnlyWordsAmong(REMARKS, key);

/** Puts one value into a list. Never within a list, where `[1, 2]` could be `[[1, 2]]` or `[[1], [2]]`. */
export const wrapInList: Strategy = (value, site) => {
  if (site.shape.kind !== "list" || Array.isArray(value) || typeof site.step === "number") return value;
  if (value === null || value === false) return value;
  // With no key to say what it is, a string may be the model's refusal.
  if (typeof value === "string" && (!site.parent || NOT_ONE_ITEM.test(value.trim()))) return value;
  if (isObject(value) && Object.keys(value).length === 0) return value;
  return site.replace("single_to_list", 0.85, value, [value]);
};
