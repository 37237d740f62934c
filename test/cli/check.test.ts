import { expect, test } from "vitest";
import { shieldInProcess as shield } from "../support/in-process.ts";
import { scratch } from "../support/index.ts";
import { MISSPELT, SPENDING } from "./policies.ts";

const cwd = scratch({
  "good.shield": SPENDING,
  "a b,c/bad.shield": MISSPELT,
  "node_modules/x/bad.shield": "?",
  ".cache/bad.shield": "?",
});

test("a folder is searched, and errors are shown at their relative path", async () => {
  const { status, stdout } = await shield(["check"], { cwd });
  expect(status).toBe(1);
  expect(stdout).toContain("--> a b,c/bad.shield:3:33");
  expect(stdout).toContain("Checked 2 files: 1 error, 0 warnings");
  expect((await shield(["check", "good.shield"], { cwd })).status).toBe(0);
});

test("JSON, SARIF and annotations give the same position", async () => {
  const [diagnostic] = JSON.parse((await shield(["check", "--json"], { cwd })).stdout).diagnostics;
  expect(diagnostic).toMatchObject({ severity: "error", file: "a b,c/bad.shield", line: 3, column: 33, endColumn: 37 });

  const [result] = JSON.parse((await shield(["check", "--format", "sarif"], { cwd })).stdout).runs[0].results;
  expect(result).toMatchObject({ ruleId: diagnostic.code, level: "error" });
  expect(result.locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "a%20b%2Cc/bad.shield" },
    region: { startLine: 3, startColumn: 33, endLine: 3, endColumn: 37 },
  });

  const { stdout } = await shield(["check", "--format", "github"], { cwd });
  expect(stdout).toMatch(
    /^::error file=a b%2Cc\/bad.shield,line=3,col=33,endLine=3,endColumn=37,title=[\w-]+::.*%0Ahelp: .*\n$/,
  );
});

test("an error in a file that two others import is reported once", async () => {
  const importer = 'import { spending } from "./bad.shield"\nruleset r(p) { include spending(p) }';
  const folder = scratch({ "bad.shield": MISSPELT, "a.shield": importer, "b.shield": importer });
  expect((await shield(["check"], { cwd: folder })).stdout).toContain("3 files: 1 error");
});

test("warnings fail only when asked to", async () => {
  const folder = scratch({ "p.shield": "ruleset r(p) { let unused = 1 rule a { require p.ok } }" });
  expect(await shield(["check"], { cwd: folder })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("1 warning"),
  });
  expect((await shield(["check", "--deny-warnings"], { cwd: folder })).status).toBe(1);
});

test.each([
  [["check", "absent.shield"], "cannot read absent.shield: no such file or directory"],
  [["check"], "no .shield file in ."],
  [["check", "--format", "xml"], "Allowed choices are"],
  [["chekc"], "Did you mean check?"],
])("%j cannot run", async (args, message) => {
  expect(await shield(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
