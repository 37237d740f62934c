import { homedir } from "node:os";
import { join } from "node:path";
import { type Asks, type Host, readEvent, TIMEOUT_SECONDS, usualReply } from "./host.ts";
import { file, type Input, search, shell, urls } from "./tools.ts";

const bash = shell({ language: "bash" });

export const claude: Host = {
  title: "Claude Code",
  mark: "CLAUDECODE",
  settings: {
    folder: () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"),
    file: "settings.json",
    projectFolder: ".claude",
    hooks: {
      events: [
        { name: "PreToolUse", kind: "call" },
        { name: "PostToolUse", kind: "result" },
        { name: "PostToolUseFailure", kind: "result" },
        { name: "UserPromptSubmit", kind: "prompt" },
      ],
      isGrouped: true,
      get fields() {
        return {
          type: "command",
          timeout: TIMEOUT_SECONDS,
          ...(process.platform === "win32" && { shell: "powershell" }),
        };
      },
      blocking: { onFailure: "block" },
      switchedOffBy: (settings) => settings.disableAllHooks === true && "disableAllHooks",
    },
  },
  tools: {
    Bash: bash,
    PowerShell: shell({ language: "powershell" }),
    Monitor: (args, cwd) => (args.command === undefined ? [] : bash(args, cwd)),
    Read: file("read", "file_path", "path"),
    Write: file("write", "file_path", "path"),
    Edit: file("write", "file_path", "path"),
    MultiEdit: file("write", "file_path"),
    NotebookEdit: file("write", "notebook_path"),
    Grep: search(["path"], ["glob"]),
    WebFetch: urls("url"),
  },
  mcpName: /^mcp__(.+?)__(.+)$/s,

  ownFolders: (settings) =>
    ["plans", "todos", "tasks", "agent-memory", "projects/*/memory"].map((name) => join(settings, name)),

  read: (input) => readEvent(claude, input, { roots: [process.env.CLAUDE_PROJECT_DIR], asks: asksIn(input) }),

  reply(answer, input) {
    if (answer.action !== "redact" && answer.action !== "withhold") return usualReply(answer);
    if (input.tool_response === undefined) return undefined;
    const updatedToolOutput =
      answer.action === "redact" ? answer.result : filledWith(answer.reason, input.tool_response);
    return { hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } };
  },

  sample: (command, cwd) => ({ cwd, tool_name: "Bash", tool_input: { command } }),
};

function asksIn({ permission_mode: mode = "default" }: Input): Asks {
  if (mode !== "default" && mode !== "acceptEdits" && mode !== "plan") return "no";
  return process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk") ? "maybe" : "yes";
}

/** A replacement that lacks the shape of the tool's own output is ignored, so each text in it gives way instead. */
function filledWith(message: string, output: unknown): unknown {
  const keepsShape = (key: string, value: unknown): boolean =>
    typeof value !== "string" || !value || key === "type" || key === "mode";
  return JSON.parse(JSON.stringify(output), (key, value) => (keepsShape(key, value) ? value : message));
}
