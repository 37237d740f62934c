import { chmodSync, existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { quoteArgv } from "../../../runtime/command/quote.ts";
import { isObject } from "../../../runtime/json.ts";
import { writePrivateFile } from "../../system/private-file.ts";
import { fileError, parseJson, readText } from "../../system/read.ts";
import type { HostName } from "./hosts.ts";

type Table = Record<string, unknown>;

interface Layout {
  readonly file: string;
  /** Moves the user's folder. */
  readonly folderVariable?: string;
  readonly event: string;
  /** Present where the event lists groups of hooks, each for some tools. */
  readonly matcher?: string;
  /** The hook's fields beside its command. */
  readonly fields: Table;
  readonly top?: Table;
}

const LAYOUTS: Readonly<Record<HostName, Layout>> = {
  claude: {
    file: "settings.json",
    folderVariable: "CLAUDE_CONFIG_DIR",
    event: "PreToolUse",
    matcher: "Bash",
    fields: { type: "command", onFailure: "block" },
  },
  codex: {
    file: "hooks.json",
    folderVariable: "CODEX_HOME",
    event: "PreToolUse",
    matcher: "Bash",
    fields: { type: "command" },
  },
  gemini: {
    file: "settings.json",
    event: "BeforeTool",
    matcher: "run_shell_command",
    fields: { name: "shield", type: "command" },
  },
  cursor: { file: "hooks.json", event: "beforeShellExecution", fields: { failClosed: true }, top: { version: 1 } },
};

/** The host's settings for the user or, given its folder, for a project. */
export function settingsPath(host: HostName, project?: string): string {
  const { file, folderVariable = "" } = LAYOUTS[host];
  return join((!project && process.env[folderVariable]) || join(project ?? homedir(), `.${host}`), file);
}

/** `argv` starts the hook. If it cannot, because Node or the package has moved, the shell turns that into a block. */
export function hookCommand(argv: readonly string[]): string {
  return process.platform === "win32" ? argv.map((word) => `"${word}"`).join(" ") : `${quoteArgv(argv)} || exit 2`;
}

/** Options that the user has added to the entry, such as a stricter mode, outlast an update. */
function withOptionsOf(earlier: string, command: string): string {
  const [, options = ""] = /\bhook"? "?\w+"?( --.*?)(?: \|\| exit 2)?$/.exec(earlier) ?? [];
  return command.replace(/(?: \|\| exit 2)?$/, (ending) => options + ending);
}

/** Adds the hook, or updates the one that is there, and keeps every other setting. False if nothing had to change. */
export function installHook(host: HostName, path: string, command: string): boolean {
  const { event, matcher, fields, top } = LAYOUTS[host];
  const isThere = existsSync(path);
  const before = isThere ? readText(path) : "";
  const settings = parseJson(before.trim() || "{}", path);
  const unexpected = (): Error => new Error(`${path} is not laid out as ${host}'s settings are, so it was left alone`);
  if (!isObject(settings)) throw unexpected();
  const hooks = settings.hooks ?? {};
  if (!isObject(hooks)) throw unexpected();
  const listed = hooks[event] ?? [];
  if (!Array.isArray(listed)) throw unexpected();

  const original = JSON.stringify(settings);
  const ours = new RegExp(`(?:^|[\\s/\\\\"'])shield(?:lang)?(?:\\.c?js)?["']? "?hook"? "?${host}\\b`);
  const covers = (group: Table): boolean =>
    ["", "*", matcher].some((name) =>
      String(group.matcher ?? "")
        .split("|")
        .includes(name ?? ""),
    );
  const entries: unknown[] = matcher
    ? listed.flatMap((group) => (isObject(group) && covers(group) ? group.hooks : []))
    : listed;
  const installed = entries.filter(isObject).find((entry) => ours.test(String(entry.command)));
  if (installed) Object.assign(installed, fields, { command: withOptionsOf(String(installed.command), command) });
  const entry = { ...fields, command };
  const added = installed ? [] : [matcher ? { matcher, hooks: [entry] } : entry];
  const updated = {
    ...(settings.version === undefined && top),
    ...settings,
    hooks: { ...hooks, [event]: [...listed, ...added] },
  };
  if (JSON.stringify(updated) === original) return false;

  try {
    // Settings are often a link into a repository of dotfiles.
    const target = isThere ? realpathSync(path) : path;
    const mode = isThere ? statSync(target).mode & 0o777 : 0o644;
    writePrivateFile(target, `${JSON.stringify(updated, null, /^[ \t]+/m.exec(before)?.[0] ?? 2)}\n`);
    chmodSync(target, mode);
  } catch (error) {
    throw fileError("write", path, error);
  }
  return true;
}
