import type { Field, ObjectShape } from "../../shape.ts";
import {
  elaborates,
  endsInWordAmong,
  hasOnlyWordsAmong,
  hasWordAmong,
  isCelsiusFor,
  mayShorten,
  meansTheSame,
  overlaps,
  resembles,
} from "./compare.ts";
import { remember } from "./remember.ts";
import { BYSTANDERS, QUALIFIERS, REMARKS, UNITS, VAGUE } from "./vocabulary.ts";
import { differsInUnit, fold, singular } from "./words.ts";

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
  /** The fields of which it might be another version, as `amount_net` or `amount_cents` of `amount`. */
  readonly varied: readonly Field[];
  readonly qualifies: boolean;
  readonly isRemark: boolean;
  /** Its number or text says nothing of a field that was left out. */
  readonly isBystander: boolean;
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
      meansTheSame(key, name) || (isCelsiusFor(key, name) && !fields.some((it) => /unit|scale/i.test(it.name))),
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
      remember((name) => study(name, shape)),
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
  const isBookkeeping = hasOnlyWordsAmong(REMARKS + BYSTANDERS + VAGUE, key);
  // The last word says what a name is about: `fee_note` is a remark, and `extra_fee` is a fee.
  const isRemark = endsInWordAmong(REMARKS, key) || (isBookkeeping && hasWordAmong(REMARKS, key));
  const varies = (key: string, name: string): boolean =>
    !isRemark && (elaborates(key, name) || elaborates(name, key) || (hasWordAmong(UNITS, key) && resembles(key, name)));
  return {
    match,
    targets,
    rivals: match?.strategy === FUZZY ? others(mayShorten) : [],
    resembled: [...targets, ...others(shape.rest ? overlaps : resembles)],
    varied: [...targets, ...others(varies)],
    qualifies: hasWordAmong(QUALIFIERS, key) || hasOnlyWordsAmong(UNITS, key),
    isRemark,
    isBystander: isRemark || (isBookkeeping && !hasOnlyWordsAmong(VAGUE, key)),
  };
}
