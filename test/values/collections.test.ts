import fc from "fast-check";
import { expect, test } from "vitest";
import { Fault } from "../../runtime/fault.ts";
import * as rt from "../../runtime/values/index.ts";

const { equals, lookup, distinct, divide } = rt;
const third = (): rt.Exact => divide(1, 3) as rt.Exact;
const cycle: unknown[] = [];
cycle.push(cycle, cycle);

test("kinds", () => {
  const samples = ["", 1, third(), true, null, [], {}, Object.create(null), Number.NaN, undefined, new Set()];
  expect(samples.map((value) => rt.kindOf(value) ?? "-").join(" ")).toBe(
    "string number number bool null list object object - - -",
  );
  expect(samples.map(rt.describe).slice(4).join()).toBe("null,a list,an object,an object,NaN,missing,a Set");
});

test("equality is deep, and ignores key order and undefined", () => {
  expect(equals({ a: [third()], b: null, c: undefined }, { b: null, a: [third()] })).toBe(true);
  expect([equals([1], [1, 2]), equals({ a: 1 }, { b: 1 }), equals(third(), 1 / 3), equals({}, { a: 1 })]).toEqual([
    false,
    false,
    false,
    false,
  ]);
  expect(equals({ constructor: 1 }, { a: 1 })).toBe(false);
});

test.each([
  [1, "1"],
  [Number.NaN, Number.NaN],
  [null, 1],
  [
    { a: 1, b: 1 },
    { a: 2, b: "1" },
  ],
  [
    [1, 1],
    [2, "1", 3],
  ],
  [cycle, cycle],
])("equality faults: %#", (a, b) => {
  expect(equals(a, b)).toBeInstanceOf(Fault);
  expect(equals(b, a)).toBeInstanceOf(Fault);
});

test("a null is comparable only on a nullable side", () => {
  expect([equals([null], [1], true, false), equals(1, null, false, true)]).toEqual([false, false]);
  expect(equals(null, 1, false, true)).toBeInstanceOf(Fault);
  expect(equals(null, Number.NaN, true, true)).toBeInstanceOf(Fault);
});

test("a lookup is `any` with `==`, before and after it is indexed", () => {
  const anything = fc.constantFrom<unknown>("a", "z", 0, -0, 9, null, Number.NaN, undefined, true, ["a"], third());
  const runs = fc.oneof(fc.array(fc.constantFrom("a", "b"), { maxLength: 12 }), fc.array(fc.nat(2), { minLength: 8 }));
  const items = fc.array(anything, { minLength: 25, maxLength: 30 });
  const property = fc.property(
    runs,
    fc.array(anything, { maxLength: 3 }),
    items,
    fc.boolean(),
    fc.boolean(),
    (run, rest, asked, itemNullable, listNullable) => {
      const list = [...run, ...rest];
      const index = lookup(list);
      const any = (item: unknown) =>
        list.map((each) => equals(each, item, listNullable, itemNullable)).find(Boolean) ?? false;
      const has = (item: unknown) => {
        const position = index.position(item, itemNullable, listNullable);
        return typeof position === "number" ? position >= 0 : position;
      };
      expect(asked.map(has)).toEqual(asked.map(any));
      expect(asked.map((item) => index.has(item, itemNullable, listNullable))).toEqual(asked.map(any));
    },
  );
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test("only an anchored list keeps its lookup", () => {
  const list = ["a"];
  const anchored = rt.anchor(list).value;
  expect(lookup(anchored)).toBe(lookup(anchored));
  expect(lookup(list)).not.toBe(lookup(list));
});

test("distinct keeps first appearances", () => {
  expect(distinct(["b", "a", "b"])).toEqual(["b", "a"]);
  expect(distinct([third(), null, 1 / 3, third(), null])).toEqual([third(), null, 1 / 3]);
  expect(
    distinct([
      { a: 1, b: [2] },
      { b: [2], a: 1 },
      { a: 1, b: [3] },
    ]),
  ).toHaveLength(2);
  for (const list of [[1, "1"], [Number.NaN], [[undefined]], cycle])
    expect(distinct<unknown>(list)).toBeInstanceOf(Fault);
});

test("slice, keys, values and length", () => {
  expect([rt.slice([1, 2, 3], -2), rt.slice([1, 2, 3], 0, rt.add(2 ** 53, 1) as rt.Exact)]).toEqual([
    [2, 3],
    [1, 2, 3],
  ]);
  expect(rt.slice([1], 0.5)).toBeInstanceOf(Fault);
  const object = { b: 1, a: 2, gone: undefined };
  expect([rt.keys(object), rt.values(object)]).toEqual([
    ["a", "b"],
    [2, 1],
  ]);
  expect([object, [1], "a😀\ud800"].map(rt.length)).toEqual([2, 1, 3]);
});
