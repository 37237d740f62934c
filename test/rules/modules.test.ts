import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { asModule, emitModule } from "../../compiler/emit/index.ts";
import { compileProgram } from "../../compiler/index.ts";
import { runTests } from "../../compiler/run-tests.ts";
import { ABI, requireAbi } from "../../runtime/index.ts";
import { shippedResolver } from "../../src/system/resolver.ts";
import { ROOT, scratch } from "../support/index.ts";

const programOf = (text: string) =>
  compileProgram({ path: "p.shield", text }, shippedResolver, { fixtures: true }).program;

test("policy text stays data in a built module", async () => {
  const hostile = '"); process.exit(//\u2028*/ `$' + "{1}` \\ </script>\n}";
  const literal = JSON.stringify(hostile);
  const message = JSON.stringify(hostile.replace("{", "{{").replace(/\n}$/, ""));
  const { code } = asModule(
    emitModule(
      programOf(`
        contract class { ${literal}: string = ${literal} }
        ruleset default(report: class, memo) { rule return { require report[${literal}] != ${literal} else ${message} } }
        ruleset __proto__(show) { rule constructor { require { ${literal}: show }.keys() == [${literal}] } }`),
    ),
  );
  expect(code.match(/^import .*$/gm)).toEqual([expect.stringContaining('from "shieldlang/runtime";')]);

  const file = join(scratch(), "policy.mjs");
  writeFileSync(file, code.replace("shieldlang/runtime", pathToFileURL(join(ROOT, "dist/runtime.js")).href));
  const { rulesets } = await import(file);
  expect(Object.keys(rulesets)).toEqual(["default", "__proto__"]);
  expect(rulesets.default.validate({}).errors).toEqual([hostile.replace(/\n}$/, "")]);
  expect(Object.values(rulesets)[1].check(1)).toBe(true);
});

test("a module built for another runtime is refused on load", () => {
  expect(() => requireAbi(ABI + 1)).toThrow(/shield build/);
});

test("a long ruleset is split over functions without losing a rule or a gate", () => {
  const rules = Array.from(
    { length: 900 },
    (_, at) => `${at === 450 ? "gate" : ""} rule r${at} { require p.x != ${at} and p.x != -1 }`,
  );
  const { tests } = runTests(
    programOf(`ruleset r(p) { ${rules.join("\n")} }
      test "t" {
        expect r({ x: 899 }).failed == ["r899"]
        expect len(r({ x: -1 }).failed) == 451
        expect r({ x: 900 }).valid
      }`),
  );
  expect(tests[0].failures).toEqual([]);
});

test.each(["", "let verdict = r(1)"])("a test with no expectation fails: { %s }", (body) => {
  const { tests } = runTests(programOf(`ruleset r(p) { rule a { deny "no" } } test "t" { ${body} }`));
  expect(tests[0].failures).toMatchObject([{ message: "the test has no `expect`, so it checks nothing" }]);
});

test("a failed expectation shows both values", () => {
  const { tests } = runTests(
    programOf('ruleset r(p) { rule a { deny "no" } } test "t" { let want = ["b"] expect r(1).failed == want }'),
  );
  expect(tests[0].failures[0].values).toEqual([
    { label: "r(1).failed", text: '["a"]' },
    { label: "want", text: '["b"]' },
    { label: "reason", text: "no" },
  ]);
});
