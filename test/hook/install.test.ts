import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { HOST_NAMES, type HostName } from "../../src/enforce/hook/hosts/index.ts";
import { installedHook, installHook, settingsPath, uninstallHook } from "../../src/enforce/hook/install.ts";
import { hookCommand, launcher, optionsIn } from "../../src/enforce/hook/launch.ts";
import { useHome } from "../config/home.ts";
import { scratch, shield, standInEnv } from "../support/index.ts";

const textOf = (path: string): string => readFileSync(path, "utf8");
const read = (path: string) => JSON.parse(textOf(path));
const settings = (text: string): string => join(scratch({ "settings.json": text }), "settings.json");
const START = ["/bin/node", "/lib/shield.cjs"];

test.each(HOST_NAMES)("installs once for %s, follows a move, and uninstalls", (host) => {
  useHome();
  const path = settingsPath(host);
  const install = (script: string): boolean => installHook(host, path, ["/bin/node", script]);
  expect([install("/old/shield.cjs"), install("/old/shield.cjs"), install("/new place/shield.cjs")]).toEqual([
    true,
    false,
    true,
  ]);
  expect(textOf(path)).toContain("/new place/");
  expect(textOf(path)).not.toContain("/old/");
  expect(installedHook(host, path)?.faults).toEqual([]);
  expect([uninstallHook(host, path), uninstallHook(host, path)]).toEqual([true, false]);
  expect(existsSync(path) && textOf(path).includes("shield")).toBe(false);
});

test.each<[HostName, string, object]>([
  ["claude", "PreToolUse", { hooks: [{ onFailure: "block", timeout: 60 }] }],
  ["codex", "PreToolUse", { hooks: [{ onFailure: "block", timeout: 60 }] }],
  ["gemini", "BeforeTool", { hooks: [{ timeout: 60_000 }] }],
  ["cursor", "beforeShellExecution", { failClosed: true, timeout: 60 }],
  ["copilot", "preToolUse", { timeoutSec: 60 }],
  ["vscode", "PreToolUse", { timeout: 60 }],
])("%s waits for the hook's deadline, and fails closed where it can", (host, event, entry) => {
  const path = settings("");
  installHook(host, path, START);
  expect(read(path).hooks[event]).toMatchObject([entry]);
});

test("an entry for the shell alone is widened, with its options, and its neighbour stays", () => {
  const theirs = { type: "command", command: "lint" };
  const ours = { type: "command", command: "/old/node /old/shield.cjs hook claude --mode strict || exit 2" };
  const path = settings(JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [ours, theirs] }] } }));
  expect(installedHook("claude", path)?.faults.join()).toContain("every PreToolUse");
  expect([installHook("claude", path, START), installHook("claude", path, START)]).toEqual([true, false]);
  const command = expect.stringMatching(/ \/lib\/shield.cjs hook claude --mode strict$/);
  expect(read(path).hooks.PreToolUse).toEqual([
    { matcher: "Bash", hooks: [theirs] },
    { hooks: [expect.objectContaining({ command })] },
  ]);
});

test("other settings, the indentation, the mode and a link are kept", () => {
  const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "lint" }] };
  const before = { model: "m", hooks: { Stop: [], PreToolUse: [theirs] }, permissions: { deny: ["WebFetch"] } };
  const text = JSON.stringify(before, null, "\t").replaceAll("\n", "\r\n");
  const path = join(scratch({ "real.json": `\ufeff${text}` }), "settings.json");
  symlinkSync("real.json", path);
  chmodSync(path, 0o640);
  installHook("claude", path, START);
  expect(read(path)).toMatchObject({ ...before, hooks: { Stop: [], PreToolUse: [theirs, expect.anything()] } });
  expect([lstatSync(path).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([true, 0o640]);
  uninstallHook("claude", path);
  expect(textOf(path)).toBe(text);
});

test.each([
  '// top\n{\n  /* why */\n  "theme": "dark" // mine\n}\n',
  '{\n  "hooks": {\n    // none yet\n  },\n  "url": "http://x", // mine\n}\n',
  '{\n  "hooks": {\n    "BeforeTool": [\n      { "hooks": [] } // mine\n    ]\n  }\n}\n',
  "// nothing but this",
])("comments are kept: %j", (text) => {
  const path = settings(text);
  const comments = (): unknown =>
    textOf(path)
      .match(/(?<!:)\/[/*].*/g)
      ?.sort();
  const before = comments();
  installHook("gemini", path, START);
  expect([comments(), installedHook("gemini", path)?.faults]).toEqual([before, []]);
  uninstallHook("gemini", path);
  expect([comments(), installedHook("gemini", path)]).toEqual([before, undefined]);
});

test.each([
  "{ broken",
  "{ /* Claude Code would pass over the whole file */ }",
  "[]",
  '{"hooks": []}',
  '{"hooks": {"PreToolUse": {}}}',
  '{"hooks": {}, "hooks": {}}',
  '{"disableAllHooks": true}',
])("%s is left alone", (text) => {
  const path = settings(text);
  expect(() => installHook("claude", path, START)).toThrow(path);
  expect(textOf(path)).toBe(text);
});

test.each<[HostName, string, string]>([
  ["claude", "CLAUDE_CONFIG_DIR", "settings.json"],
  ["codex", "CODEX_HOME", "hooks.json"],
  ["gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"],
  ["copilot", "COPILOT_HOME", "hooks/shield.json"],
  ["opencode", "XDG_CONFIG_HOME", "opencode/plugins/shield.js"],
])("%s: %s moves the user's settings, and not a project's", (host, variable, file) => {
  vi.stubEnv(variable, "/elsewhere");
  expect(settingsPath(host)).toBe(`/elsewhere/${file}`);
  expect(settingsPath(host, "/project")).toMatch(/^\/project\//);
});

test("on Windows the entry is a PowerShell call that turns a failure into a block", () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  const line = hookCommand(
    ["C:\\Program Files\\node.exe", "C:\\O'Neil $x\\shield.cjs", "hook", "gemini"],
    " --mode strict",
  );
  platform.mockRestore();
  expect(line).toBe(
    "& 'C:\\Program Files\\node.exe' 'C:\\O''Neil $x\\shield.cjs' hook gemini --mode strict; if ($LASTEXITCODE -ne 0) { exit 2 }",
  );
  expect(optionsIn(line, "gemini")).toBe(" --mode strict");
});

test("the entry names paths that outlast an upgrade, and never a temporary copy", () => {
  const versioned = "node_modules/.pnpm/shieldlang@1/node_modules/shieldlang";
  const root = scratch({ [`${versioned}/shield.cjs`]: "", "Cellar/node/20/bin/node": "", "opt/x": "" });
  symlinkSync(join(root, versioned), join(root, "node_modules/shieldlang"));
  symlinkSync("../Cellar/node/20", join(root, "opt/node"));
  expect(launcher(join(root, versioned, "shield.cjs"), join(root, "Cellar/node/20/bin/node"))).toEqual([
    join(root, "opt/node/bin/node"),
    join(root, "node_modules/shieldlang/shield.cjs"),
  ]);
  expect(() => launcher("/tmp/xfs-1/dlx-42/shield.cjs")).toThrow("temporary");
});

test("the installed command takes a here-document, needs no PATH, and blocks if the package is gone", () => {
  const home = scratch();
  const run = (...args: string[]) => shield(["hook", ...args], { env: { HOME: home } });
  expect(run("status")).toMatchObject({ status: 1, stdout: expect.stringContaining("not installed") });
  expect(run("install", "cursor").status).toBe(0);
  const path = join(home, ".cursor/hooks.json");
  const line: string = read(path).hooks.beforeShellExecution[0].command;
  const script = `${line} <<'END'\n${JSON.stringify({ command: "rm -rf /", cwd: home })}\nEND`;
  const options = { env: { ...standInEnv(home), PATH: "" }, encoding: "utf8" } as const;
  expect(JSON.parse(spawnSync("/bin/sh", ["-c", script], options).stdout).permission).toBe("deny");
  expect(spawnSync("/bin/sh", ["-c", script.replace("shield.cjs", "gone/shield.cjs")], options).status).toBe(2);

  expect(run("status")).toMatchObject({ status: 0, stdout: expect.stringContaining("cursor: ok") });
  const working = textOf(path);
  writeFileSync(path, working.replaceAll("shield.cjs", "gone/shield.cjs"));
  expect(run("status")).toMatchObject({ status: 1, stdout: expect.stringContaining("fails for every call") });
  writeFileSync(path, working.replaceAll("/bin/sh", "true"));
  expect(run("status", "cursor")).toMatchObject({ status: 1, stdout: expect.stringContaining("does not block") });
  expect(run("uninstall", "cursor").stdout).toContain("Removed");
});

test("OpenCode's plugin throws for a call that is denied", async () => {
  const home = useHome();
  shield(["hook", "install", "opencode"], { env: { HOME: home } });
  const { Shield } = await import(settingsPath("opencode"));
  const before = (await Shield({ directory: home }))["tool.execute.before"];
  const call = (command: string) => before({ tool: "bash", sessionID: "s", callID: "c" }, { args: { command } });
  await expect(call("ls")).resolves.toBeUndefined();
  await expect(call("rm -rf /")).rejects.toThrow("shieldlang denied");
});
