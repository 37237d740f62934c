import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { HostName } from "../../src/enforce/hook/hosts.ts";
import { hookCommand, installHook, settingsPath } from "../../src/enforce/hook/install.ts";
import { useHome } from "../config/home.ts";
import { scratch, shield, standInEnv } from "../support/index.ts";

const read = (path: string) => JSON.parse(readFileSync(path, "utf8"));
const command = expect.stringContaining("hook");

test.each<[HostName, string, object]>([
  [
    "claude",
    ".claude/settings.json",
    { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command, onFailure: "block" }] }] } },
  ],
  [
    "codex",
    ".codex/hooks.json",
    { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } },
  ],
  [
    "gemini",
    ".gemini/settings.json",
    {
      hooks: { BeforeTool: [{ matcher: "run_shell_command", hooks: [{ name: "shield", type: "command", command }] }] },
    },
  ],
  ["cursor", ".cursor/hooks.json", { version: 1, hooks: { beforeShellExecution: [{ command, failClosed: true }] } }],
])("installs once for %s, and follows a move", (host, file, settings) => {
  const path = join(useHome(), file);
  const install = (script: string): boolean =>
    installHook(host, settingsPath(host), hookCommand(["/bin/node", script, "hook", host]));
  expect([install("/old/shield.cjs"), install("/old/shield.cjs"), install("/new place/shield.cjs")]).toEqual([
    true,
    false,
    true,
  ]);
  expect(read(path)).toEqual(settings);
  expect(readFileSync(path, "utf8")).toContain("/new place/");
});

test("other settings, the indentation, the mode and a link are kept", () => {
  const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "lint" }] };
  const before = { model: "m", hooks: { Stop: [], PreToolUse: [theirs] }, permissions: { deny: ["WebFetch"] } };
  const folder = scratch({ "real.json": `\ufeff${JSON.stringify(before, null, "\t").replaceAll("\n", "\r\n")}` });
  const path = join(folder, "settings.json");
  symlinkSync("real.json", path);
  chmodSync(path, 0o640);
  installHook("claude", path, "shield hook claude");
  expect(read(path)).toEqual({ ...before, hooks: { Stop: [], PreToolUse: [theirs, expect.anything()] } });
  expect(readFileSync(path, "utf8")).toContain('\n\t"model"');
  expect([lstatSync(path).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([true, 0o640]);
});

test("options that the user added to the hook are kept", () => {
  const hooks = { beforeShellExecution: [{ command: "shield hook cursor --mode strict" }] };
  const path = join(scratch({ "hooks.json": JSON.stringify({ hooks }) }), "hooks.json");
  const install = (): boolean => installHook("cursor", path, hookCommand(["/bin/shield", "hook", "cursor"]));
  expect([install(), install()]).toEqual([true, false]);
  expect(read(path).hooks.beforeShellExecution[0].command).toBe("/bin/shield hook cursor --mode strict || exit 2");
});

test.each(["{ broken", "[]", '{"hooks": []}', '{"hooks": {"PreToolUse": {}}}'])("%s is left alone", (text) => {
  const path = join(scratch({ "settings.json": text }), "settings.json");
  expect(() => installHook("claude", path, "shield hook claude")).toThrow(path);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("a host's own variable moves the user's settings, and not a project's", () => {
  vi.stubEnv("CODEX_HOME", "/elsewhere");
  expect([settingsPath("codex"), settingsPath("codex", "/project")]).toEqual([
    "/elsewhere/hooks.json",
    "/project/.codex/hooks.json",
  ]);
});

test("the installed command works without a PATH, and blocks if the package is gone", () => {
  const home = scratch();
  expect(shield(["hook", "install", "cursor"], { env: { HOME: home } }).status).toBe(0);
  const line: string = read(join(home, ".cursor/hooks.json")).hooks.beforeShellExecution[0].command;
  const options = {
    input: JSON.stringify({ command: "rm -rf /", cwd: home }),
    env: { ...standInEnv(home), PATH: "" },
    encoding: "utf8",
  } as const;
  expect(JSON.parse(spawnSync("/bin/sh", ["-c", line], options).stdout).permission).toBe("deny");
  expect(spawnSync("/bin/sh", ["-c", line.replace("shield.cjs", "gone.cjs")], options).status).toBe(2);
});
