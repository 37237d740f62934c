import { MAX_ITEMS } from "../../runtime/values/lists.ts";
import { INT, KINDS, listOf, STRING, unionOf } from "../shapes.ts";
import {
  concatenate,
  filter,
  flatten,
  holdsOther,
  keysOf,
  lengthOf,
  reorder,
  slice,
  someItem,
} from "../symbolic/collections.ts";
import { areSame } from "../symbolic/equality.ts";
import { below, isInteger, real, ZERO } from "../symbolic/smt/numbers.ts";
import {
  and,
  anyOf,
  text as constant,
  equal,
  FALSE,
  ite,
  nameFor,
  not,
  or,
  type Term,
  TRUE,
} from "../symbolic/smt/term.ts";
import { lengthOfText } from "../symbolic/strings.ts";
import {
  choose,
  type Items,
  MISSING,
  ofFields,
  ofItems,
  ofList,
  ofNumber,
  ofText,
  type Result,
  safe,
  select,
  type Value,
} from "../symbolic/value.ts";
import { type Builtin, type Builtins, list, number, object, optional, recordOf, text } from "./entry.ts";

function length(value: Value): Term {
  const cases = [
    [value.is("string"), () => lengthOfText(value.text())],
    [value.is("list"), () => lengthOf(value.items())],
    [value.is("object"), () => keysOf(value).span],
  ] as const;
  return cases.reduce((rest, [fits, size]) => (fits === FALSE ? rest : ite(fits, size(), rest)), ZERO);
}

function distinct(items: Items): Result {
  const isRepeat = (item: Value, slot: Term): Term =>
    someItem(items, (other, at) => and(below(at, slot), areSame(other, item)));
  const holds = KINDS.filter((kind) => kind !== "null").map((kind) => someItem(items, (item) => item.is(kind)));
  return {
    value: ofItems(filter(items, (item, slot) => not(isRepeat(item, slot)))),
    error: anyOf(holds.map((one, at) => and(one, anyOf(holds.slice(at + 1))))),
  };
}

const sameItems: Builtin["result"] = (first, types) => listOf(types.element(first));

const sorted = (list: Value, keys: Value): Result => ({
  value: ofItems(reorder(list.items(), nameFor("sorted", list.whole(), keys.whole()))),
  error: and(holdsOther(keys.items(), "number"), holdsOther(keys.items(), "string")),
});

export const COLLECTIONS = {
  len: {
    form: "function",
    params: [{ name: "value", kinds: ["string", "list", "object"] }],
    result: INT,
    measures: true,
    neverNegative: true,
    doc: "Code points in a string, items in a list or keys in an object.",
    code: "length",
    shortcut: { kind: "count", compare: "compareLength" },
    model: ([value]) => safe(ofNumber(length(value))),
  },
  distinct: {
    form: "method",
    params: [list],
    result: sameItems,
    doc: "The list without repeats, in order of first appearance.",
    code: "distinct",
    fallible: true,
    model: ([all]) => distinct(all.items()),
  },
  slice: {
    form: "method",
    params: [{ name: "value", kinds: ["list", "string"] }, number("start"), optional(number("end"))],
    result: (first, types) =>
      unionOf([
        ...(types.mayBe(first, "list") ? [listOf(types.element(first))] : []),
        ...(types.mayBe(first, "string") ? [STRING] : []),
      ]),
    doc: "A list's items or a text's code points, from `start` up to but not including `end`; a negative position counts from the end.",
    code: "slice",
    fallible: ([, ...bounds]) => !bounds.every(Number.isInteger),
    selects: true,
    model([whole, ...others], opaque) {
      const bounds = others.map((bound) => bound.number());
      const items = ofItems(slice(whole.items(), bounds[0] as Term, bounds[1]));
      const part = ofText(opaque({}, [ofText(whole.text()), ...others]).value.text());
      return {
        value: choose(whole.is("string"), part, items),
        error: anyOf(bounds.map((bound) => not(isInteger(bound)))),
      };
    },
  },
  keys: {
    form: "method",
    params: [object],
    result: listOf(STRING),
    doc: "The object's keys, sorted.",
    code: "keys",
    model: ([owner]) => safe(ofItems(keysOf(owner))),
  },
  values: {
    form: "method",
    params: [object],
    result: sameItems,
    doc: "The object's values, in the order of its sorted keys.",
    code: "values",
    model([owner]) {
      const keys = keysOf(owner);
      return safe(ofItems({ ...keys, at: (slot) => owner.field(keys.at(slot).text()) }));
    },
  },
  entries: {
    form: "method",
    params: [object],
    result: (first, types) => listOf(recordOf({ key: STRING, value: types.element(first) })),
    doc: "A `{key, value}` for each of the object's sorted keys.",
    code: "entries",
    model([owner]) {
      const keys = keysOf(owner);
      const entry = (key: Value): Value =>
        ofFields((name) =>
          select(
            [
              [equal(name, constant("key")), key],
              [equal(name, constant("value")), owner.field(key.text())],
            ],
            MISSING,
          ),
        );
      return safe(ofItems({ ...keys, at: (slot) => entry(keys.at(slot)) }));
    },
  },
  join: {
    form: "method",
    params: [list, text("separator")],
    result: STRING,
    doc: "A list of strings as one, with the separator between them.",
    code: "joinTexts",
    fallible: true,
    model([all], opaque) {
      const { value, error } = opaque();
      return { value, error: or(holdsOther(all.items(), "string"), error) };
    },
  },
  sort: {
    form: "method",
    params: [list],
    result: sameItems,
    doc: "A list of numbers from the smallest, or of strings by their UTF-16 codes.",
    code: "sort",
    fallible: true,
    model: ([all]) => sorted(all, all),
  },
  sort_by_keys: {
    form: "internal",
    params: [list, { ...list, name: "keys" }],
    result: sameItems,
    doc: "The list in the order of the key at each position.",
    code: "sortByKeys",
    fallible: true,
    selects: true,
    model: ([all, keys]) => sorted(all, keys as Value),
  },
  flat: {
    form: "method",
    params: [list],
    result: (first, types) => listOf(types.element(types.element(first))),
    doc: "The items of a list of lists, in one list.",
    code: "flat",
    fallible: true,
    model([lists]) {
      const items = flatten(lists.items(), nameFor("flat", lists.whole()));
      return {
        value: ofItems(items),
        error: or(holdsOther(lists.items(), "list"), below(real(MAX_ITEMS), items.span)),
      };
    },
  },
  reachable: {
    form: "function",
    params: [{ ...object, name: "graph" }, { name: "start", kinds: ["string", "list"] }, optional(text("field"))],
    result: listOf(STRING),
    doc: "The start, or starts, and all that a map of lists leads to from there. With `field`, each list is in that field of an object.",
    code: "reachable",
    fallible: true,
    model([, start], opaque) {
      const { value, error } = opaque();
      if (start?.is("string") !== TRUE) return { value, error };
      // The unknown function stands for all that comes after the start.
      return { value: ofItems(concatenate(ofList([start]).items(), value.items())), error };
    },
  },
} satisfies Builtins;
