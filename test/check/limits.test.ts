import { describe, expect, test } from "vitest";
import { MAX_SOURCE_LENGTH } from "../../grammar/limits.ts";
import { compile } from "../../src/library/compile.ts";
import { codesOf } from "./support.ts";

const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const requiring = (condition: string): string => `ruleset r(p) { rule x { require ${condition} } }`;

/** Policies that allow the proposal 1, by their size, with a size that is just within the limits. */
const SHAPES: [string, (size: number) => string, number][] = [
  ["brackets", (n) => requiring(`${"(".repeat(n)}p${")".repeat(n)} == 1`), 126],
  ["lists", (n) => requiring(`len(${"[".repeat(n)}p${"]".repeat(n)}) == 1`), 125],
  ["not", (n) => requiring(`${"not ".repeat(n)}p == 1`), 126],
  ["conditionals", (n) => requiring(`${"p == 0 ? false : ".repeat(n)}true`), 126],
  ["sums", (n) => requiring(`${"p + ".repeat(n)}p > 0`), 250],
  ["comparisons", (n) => requiring(`${"p <= ".repeat(n)}p`), 250],
  ["fields", (n) => requiring(`not has({}${".a".repeat(n)})`), 250],
  ["list types", (n) => `ruleset r(p: int | int${"[]".repeat(n)}) {}`, 250],
  ["object types", (n) => `ruleset r(p: int | ${"{ a: ".repeat(n)}int${"}".repeat(n)}) {}`, 126],
  [
    "lets",
    (n) => `ruleset r(v0) { ${lines(n, (i) => `let v${i + 1} = v${i} + 1`)} rule x { require v${n} > 0 } }`,
    250,
  ],
  [
    "functions",
    (n) => `${lines(n, (i) => `fn f${i}(x) = f${i + 1}(x)`)} fn f${n}(x) = true ${requiring("f0(p)")}`,
    250,
  ],
  ["constants", (n) => `const C0 = true ${lines(n, (i) => `const C${i + 1} = C${i}`)} ${requiring(`C${n}`)}`, 250],
  ["aliases", (n) => `${lines(n, (i) => `type T${i} = T${i + 1}`)} type T${n} = int ruleset r(p: T0) {}`, 250],
];

describe.each(SHAPES)("%s", (_, policy, within) => {
  test("run just within the limit", () => {
    expect(compile(policy(within)).rulesets.r?.check(1)).toBe(true);
  });

  test("are refused far past it", () => {
    expect(new Set(codesOf(policy(5000)))).toEqual(new Set(["limit-exceeded"]));
  });
});

test("a long list or `or` is no deeper than a short one", () => {
  expect(codesOf(requiring(`${"p == 1 or ".repeat(5000)}p in [${"1, ".repeat(5000)}]`))).toEqual([]);
});

test("a huge file is refused", () => {
  expect(codesOf(" ".repeat(MAX_SOURCE_LENGTH))).toEqual([]);
  expect(codesOf(" ".repeat(MAX_SOURCE_LENGTH + 1))).toEqual(["limit-exceeded"]);
});

test("an endless chain of imports is refused", () => {
  const files = Object.fromEntries(Array.from({ length: 99 }, (_, i) => [`${i}`, `import {} from "./${i + 1}"`]));
  expect(codesOf('import {} from "./0"', files)).toEqual(["limit-exceeded"]);
});

test.each([
  [(i: number) => `const A${i} = ;`, 51],
  [(i: number) => `const A${i} = nothing`, 101],
])("a flood of errors is cut short (%#)", (line, reported) => {
  const codes = codesOf(lines(1000, line));
  expect([codes.length, codes.at(-1)]).toEqual([reported, "limit-exceeded"]);
});
