import type { Field, ObjectShape } from "../../shape.ts";
import { memoize } from "../../values/memoize.ts";
import { isCelsiusFor, mayShorten, meansTheSame, overlaps } from "./compare.ts";
import { NOT_TYPOS, REMARKS } from "./vocabulary.ts";
import { differsInUnit, fold, isAmong, singular } from "./words.ts";

/** A way in which a key can read as a field. */
interface Match {
  readonly strategy: string;
  readonly confidence: number;
  /** It takes a plural for a singular, or the reverse. */
  readonly changesNumber?: true;
  test(key: string, field: Field, shape: ObjectShape): boolean | undefined;
}

/** All that a key's name says about its place in an object. */
interface KeyFacts {
  readonly match: Match | undefined;
  /** The fields that it matches in that way. More than one is a tie. */
  readonly targets: readonly Field[];
  /** Other fields that a fuzzy match could as well be short for. */
  readonly rivals: readonly Field[];
  /** The fields that it might be an attempt at. An open object gets the benefit of the doubt. */
  readonly resembled: readonly Field[];
  readonly isRemark: boolean;
}

const FUZZY = "fuzzy_rename";

/** Surest first. */
const MATCHES: readonly Match[] = [
  { strategy: "alias", confidence: 1, test: (key, { aliases }) => aliases?.includes(key) },
  {
    strategy: "key_case",
    confidence: 0.95,
    test: (key, { name, aliases = [] }) => [name, ...aliases].some((known) => fold(known) === fold(key)),
  },
  {
    strategy: FUZZY,
    confidence: 0.8,
    test: (key, { name }, { fields }) =>
      meansTheSame(key, name) ||
      (isCelsiusFor(key, name) && !fields.some((it) => /unit|scale/i.test(it.name))) ||
      // Where there is only one field to mean, a short name may lose its silent `e`: `cod`.
      (fields.length === 1 && key.length > 2 && name === `${key}e` && !isAmong(NOT_TYPOS, key)),
  },
  { strategy: FUZZY, confidence: 0.8, changesNumber: true, test: (key, { name }) => meansTheSame(key, name, singular) },
];

const factsByShape = /* @__PURE__ */ new WeakMap<ObjectShape, (key: string) => KeyFacts>();

export const fieldNamed = (shape: ObjectShape, key: unknown): Field | undefined =>
  shape.fields.find(({ name }) => name === key);

/** In a map, no key is unknown. */
export const unknownKeys = (object: object, shape: ObjectShape): string[] =>
  shape.rest && shape.fields.length === 0 ? [] : Object.keys(object).filter((key) => !fieldNamed(shape, key));

export function factsAbout(key: string, shape: ObjectShape): KeyFacts {
  if (!factsByShape.has(shape))
    factsByShape.set(
      shape,
      memoize((name) => study(name, shape)),
    );
  return (factsByShape.get(shape) as (key: string) => KeyFacts)(key);
}

function study(key: string, shape: ObjectShape): KeyFacts {
  const { fields } = shape;
  const comparable = fields.filter((field) => field.aliases?.includes(key) || !differsInUnit(key, field.name));
  const match = MATCHES.find(({ test }) => comparable.some((field) => test(key, field, shape)));
  const targets = comparable.filter((field) => match?.test(key, field, shape));
  const others = (test: (key: string, name: string) => boolean): Field[] =>
    fields.filter((field) => !targets.includes(field) && test(key, field.name));
  const mayMean = (key: string, name: string): boolean =>
    overlaps(key, name) || (!shape.rest && mayShorten(key, name)) || (isRemark(key) && SAYS_WHY.test(name));
  return {
    match,
    targets,
    rivals: match?.strategy === FUZZY ? others(mayShorten) : [],
    resembled: [...targets, ...others(mayMean)],
    isRemark: isRemark(key),
  };
}

/** Fields that a remark may have been meant for. */
const SAYS_WHY = /reason|why|explan|rationale|justif|confiden|certain|probab/i;

/** Such as `reasoning`, `confidence_score`, `_comment` and `$schema`. */
export const isRemark = (key: string): boolean =>
  /^([_$]+(comment|note)s?|\$schema|\/\/)$/.test(key) ||
  isAmong(REMARKS, fold(key).replace(/^(_|chainof)|(score|level|process|steps|summary)$/g, ""));
