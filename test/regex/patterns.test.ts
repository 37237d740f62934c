import fc from "fast-check";
import { expect, test } from "vitest";
import { ModuleBuilder } from "../../compiler/code/module.ts";
import { emitPattern } from "../../compiler/code/pattern.ts";
import { compilePattern, patternProblem } from "../../compiler/regex/index.ts";
import { parsePattern } from "../../compiler/regex/parse.ts";
import { harmlessLength } from "../../compiler/regex/short-texts.ts";
import { translate } from "../../compiler/regex/translate.ts";
import { linearPattern, type Matcher } from "../../runtime/values/re2.ts";

const isNative = (pattern: RegExp): boolean => compilePattern(pattern) instanceof RegExp;
const onlyRe2 = (pattern: RegExp): Matcher =>
  linearPattern(translate(parsePattern(pattern), pattern.flags), pattern, 0);

test.each([
  ["(", "", "unterminated group"],
  ["(a)\\1", "", "back-reference"],
  ["(?<x>a)\\k<x>", "", "back-reference"],
  ["(?=a)".repeat(40), "", "look-arounds"],
  ["a", "g", "`g` is not supported"],
  ["a", "ii", "twice"],
  ["a".repeat(10_001), "", "longer than"],
  ["(".repeat(4000), "", "nested"],
  ["((a*b){1000}){1000}", "", "written out"],
])("a problem is named: %#", (source, flags, problem) => {
  expect(patternProblem({ source, flags })).toContain(problem);
});

test.each([
  /^[A-Z]{1,5}$/,
  /\b(spam|scam|free money)\b/i,
  /^[\w.+-]+@[a-z\d.-]{1,60}\.[a-z]{2,6}$/,
  /^[\w.+-]+@[\w-]+\.[\w.-]+$/,
  /^[a-zA-Z0-9._%+-]+@[a-zA-Z0-9.-]+\.[a-zA-Z]{2,}$/,
  /^-?\d+(\.\d+)?$/,
  /\d+/,
  /\b\d+\b/,
  /sudo\s+rm/,
  /^.{1,5000}$/s,
  /^https:\/\/.*\.pdf$/,
])("%s runs natively", (pattern) => {
  expect(patternProblem(pattern)).toBeUndefined();
  expect(isNative(pattern)).toBe(true);
});

test.each([/^(a+)+$/, /(a|a)*b/, /a*b/, /a+$/, /^a*a*b/, /(?:a*b|a)+c/, /(a*)*b/, /^(a?){40}a{40}b/, /a{1,900}b/])(
  "%s survives a text that makes a backtracking engine stall",
  (pattern) => {
    expect(isNative(pattern)).toBe(false);
    for (const length of [10, 20, 1000, 100_000]) {
      expect(compilePattern(pattern).test(`${"a".repeat(length)}!`)).toBe(false);
    }
  },
);

test.each([/^[ab]*$/, /^[ab]{3,}$/i, /^(?:x|([ab]+))?$/, /^[ab]+$/u, /^[^x]+$/u, /^(a|b)*$/, /^[ab]{9,}$/])(
  "%s matches 10 MB",
  (pattern) => expect(compilePattern(pattern).test("ab".repeat(5e6))).toBe(true),
);

test("short texts stay native as far as the pattern's ambiguity allows", () => {
  const length = (pattern: RegExp): number => harmlessLength(parsePattern(pattern), pattern.flags);
  expect(length(/curl.*\|\s*bash/)).toBeGreaterThan(400);
  expect(length(/^[^@\s]+@[^@\s]+\.[^@\s]+$/)).toBeGreaterThan(80);
  expect(length(/^(a+)+$/)).toBeLessThan(15);
  expect(length(/(a*)*b/)).toBe(0);
});

test("RE2 matches exactly what JavaScript does", () => {
  const atoms = String.raw`a b K s ß . \s \S \w \W \d \n \r [^a] [^] [] [a-z] \p{Lu} 😀 \ud83d \ude00 [\ud800-\udfff]`;
  const { pattern } = fc.letrec<{ pattern: string; term: string }>((tie) => ({
    term: fc.oneof(fc.constantFrom("^", "$", "\\b", "\\B"), {
      weight: 4,
      arbitrary: fc
        .tuple(
          fc.oneof(
            { maxDepth: 2 },
            fc.constantFrom(...atoms.split(" ")),
            tie("pattern").map((inner) => `(${inner})`),
          ),
          fc.constantFrom("", "", "", "*", "+?", "?", "{2}", "{0,2}", "{2,}", "{0}"),
        )
        .map((parts) => parts.join("")),
    }),
    pattern: fc
      .array(
        fc.array(tie("term"), { maxLength: 3 }).map((terms) => terms.join("")),
        { minLength: 1, maxLength: 2 },
      )
      .map((options) => options.join("|")),
  }));
  const unit = fc.constantFrom(..."abkKSſ\u212aß1 \u00a0\n\r\u2028😀", "\ud83d", "\ude00");
  const texts = fc.array(fc.string({ unit, maxLength: 5 }), { minLength: 25, maxLength: 25 });
  const property = fc.property(pattern, fc.subarray([..."imsu"]), texts, (source, flags, samples) => {
    const native = new RegExp(source, flags.join(""));
    // V8 departs from the standard by finding \B between the halves of a character.
    const fair = samples.filter((text) => !(native.unicode && source.includes("\\B") && /\ud83d\ude00/.test(text)));
    for (const matcher of [onlyRe2(native), compilePattern(native)]) {
      expect(fair.filter((text) => matcher.test(text) !== native.test(text))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 10, numRuns: 1000 });
});

test("look-around matches exactly what JavaScript does", () => {
  const { pattern } = fc.letrec<{ pattern: string; term: string }>((tie) => ({
    term: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(..."a b . ^ $ \\b a* b+ .* [^a]? a{2} 😀 \\n".split(" ")),
      fc.tuple(fc.constantFrom("?=", "?!", "?<=", "?<!"), tie("pattern")).map(([kind, inner]) => `(${kind}${inner})`),
      fc.tuple(tie("pattern"), fc.constantFrom("", "*", "{1,2}")).map(([inner, count]) => `(?:${inner})${count}`),
    ),
    pattern: fc
      .array(
        fc.array(tie("term"), { minLength: 1, maxLength: 3 }).map((terms) => terms.join("")),
        { minLength: 1, maxLength: 2 },
      )
      .map((options) => options.join("|")),
  }));
  const texts = fc.array(fc.string({ unit: fc.constantFrom(..."aAb \n😀"), maxLength: 5 }), {
    minLength: 20,
    maxLength: 20,
  });
  const property = fc.property(pattern, fc.subarray([..."imsu"]), texts, (body, flags, samples) => {
    // V8 would also try a match between the halves of a character.
    const native = new RegExp(`^[^]*?(?:${body})(?=)`, flags.join(""));
    fc.pre(!patternProblem(native));
    const fair = samples.filter((text) => !(native.unicode && native.multiline && text.includes("😀")));
    expect(fair.filter((text) => compilePattern(native).test(text) !== native.test(text))).toEqual([]);
  });
  fc.assert(property, { seed: 10, numRuns: 500 });
});

test.each([/(?=(a+)+b)/, /(?<=b(a*)*)a/, /^(?:(?!.*b).)*c/])("%s takes linear time", (pattern) => {
  expect(compilePattern(pattern).test("a".repeat(100_000))).toBe(false);
});

test("counts above RE2's own limit are translated", () => {
  const lengths = [1199, 1200, 2500, 2501];
  const matches = (pattern: RegExp): boolean[] => lengths.map((length) => onlyRe2(pattern).test("a".repeat(length)));
  expect(matches(/^a{1200,2500}$/)).toEqual([false, true, true, false]);
  expect(matches(/^(a{100}){12,}$/)).toEqual([false, true, true, false]);
});

test.each([
  ["*/);throw 1//\n\u2028".replace(/[*)]/g, "\\$&"), "*/);throw 1//\n\u2028"],
  ["", ""],
  ["[/]a.*b", "/a-b"],
])("an emitted pattern stays data: %j", (source, text) => {
  const module = new ModuleBuilder({ declarations: [] }, { optimize: true, repair: true });
  const name = emitPattern(module, { source, flags: "" });
  const matcher: Matcher = new Function("linearPattern", `${module.print().body}\nreturn ${name};`)(linearPattern);
  expect(matcher.test(text)).toBe(true);
});
