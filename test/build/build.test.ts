import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build as bundle } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { watchAndBuild } from "../../src/build/watch.ts";
import { LIMITED, LIMITS, MISSPELT, SPENDING } from "../cli/policies.ts";
import { shieldInProcess as shield } from "../support/in-process.ts";
import { ROOT, scratch } from "../support/index.ts";
import { project } from "./project.ts";

const read = (...path: string[]): string => readFileSync(join(...path), "utf8");
const node = (cwd: string, code: string): string =>
  execFileSync(process.execPath, ["--input-type=module", "-e", code], { cwd, encoding: "utf8" });

test("a built module runs, and takes an anchor from the main entry point", async () => {
  const cwd = project({ "p.shield": SPENDING });
  await shield(["build", "p.shield", "-o", "full"], { cwd });
  await shield(["build", "p.shield", "-o", "lean", "--no-repair"], { cwd });
  const use = (folder: string): string => `
    import { anchor } from "shieldlang";
    import { spending } from "./${folder}/p.js";
    const state = anchor({ budget: 10 });
    console.log(spending.guard('{"cost": 5}', state).decision, spending.guard('{"cost": "5"}', state).decision);`;
  expect(node(cwd, use("full"))).toBe("allow allow\n");
  expect(node(cwd, use("lean"))).toBe("allow deny\n");
});

test("output keeps a folder's layout, and is the same wherever it is built", async () => {
  const files = { "rules/p.shield": LIMITED, "rules/limits.shield": LIMITS(5), "rules/eu/p.shield": SPENDING };
  const [here, there] = [scratch(files), scratch(files)];
  for (const cwd of [here, there]) await shield(["build", "rules", "-o", "out", "--source-map"], { cwd });
  for (const name of ["p.js", "p.d.ts", "p.js.map", "eu/p.js"])
    expect(read(here, "out", name)).toBe(read(there, "out", name));
  expect(JSON.parse(read(here, "out/p.js.map")).sources).toContain("../rules/p.shield");

  const clash = await shield(["build", "rules/p.shield", "rules/eu/p.shield", "-o", "out"], { cwd: here });
  expect(clash).toMatchObject({ status: 2, stderr: expect.stringContaining("would both be built") });
});

test("--check fails on missing or stale output, and writes nothing", async () => {
  const cwd = scratch({ "p.shield": LIMITED, "limits.shield": LIMITS(5) });
  const build = (...more: string[]) => shield(["build", "p.shield", "-o", "out", ...more], { cwd });
  expect((await build("--check")).status).toBe(1);
  expect(existsSync(join(cwd, "out"))).toBe(false);
  await build();
  expect((await build("--check")).status).toBe(0);
  writeFileSync(join(cwd, "limits.shield"), LIMITS(6));
  expect(await build("--check")).toMatchObject({ status: 1, stdout: "Out of date: out/p.js\n" });
  expect(JSON.parse((await build("--check", "--json")).stdout)).toMatchObject({ ok: false, stale: ["out/p.js"] });
});

test.each([
  ["js", ["out/b.d.ts", "out/b.js"]],
  ["types", ["out/b.shield.d.ts"]],
  ["schema", ["out/b.Item.schema.json"]],
])("--check fails on %s output whose policy is gone", async (target, stale) => {
  const policy = "contract Item { id: int }";
  const cwd = scratch({ "a.shield": policy, "b.shield": policy, "out/mine.js": "", "out/my.own.schema.json": "{}" });
  const build = (...more: string[]) => shield(["build", "-o", "out", "--target", target, ...more], { cwd });
  await build();
  expect((await build("a.shield", "--check")).status).toBe(0);
  rmSync(join(cwd, "b.shield"));
  expect(JSON.parse((await build("--check", "--json")).stdout)).toMatchObject({ ok: false, stale });
});

test("--check accepts output that Git checked out with CRLF", async () => {
  const cwd = scratch({ "p.shield": SPENDING });
  await shield(["build"], { cwd });
  for (const name of ["p.shield", "p.js", "p.d.ts"])
    writeFileSync(join(cwd, name), read(cwd, name).replaceAll("\n", "\r\n"));
  expect((await shield(["build", "--check"], { cwd })).status).toBe(0);
});

test("a failed build leaves the last good output whole", async () => {
  const cwd = scratch({ "a.shield": SPENDING, "b.shield": SPENDING });
  await shield(["build", "-o", "out"], { cwd });
  const output = (): string[] => readdirSync(join(cwd, "out")).map((name) => read(cwd, "out", name));
  const before = output();
  writeFileSync(join(cwd, "a.shield"), SPENDING.replace("50", "60"));
  writeFileSync(join(cwd, "b.shield"), MISSPELT);
  expect(await shield(["build", "-o", "out"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("b.shield:3"),
  });
  expect(output()).toEqual(before);
});

test("a file that someone else wrote is not replaced", async () => {
  const cwd = scratch({
    "p.shield": 'contract A from "./p.A.schema.json"',
    "p.js": "// mine",
    "p.A.schema.json": '{"type":"object"}',
  });
  expect((await shield(["build"], { cwd })).stderr).toContain("p.js was not written by shieldlang");
  expect((await shield(["build", "--target", "schema"], { cwd })).stderr).toContain("is read by a policy");
  expect([read(cwd, "p.js"), read(cwd, "p.A.schema.json")]).toEqual(["// mine", '{"type":"object"}']);
});

test("contracts build to JSON Schema", async () => {
  const cwd = scratch({ "p.shield": SPENDING });
  await shield(["build", "--target", "schema", "-o", "out"], { cwd });
  expect(JSON.parse(read(cwd, "out/p.Purchase.schema.json"))).toMatchObject({
    properties: { cost: { type: "number" } },
    required: ["cost"],
  });
});

test("a watcher follows new policies, and imports that lie elsewhere or do not exist yet", async () => {
  const folder = scratch({ "rules/p.shield": "" });
  const imported = join(folder, "schema.json");
  const build = vi.fn(async (imports: Set<string>) => void imports.add(imported));
  onTestFinished(await watchAndBuild([join(folder, "rules")], build, expect.unreachable));
  for (const path of [join(folder, "rules/new.shield"), imported, imported]) {
    build.mockClear();
    writeFileSync(path, String(Math.random()));
    await vi.waitFor(() => expect(build).toHaveBeenCalled(), { timeout: 20_000 });
  }
});

test.each(["rules", "lib"])("a watcher follows the folder %s after it was removed and made again", async (name) => {
  const folder = scratch({ "rules/p.shield": "", "lib/p.shield": "" });
  const build = vi.fn(async (imports: Set<string>) => void imports.add(join(folder, "lib/p.shield")));
  onTestFinished(await watchAndBuild([join(folder, "rules")], build, expect.unreachable));
  const save = (): void => {
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, "p.shield"), String(Math.random()));
  };
  const remove = (): void => rmSync(join(folder, name), { recursive: true });
  for (const change of [() => writeFileSync(join(folder, "rules/p.shield"), " "), remove, save, save]) {
    build.mockClear();
    change();
    await vi.waitFor(() => expect(build).toHaveBeenCalled(), { timeout: 20_000 });
  }
});

test("a bundler keeps none of the runtime that is not used", async () => {
  // A file that gives nothing is skipped whole, which would hide what it leaks to those who use a part of it.
  const enterEveryFile = (build) =>
    build.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => ({ path: join(resolveDir, path), sideEffects: true }));
  const { outputFiles } = await bundle({
    stdin: { contents: 'import "./dist/runtime.js";', resolveDir: ROOT },
    plugins: [{ name: "enter-every-file", setup: enterEveryFile }],
    packages: "external",
    external: ["#*"],
    format: "esm",
    bundle: true,
    minify: true,
    write: false,
  });
  expect(outputFiles[0]?.text.replace(/import[^;]*;/g, "").trim()).toBe("");
});

test("a CommonJS package gets a module that it can require or import", async () => {
  const cwd = project({
    "p.shield": "ruleset exports(p) { rule r { require p.n < 5 } }",
    "package.json": '{"type": "commonjs"}',
  });
  expect((await shield(["build"], { cwd })).stderr).toBe("");
  const run = (...args: string[]): string => execFileSync(process.execPath, args, { cwd, encoding: "utf8" });
  const use = "console.log(rulesets.exports.check({ n: 1 }), rulesets.exports.check({ n: 9 }))";
  // Without this feature Node takes the `require` condition, as Jest does.
  expect(run("--no-experimental-require-module", "-e", `const { rulesets } = require("./p.js"); ${use}`)).toBe(
    "true false\n",
  );
  expect(run("--input-type=module", "-e", `import { rulesets } from "./p.js"; ${use}`)).toBe("true false\n");
});

test("the packages that load on first use work from the built library", () => {
  const code = `
    import { compile, contract } from "shieldlang";
    import { standard } from "shieldlang/commands";
    const { r } = compile("ruleset r(p) { rule a { require p.text matches /^(a+)+$/ } }");
    console.log(r.check({ text: "a".repeat(60_000) }), contract({ not: { const: 1 } }).is(1), standard.decide("ls").decision);`;
  expect(node(project({}), code)).toBe("true false allow\n");
});
