import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { loadConfig } from "../../src/enforce/config/load.ts";
import { DEFAULTS } from "../../src/enforce/config/schema.ts";
import { toRegExp } from "../../src/enforce/policy/lower.ts";
import { stateFolder } from "../../src/system/folders.ts";
import { scratch } from "../support/index.ts";
import { USER_FILE, useHome } from "./home.ts";

const LOGICSHELL = readFileSync(join(import.meta.dirname, "fixtures/logicshell.toml"), "utf8");

test("with no file, the defaults hold", async () => {
  useHome();
  expect(await loadConfig({ cwd: "/no/such/folder" })).toEqual({ config: DEFAULTS, files: [], notices: [] });
});

test("a relative XDG folder is ignored", () => {
  const home = useHome();
  vi.stubEnv("XDG_STATE_HOME", "state");
  expect(stateFolder()).toBe(join(home, ".local/state/shield"));
});

test.each([
  ["as it is", LOGICSHELL],
  ["with a BOM and CRLF", `\ufeff${LOGICSHELL.replaceAll("\n", "\r\n")}`],
])("a LogicShell file loads %s", async (_, text) => {
  const home = useHome({ [USER_FILE]: text });
  expect((await loadConfig({ cwd: home })).config).toMatchObject({
    llm: { enabled: true, model: "llama3", invocation: { nl_session: true, max_context_chars: 4000 } },
    safety: { deny_prefixes: ["mkfs", "dd if="], high_risk_patterns: ["sudo\\s+", "curl.*\\|\\s*bash"] },
    audit: { enabled: true, path: join(home, ".config/shield/logs/audit.log") },
    hooks: { pre_exec: [{ command: ["true"], timeout_ms: 2000 }] },
    limits: { max_stdout_capture_bytes: 4096 },
  });
});

test("each project file adds to the user's, and an empty one takes nothing away", async () => {
  useHome({ [USER_FILE]: 'safety_mode = "strict"\nsafety.deny_prefixes = ["a"]' });
  const root = scratch({ ".shield.toml": 'safety.deny_prefixes = ["b"]', "empty/.shield.toml": "" });
  expect((await loadConfig({ cwd: join(root, "x/y") })).config.safety.deny_prefixes).toEqual(["a", "b"]);
  expect((await loadConfig({ cwd: join(root, "empty") })).config).toMatchObject({
    safety_mode: "strict",
    safety: { deny_prefixes: ["a", "b"] },
  });
});

test("SHIELD_CONFIG stands alone, and must be absolute and there", async () => {
  const home = useHome({
    [USER_FILE]: 'safety_mode = "strict"',
    ".shield.toml": "broken",
    "only.toml": 'policy = "~/p.shield"',
  });
  vi.stubEnv("SHIELD_CONFIG", join(home, "only.toml"));
  expect((await loadConfig({ cwd: home })).config).toEqual({ ...DEFAULTS, policy: join(home, "p.shield") });
  vi.stubEnv("SHIELD_CONFIG", "only.toml");
  await expect(loadConfig()).rejects.toThrow("absolute path");
  vi.stubEnv("SHIELD_CONFIG", join(home, "absent.toml"));
  await expect(loadConfig()).rejects.toThrow("no such file");
});

test("a project file that cannot be read is an error, never skipped", async () => {
  useHome();
  const [linked, folder] = [scratch(), scratch()];
  symlinkSync("gone", join(linked, ".shield.toml"));
  mkdirSync(join(folder, ".shield.toml"));
  await expect(loadConfig({ cwd: linked })).rejects.toThrow("no such file");
  await expect(loadConfig({ cwd: folder })).rejects.toThrow("not a regular file");
});

describe("an error names the file and the line", () => {
  test.each([
    ["# note\n\nmode = 1", 3, 'unknown key "mode"; the keys here are schema_version, safety_mode'],
    ["[llm]\nenabled = true\n[audit]\n# model = 1\nmodel = 'x'\n", 5, 'unknown key "audit.model"'],
    ["\n[safty]\ndeny_prefixes = []", 2, 'unknown key "safty"'],
    ["constructor = 1", 1, "unknown key"],
    ["[safety]\ntypo = [\n'a',\n'b',\n]", 2, "unknown key"],
    ["[[hooks.pre_exec]]\ncommand = ['a']\n[[hooks.pre_exec]]\ncommand = ['b']\ntimeout = 1", 5, "unknown key"],
    ["[safety]\nhigh_risk_patterns = [\n  'ok',\n  '(',\n  'ok',\n]", 4, "bad pattern"],
    ["future = true\nschema_version = 2", 2, "upgrade"],
    ["\nsafety_mode = 'Strict'", 2, 'one of "strict", "balanced", "loose"'],
    ["[audit]\r\nenabled = 'no'", 2, "true or false"],
    ["[llm]\ntimeout_secs = 1.5", 2, "a whole number"],
    ["safety.deny_prefixes = 'rm'", 1, "must be a list"],
    ["safety.allow_prefixes = ['']", 1, "not empty"],
    ["[[hooks.pre_exec]]\ncommand = 'make lint'", 2, "a program and its arguments"],
    ["\n[[hooks.pre_exec]]\ntimeout_ms = 1", 2, "given a command"],
    ["audit = true", 1, "a table"],
    ["\n\npolicy = ", 3, "Invalid TOML"],
  ])("%j", async (text, line, message) => {
    const home = useHome({ [USER_FILE]: text });
    const error = await loadConfig({ cwd: home }).catch((thrown) => thrown);
    expect(error.message).toContain(`${join(home, USER_FILE)}:${line}: `);
    expect(error.message).toContain(message);
  });
});

test.each([
  ["(?i)drop table", "DROP TABLE a", "drop it"],
  ["rm[[:space:]]+\\-r", "rm  -r", "rm:]-r"],
  ["\\Als\\z", "ls", "als"],
  ["(?P<tool>curl)\\ \\&", "curl &", "curl"],
])("the pattern %s means what it does in LogicShell", (pattern, hit, miss) => {
  expect([hit, miss].map((line) => toRegExp(pattern).test(line))).toEqual([true, false]);
});
