import * as runtime from "../../../runtime/values/index.ts";
import { BUILTINS, type Builtin, type BuiltinName } from "../../builtins.ts";
import { KINDS } from "../../optimize/shapes.ts";
import {
  atMost,
  below,
  divide,
  floor,
  isInteger,
  larger,
  negate,
  plus,
  real,
  smaller,
  symmetric,
  times,
  ZERO,
} from "../smt/numbers.ts";
import type { Query } from "../smt/query.ts";
import { and, anyOf, FALSE, implies, ite, not, or, type Term, TRUE } from "../smt/term.ts";
import { extreme, filter, keysOf, lengthOf, slice, someItem, total } from "./collections.ts";
import { areSame } from "./equality.ts";
import { callOpaque, type Opaque } from "./opaque.ts";
import { hasPart, lengthOfText } from "./strings.ts";
import { type Items, ofItems, ofNumber, ofTruth, type Result, safe, type Value } from "./value.ts";

/** Up to here, a power of ten is exactly a double. */
const MAX_PLACES = 22;

/** Absolute, and read alike on every system. */
const PLAIN_FOLDER = /^(?:\/\.?\w+(?:[.-]\w+)*)+$/;

const holdsOther = (items: Items): Term => someItem(items, (item) => not(item.is("number")));

function length(value: Value): Term {
  const cases = [
    [value.is("string"), () => lengthOfText(value.text())],
    [value.is("list"), () => lengthOf(value.items())],
    [value.is("object"), () => keysOf(value).span],
  ] as const;
  return cases.reduce((rest, [fits, size]) => (fits === FALSE ? rest : ite(fits, size(), rest)), ZERO);
}

function best(direction: "min" | "max", first: Value, others: readonly Value[]): Result {
  const ofNumbers = others
    .map((it) => it.number())
    .reduce((a, b) => (direction === "min" ? smaller : larger)(a, b), first.number());
  const isList = first.is("list");
  if (isList === FALSE) return safe(ofNumber(ofNumbers));
  const items = first.items();
  return {
    value: ofNumber(ite(isList, extreme(items, direction), ofNumbers)),
    error: and(isList, or(holdsOther(items), not(someItem(items, () => TRUE)))),
  };
}

function opaque(name: BuiltinName, args: readonly Term[], traits?: Pick<Opaque, "describe" | "isIdempotent">): Result {
  const { code, fallible }: Builtin = BUILTINS[name];
  // biome-ignore lint/performance/noDynamicNamespaceImportAccess: the table of built-ins names the function.
  const compute = runtime[code as keyof typeof runtime] as Opaque["compute"];
  const value = callOpaque({ name, compute, ...traits }, args);
  return { value, error: fallible ? value.is("missing") : FALSE };
}

function round(x: Term, places: Term = ZERO): Result {
  const digits = Number(places.constant);
  if (!Number.isInteger(digits) || Math.abs(digits) > MAX_PLACES) return opaque("round", [x, places]);
  const scale = real(Number(`1e${digits}`));
  return safe(ofNumber(symmetric(x, (size) => divide(floor(plus(times(scale, size), real(0.5))), scale))));
}

function describeCount(query: Query, result: Value): boolean {
  query.know(and(isInteger(result.number()), atMost(ZERO, result.number())));
  return false;
}

/** What is surely in a folder is in its parent, and what is surely outside the parent is outside the folder. */
function describeFolder(query: Query, result: Value, [path, dir, base]: readonly Term[]): boolean {
  const folder = dir?.constant;
  if (typeof folder !== "string" || !PLAIN_FOLDER.test(folder)) return false;
  const isKnown = not(result.is("missing"));
  const own = { folder, isInside: and(isKnown, result.truth()), isOutside: and(isKnown, not(result.truth())) };
  for (const other of query.join(`folders of ${path?.key} ${base?.key}`, own)) {
    const [child, parent] = folder.length > other.folder.length ? [own, other] : [other, own];
    if (!child.folder.startsWith(`${parent.folder}/`)) continue;
    query.know(and(implies(child.isInside, parent.isInside), implies(parent.isOutside, child.isOutside)));
  }
  return false;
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

/** What a built-in gives for arguments whose kinds have been checked. */
export function callBuiltin(name: BuiltinName, args: readonly Value[]): Result {
  const [first, ...others] = args as [Value, ...Value[]];
  const texts = (): Term[] => args.map((arg) => arg.text());
  switch (name) {
    case "len":
      return safe(ofNumber(length(first)));
    case "abs":
      return safe(ofNumber(larger(first.number(), negate(first.number()))));
    case "min":
    case "max":
      return best(name, first, others);
    case "floor":
      return safe(ofNumber(floor(first.number())));
    case "ceil":
      return safe(ofNumber(negate(floor(negate(first.number())))));
    case "round":
      return round(first.number(), others[0]?.number());
    case "contains":
    case "starts_with":
    case "ends_with":
      return safe(ofTruth(hasPart(name, ...(texts() as [Term, Term]))));
    case "word_count":
      return opaque(name, texts(), { describe: describeCount });
    case "lower":
    case "upper":
    case "trim":
      return opaque(name, texts(), { isIdempotent: true });
    case "time":
    case "split":
    case "host":
      return opaque(name, texts());
    case "within":
      return opaque(name, texts(), { describe: (query, result) => describeFolder(query, result, texts()) });
    case "sum":
      return { value: ofNumber(total(first.items())), error: holdsOther(first.items()) };
    case "distinct":
      return distinct(first.items());
    case "slice": {
      const bounds = others.map((bound) => bound.number());
      const value = ofItems(slice(first.items(), bounds[0] as Term, bounds[1]));
      return { value, error: anyOf(bounds.map((bound) => not(isInteger(bound)))) };
    }
    case "keys":
      return safe(ofItems(keysOf(first)));
    case "values": {
      const keys = keysOf(first);
      return safe(ofItems({ ...keys, at: (slot) => first.field(keys.at(slot).text()) }));
    }
  }
}
