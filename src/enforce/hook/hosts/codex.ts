import { homedir } from "node:os";
import { join } from "node:path";
import { type Host, readEvent, TIMEOUT_SECONDS, usualReply } from "./host.ts";
import { absolute, file, patch, patchedFiles, type Reader, shell } from "./tools.ts";

/** Codex takes a command that hands a patch to `apply_patch`, after a `cd` or not, for that tool. */
const bash: Reader = (args, cwd) => {
  const line = String(args.command);
  if (!/\bapply_?patch\b/.test(line) || !line.includes("*** Begin Patch")) return shell()(args, cwd);
  const [, , entered = "."] = /^\s*cd\s+(["']?)(.+?)\1\s*&&/.exec(line) ?? [];
  return [...shell()(args, cwd), ...patchedFiles(line, absolute(entered, cwd))];
};

export const codex: Host = {
  title: "Codex CLI",
  mark: "CODEX_THREAD_ID",
  settings: {
    folder: () => process.env.CODEX_HOME || join(homedir(), ".codex"),
    file: "hooks.json",
    projectFolder: ".codex",
    hooks: {
      events: [
        { name: "PreToolUse", kind: "call" },
        { name: "PostToolUse", kind: "result" },
        { name: "UserPromptSubmit", kind: "prompt" },
      ],
      isGrouped: true,
      fields: { type: "command", timeout: TIMEOUT_SECONDS },
      blocking: { onFailure: "block" },
    },
    nextStep: "Codex skips a hook until you trust it: open /hooks in Codex.",
  },
  tools: { Bash: bash, apply_patch: patch("command", "input"), view_image: file("read", "path") },
  mcpName: /^mcp__(.+?)__(.+)$/s,
  ownFolders: (settings) => [join(settings, "memories")],
  // Its `cwd` is wherever the call says, but the hook starts in the session's folder. Told to ask, it runs the call.
  read: (input) => readEvent(codex, input, { roots: [process.cwd()], asks: "no" }),
  reply: usualReply,
  sample: (command, cwd) => ({ cwd, tool_name: "Bash", tool_input: { command } }),
};
