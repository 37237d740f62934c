import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { shieldInProcess } from "../support/in-process.ts";
import { type Run, SHIELD, scratch, shield, standInEnv } from "../support/index.ts";
import { SPENDING } from "./policies.ts";

const cwd = scratch({
  "p.shield": SPENDING,
  "state.json": '{"budget": 100}',
  "windows.shield": `\ufeff${SPENDING.replaceAll("\n", "\r\n")}`,
  "windows.json": '\ufeff{\r\n"budget": 100\r\n}\r\n',
  "utf16.json": Buffer.from('\ufeff{"budget": 100}', "utf16le"),
  "twice.json": '{"budget": 1, "budget": 100}',
  "broken.json": "{budget: 100}",
  "two.shield": "ruleset a(p) { rule r { require p.a } } ruleset b(p) { rule r { require p.b } }",
  "extern.shield": "extern fn even(n: number): bool ruleset r(p) { rule is_even { require even(p.n) } }",
  "externs.mjs": "export const even = (n) => n % 2 === 0;",
});

const EVAL = ["eval", "p.shield", "--proposal", "-", "--state", "state.json"];
const evaluate = (input: string | Uint8Array, ...more: string[]): Promise<Run> =>
  shieldInProcess([...EVAL, ...more], { cwd, input });
const lines = ({ stdout }: Run): Record<string, unknown>[] =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test.each([
  ['{"cost": 5}', 0, "allow (spending)\n"],
  ['{"cost": 5.5}', 0, "allow (spending)\n  warning round: Not a whole amount\n"],
  ['{"cost": 60}', 3, "confirm (spending)\n  large: Needs approval\n"],
  ['{"cost": 101}', 1, "deny (spending)\n  within_budget: Cost 101 is over budget\n  large: Needs approval\n"],
  ['{"cost": "5"}', 0, expect.stringMatching(/^allow.*\n {2}repaired cost: "5" → 5 .*\n {2}value \{"cost":5\}\n$/)],
  ["I refuse", 1, expect.stringMatching(/^deny.*\n.*holds no JSON/)],
])("%s exits with %i", async (proposal, status, stdout) => {
  expect(await evaluate(proposal)).toEqual({ status, stdout, stderr: "" });
});

test("files saved on Windows give the same verdict", async () => {
  const args = ["eval", "windows.shield", "--proposal", "-", "--state", "windows.json", "--json"];
  expect(await shieldInProcess(args, { cwd, input: '\ufeff{"cost": 60}\r\n' })).toEqual(
    await evaluate('{"cost": 60}', "--json"),
  );
});

test.each([
  [["--state", "broken.json"], "broken.json is not valid JSON"],
  [["--state", "twice.json"], "twice.json cannot be used: an object repeats a key"],
  [["--state", "utf16.json"], "utf16.json is not UTF-8"],
  [["--state", "absent.json"], "cannot read absent.json"],
  [["--state", "-"], "only one of"],
  [["--ruleset", "constructor"], "has no ruleset constructor; choose one with --ruleset: spending"],
  [["--externs", "absent.mjs"], "cannot load externs from absent.mjs"],
])("%j cannot run", async (args, message) => {
  expect(await evaluate("{}", ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("one of several rulesets must be chosen", async () => {
  const run = (...more: string[]) =>
    shieldInProcess(["eval", "two.shield", "--proposal", "-", ...more], { cwd, input: '{"b": true}' });
  expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining("--ruleset: a, b") });
  expect((await run("--ruleset", "b")).status).toBe(0);
});

test("externs come from a module", () => {
  const args = ["eval", "extern.shield", "--proposal", "-", "--externs", "externs.mjs"];
  expect(['{"n": 2}', '{"n": 3}'].map((input) => shield(args, { cwd, input }).status)).toEqual([0, 1]);
});

test("a receipt verifies, and never says more than its verdict", async () => {
  await shieldInProcess(["keygen", "signer"], { cwd });
  for (const proposal of ['{"cost": "5"}', '{"cost": "lots"}', "no"]) {
    const { stdout } = await evaluate(proposal, "--sign", "signer.key");
    expect((await shieldInProcess(["verify", "-", "--key", "signer.pub"], { cwd, input: stdout })).status).toBe(0);
  }
  const repeated = JSON.parse((await evaluate('{"cost": 500, "cost": 5}', "--sign", "signer.key")).stdout);
  expect([repeated.decision, repeated.receipt]).toEqual(["deny", undefined]);
  const [streamed] = lines(await evaluate('{"cost": 60}', "--sign", "signer.key", "--ndjson"));
  expect(streamed?.receipt).toMatchObject({ decision: "confirm" });
});

describe("--ndjson", () => {
  test("each line is what --json gives for it", async () => {
    const proposals = [
      '{"cost": 5}',
      '{"cost": 7}',
      '{"cost": 5.5}',
      '{"cost": "60"}',
      '{"cost": 101}',
      '{"cost": 102}',
      '{"x": 1}',
      "null",
    ];
    const streamed = lines(await evaluate(proposals.join("\n"), "--ndjson"));
    for (const [index, proposal] of proposals.entries()) {
      expect(streamed[index]).toEqual({ line: index + 1, ...JSON.parse((await evaluate(proposal, "--json")).stdout) });
    }
  });

  test("a bad line gets its own error and the rest go on", async () => {
    const input = Buffer.concat([
      Buffer.from('\ufeff{"cost": 1}\r\n\r\n{"cost": \r\n'),
      Buffer.from([0xff, 10]),
      Buffer.from('{"cost": 2}\n'),
    ]);
    const run = await evaluate(input, "--ndjson");
    expect(run.status).toBe(2);
    expect(lines(run).map(({ line, decision, error }) => [line, decision, error])).toEqual([
      [1, "allow", undefined],
      [3, "deny", expect.stringContaining("cannot be read")],
      [4, "deny", expect.stringContaining("not UTF-8")],
      [5, "allow", undefined],
    ]);
  });

  test.each([
    [[1, 2], 0],
    [[60, 1], 3],
    [[101, 60, 1], 1],
  ])("costs %j exit with %i", async (costs, status) => {
    expect((await evaluate(costs.map((cost) => `{"cost": ${cost}}\n`).join(""), "--ndjson")).status).toBe(status);
  });

  test("a long stream arrives whole through a pipe", () => {
    const { stdout } = shield([...EVAL, "--ndjson"], { cwd, input: '{"cost": 1}\n'.repeat(20_000) });
    expect(stdout.split("\n")).toHaveLength(20_001);
  });

  test("each verdict comes as its line does, and a reader may leave early", async () => {
    const child = spawn(process.execPath, [SHIELD, ...EVAL, "--ndjson"], { cwd, env: standInEnv() });
    const stderr = child.stderr.toArray();
    child.stdin.write('{"cost": 1}\n');
    expect(JSON.parse((await once(child.stdout, "data"))[0]).decision).toBe("allow");
    child.stdout.destroy();
    child.stdin.write('{"cost": 1}\n');
    expect((await once(child, "exit"))[0]).toBe(2);
    expect(await stderr).toEqual([]);
  });
});

test("a shipped example runs from any folder, and a forgotten state is pointed out", async () => {
  const example = "shieldlang/rulesets/examples/healthcare";
  const args = ["eval", `${example}.shield`, "--proposal", `${example}/refused.json`];
  expect(await shieldInProcess([...args, "--state", `${example}/state.json`])).toEqual({
    status: 1,
    stdout: "deny (dosing)\n  dose_within_max: Dose 5000mg exceeds patient max 1000mg\n",
    stderr: "",
  });
  expect(await shieldInProcess(args)).toMatchObject({ status: 1, stderr: expect.stringContaining("pass --state") });
});
