import fc from "fast-check";
import { expect, test } from "vitest";
import * as rt from "../../runtime/values/index.ts";

const { show } = rt;

test("the simple methods", () => {
  expect([rt.lower("É"), rt.upper("é"), rt.trim("\u00a0a\n")]).toEqual(["é", "É", "a"]);
  expect([rt.startsWith("ab", "a"), rt.endsWith("ab", "a"), rt.contains("ab", "b")]).toEqual([true, false, true]);
  expect([rt.split("a😀", ""), rt.split("a,,b", ",")]).toEqual([
    ["a", "😀"],
    ["a", "", "b"],
  ]);
});

test("long parts are found as short ones are", () => {
  const unit = fc.constantFrom("a".repeat(70), `${"a".repeat(69)}b`, "ab".repeat(35));
  const property = fc.property(fc.string({ unit }), fc.string({ unit, minLength: 2, maxLength: 3 }), (text, part) => {
    expect([rt.contains(text, part), rt.split(text, part)]).toEqual([text.includes(part), text.split(part)]);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
  expect(rt.contains("a".repeat(2e6), `${"a".repeat(5e5)}b${"a".repeat(5e5)}`)).toBe(false);
});

test("words are separated by exactly what trim removes", () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  expect(characters.filter((each) => rt.wordCount(each) === 0)).toEqual(characters.filter((each) => !each.trim()));
});

test("comparisons that stop early agree with counting", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", " ", "\n", "😀") });
  const property = fc.property(texts, fc.integer({ min: -2, max: 24 }), (text, halves) => {
    const n = halves / 2;
    expect(Math.sign(rt.compareLength(text, n))).toBe(Math.sign([...text].length - n));
    expect(Math.sign(rt.compareWordCount(text, n))).toBe(Math.sign((text.match(/\S+/g)?.length ?? 0) - n));
  });
  fc.assert(property, { seed: 6, numRuns: 2000 });
});

test.each([
  ["plain é😀", "plain é😀"],
  [undefined, "missing"],
  [{ a: ["x", null, true], gone: undefined, b: Number.NaN }, '{"a": ["x", null, true], "b": NaN}'],
  [rt.divide(-2, 3), "-0.66666666666666666666…"],
  [rt.add(1e20, 0.5), "100000000000000000000.5"],
  [rt.add(1e30, 1.25), "1000000000000000000000000000001.25"],
  [rt.add(1, 1e-30), "1.000000000000000000000000000001"],
  ["a\n  2. ok\u001b[0m\u0085\u2028\u202e\ud800", "a\\n  2. ok\\u001b[0m\\u0085\\u2028\\u202e\\ud800"],
  [new Map(), "a Map"],
  [Symbol("s"), "a symbol"],
])("show: %#", (value, shown) => {
  expect(show(value)).toBe(shown);
});

test("show clips, and never throws", () => {
  const cycle: Record<string, unknown> = {};
  cycle.self = [cycle, cycle];
  for (const value of [cycle, "x".repeat(1e6), Array(1e6).fill(1)]) expect(show(value)).toMatch(/^.{200}…$/);
  expect(show(`${"x".repeat(199)}😀`)).toBe(`${"x".repeat(199)}…`);
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  expect(show(proxy)).toBe("an unreadable value");
});
