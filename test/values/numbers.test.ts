import fc from "fast-check";
import Rational from "fraction.js";
import { expect, test } from "vitest";
import { Fault } from "../../runtime/fault.ts";
import * as rt from "../../runtime/values/index.ts";

const { add, subtract, multiply, divide, remainder, round, compare } = rt;

function exact(result: rt.Exact | Fault): rt.Exact {
  if (result instanceof Fault) throw new Error(result.cause);
  return result;
}

function oracle(x: rt.Exact | Fault): Rational {
  const value = exact(x);
  if (typeof value !== "number") return value.rational;
  const [digits = "", exponent = "0"] = value.toExponential().split("e");
  return new Rational(digits).mul(new Rational(10).pow(Number(exponent)));
}

const scaled = (limit: number) =>
  fc
    .tuple(fc.integer({ min: -limit, max: limit }), fc.integer({ min: -17, max: 3 }))
    .map(([m, e]) => Number(`${m}e${e}`));
const numbers = fc.oneof(
  scaled(999),
  scaled(1e8),
  scaled(2e15),
  fc.maxSafeInteger(),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
);
const third = exact(divide(1, 3));

test.each([
  ["add", add],
  ["sub", subtract],
  ["mul", multiply],
  ["div", divide],
  ["mod", remainder],
] as const)("%s is exact, and gives a double whenever one prints as the result", (name, operation) => {
  const property = fc.property(numbers, numbers, (a, b) => {
    fc.pre(b !== 0);
    const result = exact(operation(a, b));
    const expected = oracle(a)[name](oracle(b));
    const nearest = rt.approximate(result);
    const isDouble = Number.isFinite(nearest) && oracle(nearest).equals(expected);
    return oracle(result).equals(expected) && isDouble === (typeof result === "number") && !Object.is(result, -0);
  });
  fc.assert(property, { seed: 2, numRuns: 3000 });
});

test("round agrees with fractions", () => {
  const property = fc.property(numbers, fc.integer({ min: -3, max: 17 }), (x, places) => {
    const scale = new Rational(10).pow(places);
    return oracle(round(x, places)).equals(oracle(x).abs().mul(scale).add(1, 2).floor().div(scale).mul(Math.sign(x)));
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

test("everyday ties hold", () => {
  expect([add(0.1, 0.2), multiply(19.99, 3), multiply(third, 3), remainder(-7.5, 2), divide(0.3, 0.1)]).toEqual([
    0.3, 59.97, 1, -1.5, 3,
  ]);
  expect([round(1.005, 2), round(-2.5), round(1250, -2), round(third, 2)]).toEqual([1.01, -3, 1300, 0.33]);
  expect([compare(third, 1 / 3), compare(1 / 3, third), compare(third, third), compare(1, 2)]).toEqual([1, -1, 0, -1]);
});

test("fractions work in every built-in", () => {
  const negative = rt.negate(third);
  expect([rt.floor(negative), rt.ceil(negative), rt.ceil(third), rt.ceil(1.2)]).toEqual([-1, 0, 1, 2]);
  expect([rt.abs(negative), rt.abs(third), rt.abs(-2)]).toEqual([third, third, 2]);
  expect([rt.min(1, third), rt.max([third, 0.3]), rt.sum([third, third, third, 0.1]), rt.sum([])]).toEqual([
    third,
    third,
    1.1,
    0,
  ]);
  expect([third, add(2 ** 53, 1), 2, 2.5, "2"].map(rt.isInteger)).toEqual([false, true, true, false, false]);
});

test("approximate copes with huge numerators and denominators", () => {
  const huge = exact(multiply(1e300, 1e300));
  expect(rt.approximate(exact(divide(exact(add(huge, 1)), exact(multiply(huge, -3)))))).toBe(-1 / 3);
});

test("what has no answer is a fault", () => {
  const huge = exact(multiply(1e308, 1e308));
  const results = [
    divide(1, 0),
    remainder(third, -0),
    multiply(exact(multiply(huge, huge)), huge),
    round(1, 0.5),
    round(1, 1e9),
    rt.min([]),
    rt.max([1], 2),
    rt.max([1, Number.NaN]),
    rt.sum([1, "2"]),
  ];
  for (const result of results) expect(result).toBeInstanceOf(Fault);
});

test.each([
  ["2031-05-01", "2031-05-01T00:00:00Z"],
  ["2031-05-01 09:30", "2031-05-01T09:30:00Z"],
  ["2032-02-29t09:00:01.25z", "2032-02-29T09:00:01.250Z"],
  ["2031-12-31T09:00:00-0530", "2031-12-31T14:30:00Z"],
  ["0001-01-01T00:00:00+01", "0000-12-31T23:00:00Z"],
])("time reads %s", (text, utc) => {
  expect(rt.time(text)).toBe(Date.parse(utc));
});

test("time keeps parts of a millisecond", () => {
  expect(rt.time("1970-01-01T00:00:01.0000015Z")).toBe(1000.0015);
});

test.each(["", "May 1 2031", "2031-02-29", "2031-13-01", "2031-04-00", "2031-05-01T24:00", "2031-05-01\n", "2031-5-1"])(
  "time refuses %j",
  (text) => expect(rt.time(text)).toBeInstanceOf(Fault),
);
