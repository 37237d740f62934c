import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shieldInProcess as shield } from "../support/in-process.ts";
import { scratch } from "../support/index.ts";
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
