import { readFileSync } from "node:fs";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { analyze } from "../../compiler/check/index.ts";
import { policyHash } from "../../compiler/ir/hash.ts";
import type { Declaration } from "../../compiler/ir/program.ts";
import { format } from "../../grammar/format/index.ts";
import { tokenize } from "../../grammar/lexer.ts";
import { parse } from "../../grammar/parse.ts";
import { fileResolver } from "../../src/system/resolver.ts";
import { ROOT } from "../support/index.ts";

const isSeparator = (image: string): boolean => image === "," || image === "|";

/** Tokens and comments in order, which shows that each comment is between the same two tokens. */
function sequence(text: string): string[] {
  const { tokens, comments } = tokenize(parse("", text).file.text);
  const all = [...tokens, ...comments].sort((a, b) => a.startOffset - b.startOffset);
  return all.map(({ image }) => image.trimEnd()).filter((image) => !isSeparator(image));
}

const tree = (text: string): string =>
  JSON.stringify(parse("", text).file.declarations, (key, value) => (key === "span" ? undefined : value));

function hashes(path: string, text: string): string[] | undefined {
  const { program } = analyze({ path, text }, fileResolver, { fixtures: false });
  const declaration = (id: string) => program?.declarations.find((each) => each.id === id) as Declaration;
  return program?.exports.map((id) => policyHash({ declaration }, id));
}

function expectFaithful(text: string): string {
  const { formatted, problems } = format("", text);
  expect(problems).toEqual([]);
  expect(sequence(formatted)).toEqual(sequence(text));
  expect(tree(formatted)).toBe(tree(text));
  expect(format("", formatted)).toMatchObject({ problems: [], formatted });
  return formatted;
}

const COMMENTS = [" // c\n", "\n// c\n", "\n\n// c \n\n\n// d\n", " // c\n\n", " //\n // d\n"];
const gaps = (choices: string[]): fc.Arbitrary<string[]> =>
  fc.array(fc.constantFrom(...choices), { minLength: 7, maxLength: 60, size: "max" });
const noise = gaps([...Array(20).fill(" "), "\n", "\n\n\n", "\t", ...COMMENTS]);

/** The same tokens with other space between them. */
const respaced = (text: string, spaces: readonly string[]): string =>
  tokenize(text)
    .tokens.map(({ image }, index) => image + spaces[index % spaces.length])
    .join("");

const files = globSync(["rulesets/**/*.shield", "test/**/*.shield"], { cwd: ROOT, absolute: true });

test.each(files.map((path) => [path.slice(ROOT.length), path]))("%s keeps its meaning and comments", (_, path) => {
  const text = readFileSync(path, "utf8");
  if (parse(path, text).problems.length > 0) return expect(format(path, text).formatted).toBe(text);
  const expected = hashes(path, text);
  expect(hashes(path, expectFaithful(text))).toEqual(expected);
  const windows = (each: string): string => `\uFEFF${each.replaceAll("\n", "\r\n")}`;
  expect(format(path, windows(text)).formatted).toBe(windows(format(path, text).formatted));
  for (const spaces of fc.sample(noise, { seed: 8, numRuns: 2 })) {
    expect(hashes(path, expectFaithful(respaced(text, spaces)))).toEqual(expected);
  }
});

test.each(COMMENTS)("%j may follow every token at once", (comment) => {
  expectFaithful(respaced(readFileSync(`${import.meta.dirname}/fixtures/every-form.shield`, "utf8"), [comment]));
});

/** Any of the forms, in which `E` stands for an expression and `T` for a type. */
function forms(templates: string[], parts: Record<string, fc.Arbitrary<string>>): fc.Arbitrary<string> {
  const piece = (text: string): fc.Arbitrary<string> => parts[text] ?? fc.constant(text);
  return fc.oneof(...templates.map((each) => fc.tuple(...each.split(/([ET])/).map(piece)).map((all) => all.join(""))));
}

const EXPRESSIONS = `E and E; E or E; not E; -E; E + E; E * E; E <= E; E not in E; E ?? E; (E) ? E : E; (E); (E is string);
  (E matches /a|,/i); [E, ...E,]; { k: E, short, ...E }; (E).in; (E)[E]; f(E, E); f(); x.any(i => E); x.map((i, j) => E).f().g(E)`;
const TYPES =
  "(T | T); (| T); (T)[]; map<T>; (T @min(E) @exact); { a: T, in?: T = -(E), ... }; { a: T = not x, or: T }; {}";
const DECLARATIONS = `const A = E; fn f(a: T, b) = E; type A = T | T; contract A { a: T b: T }; extern fn f(): T;
  ruleset r(p) { let a = E include q(E) gate rule a { for x, i in E when E require E else "{x}" } }; test "t" { expect E };
  commands c extends a, b { deny "a", "b" because "c" program p { runs E, E when E } rule r { risk (E) a "b" } }`;

const { policy } = fc.letrec<Record<"E" | "T" | "policy", string>>((tie) => {
  const parts = { E: tie("E"), T: tie("T") };
  const nested = (leaves: string[], templates: string): fc.Arbitrary<string> =>
    fc.oneof({ maxDepth: 4 }, fc.constantFrom(...leaves), forms(templates.split(";"), parts));
  return {
    E: nested(["x", "1", "15m", "null", "[]", "`a\n b`", `"${"long ".repeat(9)}"`, "proposal.some_field"], EXPRESSIONS),
    T: nested(["int", "-1", `"${"long ".repeat(9)}"`], TYPES),
    policy: fc.array(forms(DECLARATIONS.split(";"), parts), { minLength: 1, maxLength: 3 }).map((all) => all.join(" ")),
  };
});

test("generated policies keep their meaning and comments", () => {
  const property = fc.property(policy, noise, (text, spaces) => void expectFaithful(respaced(text, spaces)));
  fc.assert(property, { seed: 8, numRuns: 300 });
});

test("the author's line breaks do not change the layout", () => {
  const property = fc.property(policy, gaps([" ", "\n", " \t "]), (text, spaces) => {
    expect(format("", respaced(text, spaces)).formatted).toBe(expectFaithful(respaced(text, [" "])));
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
