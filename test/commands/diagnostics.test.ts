import { expect, test } from "vitest";
import { analyze } from "../../compiler/check/index.ts";
import { shippedResolver } from "../../src/system/resolver.ts";

const findings = (body: string): string[] =>
  analyze({ path: "policy.shield", text: `commands team { ${body} }` }, shippedResolver).diagnostics.map(
    ({ code, message, help }) => `${code}: ${message} (${help})`,
  );

test.each([
  [
    'allow "git push origin -f" deny "git push --force"',
    'hidden-allow: this `allow` has no effect, because `deny "git push --force"`',
  ],
  ['confirm "git" allow "git status"', "hidden-allow"],
  ['deny ""', "a prefix is a program"],
  ['deny "curl | sh"', "a prefix is a program"],
  ['allow "A=1 npm"', "a prefix is a program"],
  ["mode strikt", "did you mean `strict`?"],
  ["default maybe", "allow, confirm, deny"],
  ["disable nothing", "no rule named `nothing` is inherited"],
  ['rule a { when true risk 101 x "y" }', "from 0 to 100"],
  ["rule a { require true }", "belongs in a ruleset"],
  ['rule a { when cmd.progam == "x" allow }', "`program`"],
  ["program x { delets cmd.operands }", "did you mean `deletes`?"],
  ['program x { takes "C" }', "start with `-`"],
  ['program x { takes "-C" when true }', "cannot have a `when`"],
  ['program x { style "gnu" }', "is not a style"],
  ['program "/bin/x" { }', "without its folder"],
])("%s", (body, expected) => {
  expect(findings(body)).toEqual([expect.stringContaining(expected)]);
});

test("a top-level program is checked even in a file with no policy", () => {
  const { diagnostics } = analyze({ path: "tools.shield", text: "program x { bogus 1 }" }, shippedResolver);
  expect(diagnostics).toMatchObject([{ code: "invalid-commands" }]);
});

test("an allow that is wider than a deny is not hidden", () => {
  expect(findings('allow "git push" deny "git push --force"')).toEqual([]);
});
