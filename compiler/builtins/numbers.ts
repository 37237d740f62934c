import { INT, NUMBER } from "../shapes.ts";
import { extreme, holdsOther, someItem, total } from "../symbolic/collections.ts";
import { divide, floor, larger, negate, plus, real, smaller, symmetric, times } from "../symbolic/smt/numbers.ts";
import { and, FALSE, ite, not, or, TRUE } from "../symbolic/smt/term.ts";
import { ofNumber, type Result, safe } from "../symbolic/value.ts";
import { type Arguments, type Builtin, type Builtins, list, number, optional } from "./entry.ts";

/** Up to here, a power of ten is exactly a double. */
const MAX_PLACES = 22;

function best(direction: "min" | "max", [first, ...others]: Arguments): Result {
  const ofNumbers = others
    .map((it) => it.number())
    .reduce((a, b) => (direction === "min" ? smaller : larger)(a, b), first.number());
  const isList = first.is("list");
  if (isList === FALSE) return safe(ofNumber(ofNumbers));
  const items = first.items();
  return {
    value: ofNumber(ite(isList, extreme(items, direction), ofNumbers)),
    error: and(isList, or(holdsOther(items, "number"), not(someItem(items, () => TRUE)))),
  };
}

const extremum = (direction: "min" | "max", doc: string): Builtin => ({
  form: "function",
  params: [
    { name: "first", kinds: ["number", "list"] },
    { ...number("others"), optional: true, repeats: true },
  ],
  result: NUMBER,
  doc,
  code: direction,
  fallible: true,
  shortcut: { kind: "estimate", math: direction },
  model: (args) => best(direction, args),
});

export const NUMBERS = {
  abs: {
    form: "function",
    params: [number("x")],
    result: NUMBER,
    neverNegative: true,
    doc: "The number without its sign.",
    code: "abs",
    shortcut: { kind: "estimate", math: "abs" },
    model: ([x]) => safe(ofNumber(larger(x.number(), negate(x.number())))),
  },
  min: extremum("min", "The smallest of the numbers, or of one list of numbers."),
  max: extremum("max", "The largest of the numbers, or of one list of numbers."),
  floor: {
    form: "function",
    params: [number("x")],
    result: INT,
    doc: "The nearest integer that is not above the number.",
    code: "floor",
    shortcut: { kind: "rounding", math: "floor" },
    model: ([x]) => safe(ofNumber(floor(x.number()))),
  },
  ceil: {
    form: "function",
    params: [number("x")],
    result: INT,
    doc: "The nearest integer that is not below the number.",
    code: "ceil",
    shortcut: { kind: "rounding", math: "ceil" },
    model: ([x]) => safe(ofNumber(negate(floor(negate(x.number()))))),
  },
  round: {
    form: "function",
    params: [number("x"), optional(number("places"))],
    result: NUMBER,
    doc: "Rounds to a number of decimal places (none by default); ties go away from zero.",
    code: "round",
    fallible: true,
    makesFractions: true,
    shortcut: { kind: "rounding", math: "round" },
    model([x, places], opaque) {
      const digits = places ? Number(places.number().constant) : 0;
      if (!Number.isInteger(digits) || Math.abs(digits) > MAX_PLACES) return opaque();
      const scale = real(Number(`1e${digits}`));
      return safe(ofNumber(symmetric(x.number(), (size) => divide(floor(plus(times(scale, size), real(0.5))), scale))));
    },
  },
  sum: {
    form: "method",
    params: [list],
    result: NUMBER,
    doc: "The exact total of a list of numbers.",
    code: "sum",
    fallible: true,
    makesFractions: true,
    shortcut: { kind: "total" },
    model: ([all]) => ({ value: ofNumber(total(all.items())), error: holdsOther(all.items(), "number") }),
  },
} satisfies Builtins;
