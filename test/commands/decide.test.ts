import { expect, test } from "vitest";
import { explain } from "../../src/enforce/explain.ts";
import { standard } from "../../src/library/standard.ts";
import { scratch, shield } from "../support/index.ts";
import { HERE } from "./labelled.ts";

const explained = (command: string | string[]): string => explain(command, standard.decide(command, HERE));

test("the explanation points at the offending part, even inside a script", () => {
  expect(explained("ls\nnpm test && bash -c 'git reset --hard' # x")).toMatchInlineSnapshot(`
    "confirm: high risk (score 60, balanced mode)

      npm test && bash -c 'git reset --hard' # x
                           ^^^^^^^^^^^^^^^^
      Discards uncommitted changes for good. \`git stash\` sets them aside instead (discard_changes: version_control 60)
    "
  `);
  expect(explained(["ls"])).toBe("allow\n");
});

test("the explanation is short, and holds no control character", () => {
  const text = explained(`${"echo a; ".repeat(50)}${"rm ~/\x1b[2J\u202e; ".repeat(30)}`);
  expect(text).toContain("and 20 more");
  expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});

test.each([
  [["-c", "ls"], 0],
  [["--", "rm", "-rf", "/"], 1],
  [["git", "reset", "--hard"], 3],
  [["--mode", "strict", "-c", "git reset --hard"], 1],
  [["--mode", "lax", "-c", "ls"], 2],
  [["-c", "ls", "--", "ls"], 2],
  [[], 2],
])("shield decide %j exits with %d", (args, status) => {
  expect(shield(["decide", ...args]).status).toBe(status);
});

test("shield decide takes a policy and prints JSON", () => {
  const cwd = scratch({ "team.shield": '\ufeffcommands team {\r\n  deny "make deploy"\r\n}\r\n' });
  const { stdout } = shield(["decide", "--policy", "team.shield", "--json", "-c", "make deploy"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ decision: "deny", reasons: [{ part: "make deploy" }] });
});
