import { INT, KINDS, listOf, STRING } from "../shapes.ts";
import { filter, keysOf, lengthOf, slice, someItem } from "../symbolic/collections.ts";
import { areSame } from "../symbolic/equality.ts";
import { below, isInteger, ZERO } from "../symbolic/smt/numbers.ts";
import { and, anyOf, FALSE, ite, not, type Term } from "../symbolic/smt/term.ts";
import { lengthOfText } from "../symbolic/strings.ts";
import { type Items, ofItems, ofNumber, type Result, safe, type Value } from "../symbolic/value.ts";
import { type Builtin, type Builtins, list, number, object, optional } from "./entry.ts";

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

export const COLLECTIONS = {
  len: {
    form: "function",
    params: [{ name: "value", kinds: ["string", "list", "object"] }],
    result: INT,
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
    params: [list, number("start"), optional(number("end"))],
    result: sameItems,
    doc: "The items from `start` up to but not including `end`; a negative position counts from the end.",
    code: "slice",
    fallible: ([, ...bounds]) => !bounds.every(Number.isInteger),
    selects: true,
    model([whole, ...others]) {
      const bounds = others.map((bound) => bound.number());
      const value = ofItems(slice(whole.items(), bounds[0] as Term, bounds[1]));
      return { value, error: anyOf(bounds.map((bound) => not(isInteger(bound)))) };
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
} satisfies Builtins;
