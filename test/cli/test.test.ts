import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shieldInProcess as shield } from "../support/in-process.ts";
import { scratch, standInEnv } from "../support/index.ts";
import { MISSPELT, SPENDING } from "./policies.ts";

const testing = (title: string, expectation: string): string =>
  `import { spending } from "./p.shield"\ntest "${title}" {\n  expect ${expectation}\n}\n`;

test("init writes a policy whose tests cover it, and never replaces one", async () => {
  const cwd = scratch({ "mine.shield": "// mine" });
  expect((await shield(["init"], { cwd })).status).toBe(0);
  const run = await shield(["test", "policy.shield", "--min-coverage", "100"], { cwd });
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("4 passed, 0 failed") });
  expect((await shield(["init", "--agent", "agent"], { cwd })).status).toBe(0);
  expect((await shield(["test", "agent", "--min-coverage", "100"], { cwd })).stdout).toContain("100% (3 of 3");
  expect(await shield(["init", "mine.shield"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("already exists"),
  });
  expect(readFileSync(join(cwd, "mine.shield"), "utf8")).toBe("// mine");
});

test("a test with no expectation fails, with nothing to quote", async () => {
  const run = await shield(["test"], { cwd: scratch({ "t.shield": 'test "t" { let a = 1 }' }) });
  expect(run).toMatchObject({ status: 1, stdout: expect.stringContaining("so it checks nothing\n\n0 passed") });
});

const failing = scratch({
  "p.shield": SPENDING,
  "t.shield": testing("a <b> & \\u001b", 'spending({ cost: 60 }, { budget: 100 }).decision == "allow"'),
});

test("a failed expect shows where it is and both values", async () => {
  const { status, stdout } = await shield(["test"], { cwd: failing });
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "t.shield
      FAIL a <b> & \\u001b
           t.shield:3:10: the expectation is false
             expect spending({ cost: 60 }, { budget: 100 }).decision == "allow"
             spending({cost: 60}, {budget: 100}).decision: "confirm"
             compared with: "allow"
             reason: Needs approval

    0 passed, 1 failed
    "
  `);
});

test("JUnit and JSON carry the failure", async () => {
  const { stdout } = await shield(["test", "--format", "junit"], { cwd: failing });
  expect(stdout).toContain('<testsuite name="t.shield" tests="1" failures="1">');
  expect(stdout).toContain('<testcase name="a &#60;b&#62; &#38; \\u001b"');
  expect(stdout).toMatch(/<failure [^>]*>t.shield:3:.*confirm/s);
  const report = JSON.parse((await shield(["test", "--json"], { cwd: failing })).stdout);
  expect(report).toMatchObject({ ok: false, passed: 0, failed: 1, tests: [{ failures: [{ line: 3 }] }] });
});

test("coverage is merged over files and held to a minimum", async () => {
  const cwd = scratch({
    "p.shield": SPENDING,
    "a.shield": testing("passes", "spending({ cost: 1 }, { budget: 5 }).valid"),
    "b.shield": testing("fails", "not spending({ cost: 9 }, { budget: 5 }).valid"),
  });
  const { status, stdout } = await shield(["test", "--coverage"], { cwd });
  expect(status).toBe(0);
  expect(stdout).toContain("Coverage: 33.3% (1 of 3 rules");
  expect(stdout).toContain("spending.large never failed (p.shield:5)");
  expect((await shield(["test", "--min-coverage", "33"], { cwd })).status).toBe(0);
  expect((await shield(["test", "--min-coverage", "34%"], { cwd })).status).toBe(1);
  expect((await shield(["test", "--min-coverage", "most"], { cwd })).status).toBe(2);
});

test("a policy that does not compile cannot be tested", async () => {
  const run = await shield(["test"], { cwd: scratch({ "p.shield": MISSPELT }) });
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("--> p.shield:3:33") });
});

test("finding no test is not a pass", async () => {
  const run = await shield(["test"], { cwd: scratch({ "p.shield": SPENDING }) });
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("no test in .") });
});

const gapsIn = async (policy: string, ...options: string[]) =>
  (await shield(["test", "--coverage", ...options], { cwd: scratch({ "p.shield": policy }) })).stdout
    .replace(/^.*(?=Coverage)/s, "")
    .trimEnd()
    .split("\n  ");

const BYPASS = `fn small(n) = n > 0 and n < 10
const FIVE_IS_SMALL = small(5)
ruleset r(p) {
  rule limit { require small(p.n) or p.admin }
  rule place { when FIVE_IS_SMALL require p.zone not in ["x"] }
}
test "Small passes" { expect r({ n: 1, zone: "a" }).valid }
test "large fails" { expect not r({ n: 11, admin: false, zone: "a" }).valid }`;

test("coverage counts each condition", async () => {
  expect(await gapsIn(BYPASS)).toEqual([
    "Coverage: 42.8% (1 of 2 rules seen to both pass and fail, 2 of 5 conditions both true and false)",
    "`n > 0` was never false (p.shield:1)",
    "`p.admin` was never true (p.shield:4)",
    "r.place never failed (p.shield:5)",
    '`p.zone not in ["x"]` was never false (p.shield:5)',
  ]);
});

test("in agents and command policies too", async () => {
  const gaps = await gapsIn(`import { standard } from "shieldlang/rulesets/commands.shield"
commands team extends standard {
  rule prod { when cmd.is("deploy") and (cmd.flag("--prod") or cmd.flag("--all")) deny }
  rule mine { when cmd.is("mine") allow }
}
agent a {
  tool sh(c) { include team(c.line) }
  tool pay(c) {
    rule once { require not session.calls("pay").any(e => e.arguments.id == c.id) or c.again }
    after { fails when result == "no" }
  }
}
test "t" {
  let pay = { tool: "pay", arguments: { id: 1, again: false }, result: "yes" }
  expect a([pay, pay]).failed == ["once"]
  expect a([{ tool: "sh", arguments: { line: "deploy --prod" } }]).decision == "deny"
  expect team("deploy").decision != "deny" and team("ls").decision == "allow"
}`);
  expect(gaps.slice(1)).toEqual([
    '`cmd.flag("--all")` was never true (p.shield:3)',
    '`cmd.is("mine")` was never true (p.shield:4)',
    "`e.arguments.id == c.id` was never false (p.shield:9)",
    "`c.again` was never true (p.shield:9)",
    '`result == "no"` was never true (p.shield:10)',
  ]);
});

test("a filter picks tests by title, and lcov has a pair of branches for each", async () => {
  const cwd = scratch({ "p.shield": BYPASS });
  const { stdout } = await shield(["test", "--filter", "small", "--lcov", "out/lcov.info"], { cwd });
  expect(stdout).toContain("1 passed, 0 failed");
  const lcov = readFileSync(join(cwd, "out/lcov.info"), "utf8");
  expect(lcov).toMatch(
    /^SF:p.shield\nBRDA:1,0,0,1\nBRDA:1,0,1,0\n.*BRDA:4,4,0,-\n.*BRF:14\nBRH:6\n.*LF:3\nLH:3\nend_of_record\n$/s,
  );
  expect(await shield(["test", "-t", "huge"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"huge" in its title'),
  });
});

test("only the chosen or changed files are held to the minimum, wherever their tests are", async () => {
  const rule = (name: string) => `ruleset ${name}(p) { rule a { require p.n > 1 } }\n`;
  const cwd = scratch({
    "old.shield": rule("old"),
    "p.shield": rule("spending"),
    "tests/t.shield": testing("both", "spending({ n: 2 }).valid and not spending({ n: 0 }).valid").replace("./", "../"),
  });
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], { cwd, env: standInEnv() });
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "first"],
  ])
    git(...args);
  const status = async (...args: string[]) =>
    (await shield(["test", "--min-coverage", "100", ...args], { cwd })).status;
  expect(await status()).toBe(1);
  expect(await status("--cover", "p.shield")).toBe(0);
  expect(await status("tests", "--cover", "p.shield", "--cover", "old.shield")).toBe(1);
  expect(await status("--cover", "typo.shield")).toBe(2);
  writeFileSync(join(cwd, "p.shield"), `// edited\n${rule("spending")}`);
  expect(await status("--changed", "HEAD")).toBe(0);
  writeFileSync(join(cwd, "new.shield"), rule("untested"));
  expect(await status("tests", "--changed", "HEAD")).toBe(1);
  expect(await status("--changed", "nowhere")).toBe(2);
});

test("a command policy can be covered through the agent that includes it", async () => {
  const gaps = await gapsIn(`commands team { deny "./deploy.sh" }
agent a { tool sh(c) { include team(c.line) } }
fn run(line) = [{ tool: "sh", arguments: { line } }]
test "t" { expect a(run("ls")).valid and not a(run("./deploy.sh")).valid }`);
  expect(gaps).toEqual(["Coverage: 100% (1 of 1 rules seen to both pass and fail)"]);
});
