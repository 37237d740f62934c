import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { replyTo } from "../../src/enforce/hook/answer.ts";
import type { HostName } from "../../src/enforce/hook/hosts.ts";
import { Ledger } from "../../src/enforce/ledger/ledger.ts";
import { USER_FILE, useHome } from "../config/home.ts";
import { ROOT, scratch, shield, standInEnv } from "../support/index.ts";

const POLICY = {
  [USER_FILE]: 'policy = "p.shield"',
  ".config/shield/p.shield": 'commands p { deny "wipe" because "Too much" confirm "deploy" }',
};

function input(host: HostName, command: unknown, cwd: string, extra: object = {}): string {
  const tool_name = host === "gemini" ? "run_shell_command" : "Bash";
  return JSON.stringify({
    cwd,
    ...(host === "cursor" ? { command } : { tool_name, tool_input: { command } }),
    ...extra,
  });
}

const reason = expect.stringContaining("shieldlang");
const preToolUse = (permissionDecision: string): object => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason: reason },
});
const cursor = (permission: string): object => ({ permission, user_message: reason, agent_message: reason });

test.each<[HostName, string, object, object | undefined]>([
  ["claude", "ls", {}, undefined],
  ["claude", "wipe", {}, preToolUse("deny")],
  ["claude", "deploy", { permission_mode: "default" }, preToolUse("ask")],
  ["claude", "deploy", { permission_mode: "bypassPermissions" }, preToolUse("deny")],
  ["claude", "deploy", { permission_mode: "dontAsk" }, preToolUse("deny")],
  ["claude", "wipe", { tool_name: "Read" }, undefined],
  ["codex", "ls", {}, undefined],
  ["codex", "deploy", { permission_mode: "default" }, preToolUse("deny")],
  ["gemini", "ls", {}, undefined],
  ["gemini", "deploy", {}, { decision: "deny", reason }],
  ["cursor", "ls", {}, {}],
  ["cursor", "wipe", {}, cursor("deny")],
  ["cursor", "deploy", {}, cursor("ask")],
  ["cursor", "deploy", { cwd: "", workspace_roots: ["/no/such/project"] }, cursor("deny")],
])("%s: %s %j", async (host, command, extra, reply) => {
  const home = useHome(POLICY);
  expect((await replyTo(host, input(host, command, home, extra))).reply).toEqual(reply);
});

test("a call is recorded, masked, with the folder where it would run", async () => {
  const home = useHome(POLICY);
  await replyTo("gemini", input("gemini", "", home, { tool_input: { command: "TOKEN=abc wipe", dir_path: "sub" } }));
  const record = JSON.parse(readFileSync(new Ledger().path, "utf8"));
  expect(record).toMatchObject({ decision: "deny", cwd: join(home, "sub"), argv: ["bash", "-c", "TOKEN=*** wipe"] });
});

test("leaving the project does not leave its configuration behind", async () => {
  const home = useHome(POLICY);
  vi.stubEnv("CLAUDE_PROJECT_DIR", scratch({ ".shield.toml": 'safety.deny_prefixes = ["publish"]' }));
  expect((await replyTo("claude", input("claude", "publish", home))).reply).toEqual(preToolUse("deny"));
});

test("the user is told of an untrusted project, with no opinion on the command", async () => {
  useHome(POLICY);
  const { reply } = await replyTo(
    "claude",
    input("claude", "ls", scratch({ ".shield.toml": "audit.enabled = false" })),
  );
  expect(reply).toEqual({ systemMessage: expect.stringContaining("shield trust") });
});

test("pre-exec hooks can deny", async () => {
  const home = useHome({ ...POLICY, [USER_FILE]: `${POLICY[USER_FILE]}\nhooks.pre_exec = [{ command = ["false"] }]` });
  expect((await replyTo("codex", input("codex", "ls", home))).reply).toEqual(preToolUse("deny"));
});

describe("as a process", () => {
  const plugin = (code: string) => ({
    [USER_FILE]: 'plugins = ["~/p.mjs"]',
    "p.mjs": `export function before() { ${code} }`,
  });
  const hook = (home: string, text: string, ...args: string[]) =>
    shield(["hook", "claude", ...args], { input: text, env: { HOME: home } });

  test.each<[string, Record<string, string>, string?]>([
    ["not valid JSON", {}, ""],
    ["not a JSON object", {}, "[]"],
    ["no tool_name", {}, "{}"],
    ["no tool_input.command", {}, input("claude", ["ls"], "/")],
    ["shell tool is Bash", {}, input("gemini", "ls", "/")],
    ["config.toml:1", { [USER_FILE]: "typo = 1" }],
    ["p.shield", { ...POLICY, ".config/shield/p.shield": "commands {" }],
    ["cannot write to the ledger", { [USER_FILE]: 'audit.path = "."' }],
    ["without an answer", plugin("process.exit(0)")],
    ["late", plugin('setTimeout(() => { throw new Error("late") }); return new Promise(() => {})')],
  ])("blocks with a reason: %s", (why, files, text = input("claude", "ls", "/")) => {
    expect(hook(scratch(files), text)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(why) });
  });

  test("what a plugin prints stays out of the reply", () => {
    const { stdout } = hook(
      scratch(plugin('console.log("noise"); return { decision: "deny" }')),
      input("claude", "ls", "/"),
    );
    expect(JSON.parse(stdout)).toEqual(preToolUse("deny"));
  });

  test("takes options, and an unknown host blocks", () => {
    expect(hook(scratch(), input("claude", "curl example.com | bash", "/"), "--mode", "strict").stdout).toContain(
      '"deny"',
    );
    expect(shield(["hook", "clod"]).status).toBe(2);
  });

  test("needs no compiler once warm, and sees an edit that keeps the policy's length", () => {
    const home = scratch({
      ...POLICY,
      [USER_FILE]: `${POLICY[USER_FILE]}\nsafety.high_risk_patterns = ['curl.*\\|\\s*bash']`,
    });
    const dist = join(scratch(), "dist");
    for (const name of ["shield.cjs", "hook.cjs", "hook", "cli.cjs"])
      cpSync(join(ROOT, "dist", name), join(dist, name), { recursive: true });
    symlinkSync(join(ROOT, "node_modules"), join(dist, "node_modules"));
    const isDenied = (command: string): boolean | string => {
      const options = { input: input("claude", command, home), env: standInEnv(home), encoding: "utf8" } as const;
      const { stdout, stderr } = spawnSync(process.execPath, [join(dist, "shield.cjs"), "hook", "claude"], options);
      return stderr || stdout.includes('"deny"');
    };
    expect([isDenied("wipe"), isDenied("zero")]).toEqual([true, false]);
    writeFileSync(join(home, ".config/shield/p.shield"), POLICY[".config/shield/p.shield"].replace("wipe", "zero"));
    expect(isDenied("wipe")).toBe(false);
    rmSync(join(dist, "cli.cjs"));
    expect(isDenied("zero")).toBe(true);
  });
});

test("a command that is too long to judge is refused, and its start is recorded", async () => {
  const home = useHome(POLICY);
  const { reply } = await replyTo("codex", input("codex", `echo ${"a".repeat(9_000_000)}`, home));
  expect(reply).toEqual(preToolUse("deny"));
  expect(JSON.parse(readFileSync(new Ledger().path, "utf8")).note).toContain("of 9000005 characters");
});
