import type { Field, ObjectShape } from "../../shape.ts";
import { elaborates, hasOnlyWordsAmong, hasWordAmong, isCelsiusFor, meansTheSame, resembles } from "./compare.ts";
import { QUALIFIERS, REMARKS, UNITS } from "./vocabulary.ts";
import { fold } from "./words.ts";

/** How a key reads as a field, surest first. `plural` holds only for values that cannot be a count. */
export type Match = "alias" | "key_case" | "fuzzy_rename" | "plural";

/** All that a key's name says about its place in an object. */
export interface KeyFacts {
  readonly match?: Match;
  /** The fields that it matches in that way. More than one is a tie. */
  readonly targets: readonly Field[];
  /** The fields that it might be an attempt at. */
  readonly resembled: readonly Field[];
  /** The fields of which it might be another version, as `amount_net` or `amount_cents` of `amount`. */
  readonly varied: readonly Field[];
  readonly qualifies: boolean;
  readonly isRemark: boolean;
}

const TESTS: readonly (readonly [Match, (key: string, field: Field, shape: ObjectShape) => boolean])[] = [
  ["alias", (key, { aliases }) => aliases?.includes(key) ?? false],
  ["key_case", (key, { name, aliases = [] }) => [name, ...aliases].some((known) => fold(known) === fold(key))],
  [
    "fuzzy_rename",
    (key, { name }, { fields }) =>
      meansTheSame(key, name, false) || (isCelsiusFor(key, name) && !fields.some((it) => /unit|scale/i.test(it.name))),
  ],
  ["plural", (key, { name }) => meansTheSame(key, name, true)],
];

/** A model makes the same slip in every item of a list, and in every reply. */
const remembered = /* @__PURE__ */ new WeakMap<ObjectShape, { names: Set<string>; facts: Map<string, KeyFacts> }>();
const MAX_REMEMBERED = 500;

function memoryOf(shape: ObjectShape): { names: Set<string>; facts: Map<string, KeyFacts> } {
  const memory = remembered.get(shape) ?? { names: new Set(shape.fields.map(({ name }) => name)), facts: new Map() };
  if (memory.facts.size === 0) remembered.set(shape, memory);
  return memory;
}

export function unknownKeys(object: object, shape: ObjectShape): string[] {
  const { names } = memoryOf(shape);
  return Object.keys(object).filter((key) => !names.has(key));
}

export function factsAbout(key: string, shape: ObjectShape): KeyFacts {
  const { facts } = memoryOf(shape);
  let found = facts.get(key);
  if (!found) {
    if (facts.size >= MAX_REMEMBERED) facts.clear();
    found = study(key, shape);
    facts.set(key, found);
  }
  return found;
}

function study(key: string, shape: ObjectShape): KeyFacts {
  const { fields } = shape;
  const [match, test] = TESTS.find(([, test]) => fields.some((field) => test(key, field, shape))) ?? [];
  const targets = fields.filter((field) => test?.(key, field, shape));
  const isRemark = hasWordAmong(REMARKS, key);
  const hasUnit = hasWordAmong(UNITS, key);
  const varies = ({ name }: Field): boolean =>
    !isRemark && (elaborates(key, name) || elaborates(name, key) || (hasUnit && resembles(key, name)));
  return {
    match,
    targets,
    resembled: fields.filter((field) => targets.includes(field) || resembles(key, field.name)),
    varied: fields.filter((field) => targets.includes(field) || varies(field)),
    qualifies: hasWordAmong(QUALIFIERS, key) || hasOnlyWordsAmong(UNITS, key),
    isRemark,
  };
}
