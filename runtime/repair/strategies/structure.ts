import { alternatives, resolveShape } from "../../contract/describe.ts";
import { Fault } from "../../fault.ts";
import { isObject } from "../../json.ts";
import type { Shape } from "../../shape.ts";
import { hasOnlyWordsAmong, meansTheSame, namesTheSame } from "../names/compare.ts";
import { factsAbout, isRemark } from "../names/fields.ts";
import { ENVELOPES } from "../names/vocabulary.ts";
import { singular } from "../names/words.ts";
import { type Members, same } from "../objects.ts";
import { readAnswer } from "../read/answer.ts";
import type { Site, Strategy } from "../site.ts";
import { isIdleRemark } from "./keys.ts";

/** Reads a list or object that was sent as its JSON text. */
export const parseStringified: Strategy = (value, site) => {
  if (typeof value !== "string" || (site.shape.kind !== "object" && site.shape.kind !== "list")) return value;
  const payload = readAnswer(value, {}, true);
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
  if (!isObject(value)) return value;
  const keys = Object.keys(value);
  const [key, other] = keys.length === 1 ? keys : keys.filter((it) => !isChatter(it, value[it], site));
  if (key === undefined || other !== undefined) return value;
  const inner = value[key];
  const holdsObject = typeof inner === "string" ? /^\s*\{/.test(inner) : typeof inner === "object" && inner !== null;
  if ((shape.kind === "object" && !holdsObject) || isAttemptAtShape(value, inner, site)) return value;
  // In an open object any key is valid, so only the contract's own fields inside it show that one is a wrapper.
  if (job.valid && (site.parent || !isObject(inner) || !isAttemptAtShape(inner, undefined, site))) return value;
  return isWrapperName(key, site) ? site.replace("wrapper", 0.85, value, inner) : value;
};

const itemOf = ({ shape }: Site): Shape => (shape.kind === "list" ? shape.item : shape);

/** Whether a name is neutral, or the contract gives it to what belongs here: as its own, its type's, or by its fields. */
export function isWrapperName(key: string, site: Site): boolean {
  const item = itemOf(site);
  const target = resolveShape(site.job.schema, item);
  const typeName = item.kind === "named" ? /\w*$/.exec(item.ref)?.[0] : "";
  // `order` for an object with `order_id`, and `answers` for a list of objects with `answer`.
  const isGivenBy = ({ name }: { name: string }): boolean => {
    const subject = name.replace(/(_id|Id|ID|_name|Name)$/, "");
    return (subject !== name || site.shape.kind === "list") && meansTheSame(key, subject, singular);
  };
  return (
    hasOnlyWordsAmong(ENVELOPES, key) ||
    [site.step ?? site.job.schema.name, typeName].some((name) => namesTheSame(key, String(name))) ||
    (target.kind === "object" && target.fields.some(isGivenBy))
  );
}

/** Whether an object is meant as the shape itself, or as one item of it. */
function isAttemptAtShape(object: Members, inner: unknown, site: Site): boolean {
  const target = resolveShape(site.job.schema, itemOf(site));
  if (target.kind !== "object") return target.kind === "any";
  if (target.fields.length === 0 ? target.rest : target.fields.some(({ name }) => Object.hasOwn(object, name)))
    return true;
  const holdsItems = site.shape.kind === "list" && Array.isArray(inner) && inner.every(isObject);
  return !holdsItems && Object.keys(object).some((key) => factsAbout(key, target).match);
}

/** What may stand beside a wrapper: word of success, a remark, or the contract's name as that of the tool. */
function isChatter(key: string, value: unknown, { job: { options, schema } }: Site): boolean {
  if (options.strict) return false;
  if (key === "name" || key === "tool") return typeof value === "string" && meansTheSame(value, schema.name);
  if (key === "status") return value === "ok" || value === "success";
  return value === true ? key === "ok" || key === "success" : isRemark(key) && isIdleRemark(value);
}

/** One thing by its form: a URL, an address, a file, or a code with a digit. A plain word may be "none" in any language. */
const ONE_ITEM =
  /^(?!.{300})(https?:\/\/[^\s,;|]+|[\w.+-]+@[\w.-]+|[\w./-]*\w\w\.[a-z]{2,4}|[a-z]+[_-]?\d[\w-]*|-?[1-9][\d.]*)$/i;

/** Puts one value into a list. Never within a list, where `[1, 2]` could be `[[1, 2]]` or `[[1], [2]]`. */
export const wrapInList: Strategy = (value, site) => {
  const { shape, job } = site;
  if (shape.kind !== "list" || Array.isArray(value) || typeof site.step === "number" || !value) return value;
  // An open item would take any object, even an error or a list under a name.
  const isOtherObject =
    isObject(value) &&
    resolveShape(job.schema, shape.item).kind === "object" &&
    !isAttemptAtShape(value, undefined, site);
  if (isOtherObject || same(value, {})) return value;
  if (typeof value === "string") {
    // Where only an enum's member or a format will do, the contract itself shows that the text is one item.
    const isChecked = (it: Shape): boolean =>
      it.kind === "literal" || (it.kind === "string" && it.format !== undefined);
    if (!alternatives(job.schema, shape.item).every(isChecked) && !(site.parent && ONE_ITEM.test(value))) return value;
  }
  return site.replace("single_to_list", 0.85, value, [value]);
};
