import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "../support/index.ts";

async function bundle(contents: string): Promise<string> {
  const options = { bundle: true, platform: "browser", write: false, globalName: "result", minify: true } as const;
  const { outputFiles } = await build({ ...options, logLevel: "error", stdin: { contents, resolveDir: ROOT } });
  return outputFiles[0].text;
}

test("shieldlang/compiler bundles for a browser as it is, and runs with nothing of Node's", async () => {
  const script = await bundle('export * from "shieldlang/compiler";');
  const page = { TextEncoder, TextDecoder };
  const { check, compile, format, runTests, CompileError } = runInNewContext(`${script}; result`, page);
  const text = `import { standard } from "shieldlang/rulesets/commands.shield"
    import { MOST } from "../lib/limits.shield"
    contract Pod from "./pod.json"
    commands team extends standard {}
    ruleset small(pod: Pod) { rule memory { require quantity(pod.memory) <= MOST and pod.version.satisfies("^1") } }
    test "fits" { expect small(yaml("./pod.yaml")).valid }
    test "fails" { expect team("rm -rf /").decision == "allow" }`;
  const files = {
    "./lib/limits.shield": 'const MOST = quantity("1Gi")',
    "app/pod.json": '{ "type": "object", "minProperties": 2 }',
    "app/pod.yaml": "memory: 512Mi\nversion: 1.2.3",
  };
  const options = { path: "app/policy.shield", files };
  expect(compile(text, options).small.guard('{memory: "2Gi", version: "1.0.0"}').failed).toEqual(["memory"]);
  expect(runTests(text, options).tests.map(({ failures }) => failures.length)).toEqual([0, 1]);
  expect(check(text).report).toContain("pod.json is not in `files`");
  expect(format("const  A=1")).toBe("const A = 1\n");
  expect(() => format("const")).toThrow(CompileError);
});

test("a bundle holds a built-in's code and library only if it is used", async () => {
  const marks =
    /Kubernetes quantity|MAX_SAFE_COMPONENT_LENGTH|ipaddr|time zone|a glob has|RE2's syntax|the URL's path|a graph's/g;
  const marksIn = async (names: string) => [
    ...new Set((await bundle(`export { ${names} } from "shieldlang/runtime";`)).match(marks)),
  ];
  expect(await marksIn("createRuleset, contains, add")).toEqual([]);
  expect(await marksIn("createRuleset, inCidr")).toEqual(["ipaddr"]);
});
