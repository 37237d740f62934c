import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { CompileError } from "../../compiler/diagnostics/compile-error.ts";
import { compile } from "../../src/library/compile.ts";
import { load } from "../../src/library/load.ts";
import { LIMITED, LIMITS, MISSPELT, SPENDING } from "../cli/policies.ts";
import { scratch } from "../support/index.ts";

test("a policy has one property per declaration, and its rulesets by name", () => {
  const policy = compile(SPENDING);
  expect(Object.keys(policy).sort()).toEqual(["Purchase", "rulesets", "spending"]);
  expect(Object.entries(policy.rulesets)).toEqual([["spending", policy.spending]]);
  expect(policy.rulesets.constructor).toBeUndefined();
  expect(() => compile(MISSPELT)).toThrow(CompileError);
});

test("externs reach rulesets and command policies", () => {
  const { rulesets, team } = compile(
    `extern fn known(name: string): bool
     ruleset r(p) { rule a { require known(p.name) } }
     commands team { rule unknown { when not known(cmd.program) deny "Unknown" } }`,
    { externs: { known: (name: string) => name === "ls" } },
  );
  expect([rulesets.r?.check({ name: "ls" }), rulesets.r?.check({ name: "cp" })]).toEqual([true, false]);
  expect([team?.decide("ls").decision, team?.decide("cp").decision]).toEqual(["allow", "deny"]);
});

test("compile imports shipped files and no others", () => {
  const { team } = compile(
    'import { standard } from "shieldlang/rulesets/commands.shield"\ncommands team extends standard {}',
  );
  expect(team?.decide("rm -rf /").decision).toBe("deny");
  expect(() => compile(LIMITED)).toThrow("use load()");
  expect(() => compile('import { x } from "shieldlang/rulesets/../../package.json"')).toThrow(CompileError);
});

test("load follows relative paths and packages", async () => {
  const folder = scratch({
    "relative.shield": LIMITED,
    "limits.shield": LIMITS(5),
    "package.shield": LIMITED.replace("./", "company/"),
    "node_modules/company/limits.shield": LIMITS(7),
    "bare.shield": LIMITED.replace("./", ""),
    "folder.shield": LIMITED.replace("limits.shield", "node_modules"),
  });
  expect((await load(join(folder, "relative.shield"))).limited?.check({ cost: 6 })).toBe(false);
  expect((await load(pathToFileURL(join(folder, "package.shield")))).limited?.check({ cost: 6 })).toBe(true);
  await expect(load(join(folder, "bare.shield"))).rejects.toThrow('"./limits.shield"');
  await expect(load(join(folder, "folder.shield"))).rejects.toThrow("not a regular file");
});
