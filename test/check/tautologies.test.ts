import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze } from "../../compiler/check/index.ts";
import { compile } from "../../src/index.ts";
import { policiesBelow } from "../../src/system/neighbours.ts";
import { fileResolver } from "../../src/system/resolver.ts";
import { ROOT } from "../support/index.ts";
import { analyzed } from "./support.ts";

const HEAD = `const _LOW = 5  const _NONE = []  const _STAFF = ["a", "b"]  const _ON = true
  contract P { n: int @min(0), role: "a" | "b", ... }`;

function verdicts(text: string) {
  const { diagnostics, program } = analyzed(text);
  expect(program).toBeDefined();
  return diagnostics
    .filter(({ code }) => code === "constant-condition")
    .map(({ message }) => /true|false/.exec(message)?.[0]);
}

const ofRule = (body: string) => verdicts(`${HEAD} ruleset r(p: P) { rule a { ${body} } }`);

test.each([
  "p.x > 10 and p.x < 5",
  "p.x > 10 and p.y and p.x < _LOW",
  "10 < p.x < 5",
  "p.x < p.x",
  "p.x > 5 and 5 >= p.x",
  "p.x < p.y and p.y <= p.x",
  "p.n > 1 and p.n < 2",
  'p.role == "a" and p.role == "b"',
  'p.s in _STAFF and p.s == "c"',
  "p.s in p.xs and p.s not in p.xs",
  "p.s in []",
  "p.ok and not p.ok",
  "p.ok and p.ok == false",
  "p.x is string and p.x is number",
  "(p.x == 1 or p.x == 2) and (p.x > 2 or p.x < 1)",
  "len(p.xs) < 0",
  "p.xs.any(x => x.a > 3 and x.a < 3)",
  "p.y or not (p.x > 10 and p.x < 5)",
])("%s is always false", (condition) => expect(ofRule(`require ${condition}`)).toEqual(["false"]));

test.each([
  'require p.s != "a" or p.s != "b"',
  "require p.x <= p.x",
  "require p.s.lower() == p.s.lower()",
  "require p.x >= 5 or p.x <= 10",
  "require has(p.x) or not has(p.x)",
  "require p.ok or true",
  "require p.xs.count(x => x) >= 0",
  "require 2 > 1",
  "require any { a: p.x > 1, b: p.x < 2 }",
  "when p.x > 10 require p.x > 5",
])("%s is always true", (body) => expect(ofRule(body)).toEqual(["true"]));

test.each([
  "require p.x > 1 and p.x < 2",
  "require p.x > 1e300 and p.x != 2",
  "require p.x >= 5 and p.x <= 5",
  "require p.n >= 0",
  'require p.role == "a" or p.role == "b"',
  "require _LOW > 3 and _ON and p.s not in _NONE",
  'require p.s.contains("a  b") and not p.s.contains("a b")',
  "require p.x is number and not p.x is int",
  "require p.x < p.y or p.x > p.y",
  "require true",
  "when p.x > 5 require p.x > 10",
  "when p.x > 5 deny",
])("%s is not reported", (body) => expect(ofRule(body)).toEqual([]));

test("functions, agents and command policies are checked, and tests are not", () => {
  const text = `fn _f(x) = x != x
    agent a { tool t(c) { rule r { require c.n > 2 and c.n < 1 } } }
    commands c { rule r { when cmd.program != "a" or cmd.program != "b" deny } }
    test "t" { expect 1 == 1 }`;
  expect(verdicts(text)).toEqual(["false", "false", "true"]);
});

test("a whole condition is reported exactly when no input changes it", () => {
  const operand = fc.constantFrom("1", "2");
  const operator = fc.constantFrom("==", "!=", "<", "<=", ">", ">=");
  const comparison = fc.tuple(fc.constantFrom("p.x", "p.y"), operator, operand).map((parts) => parts.join(" "));
  const values = [0, 1, 1.5, 2, 3];
  const property = fc.property(
    fc.array(comparison, { minLength: 2, maxLength: 4 }),
    fc.constantFrom(" and ", " or "),
    (parts, joiner) => {
      const text = `ruleset r(p) { rule a { require ${parts.join(joiner)} } }`;
      const { r } = compile(text);
      const seen = new Set(values.flatMap((x) => values.map((y) => String(r.check({ x, y })))));
      expect(verdicts(text)).toEqual(seen.size === 1 ? [...seen] : []);
    },
  );
  fc.assert(property, { numRuns: 100 });
});

test.each(["rulesets", "../shared/public/ports"].filter((folder) => existsSync(join(ROOT, folder))))(
  "nothing in %s is reported",
  (folder) => {
    const diagnostics = policiesBelow(join(ROOT, folder)).flatMap(
      (source) => analyze(source, fileResolver).diagnostics,
    );
    expect(diagnostics.filter(({ code }) => code === "constant-condition")).toEqual([]);
  },
);
