import { homedir } from "node:os";
import { join } from "node:path";
import { claude } from "./claude.ts";
import { type Host, readEvent, TIMEOUT_SECONDS, usualReply } from "./host.ts";
import { each, file, folder, patch, search, shell, shellCall, text, urls } from "./tools.ts";

const write = file("write", "filePath", "path");

export const vscode: Host = {
  title: "VS Code",
  settings: {
    folder: () => join(homedir(), ".copilot"),
    file: "hooks/shield-vscode.json",
    projectFolder: ".github",
    hooks: {
      events: [
        { name: "PreToolUse", kind: "call" },
        { name: "PostToolUse", kind: "result" },
        { name: "UserPromptSubmit", kind: "prompt" },
      ],
      fields: { type: "command", timeout: TIMEOUT_SECONDS },
      syntax: { disallowComments: false, allowTrailingComma: true },
      // Copilot CLI reads the same folders, and wants this.
      top: { version: 1 },
    },
  },
  tools: {
    run_in_terminal: shell(),
    send_to_terminal: shell(),
    create_and_run_task({ task, workspaceFolder }, cwd) {
      const { command, args = [] } = Object(task);
      return [shellCall([text(command, "tool_input.task.command"), ...args].join(" "), folder(workspaceFolder) ?? cwd)];
    },
    read_file: file("read", "filePath"),
    view_image: file("read", "filePath"),
    grep_search: search([], ["includePattern"]),
    create_file: write,
    create_directory: file("write", "dirPath"),
    replace_string_in_file: write,
    multi_replace_string_in_file: each("replacements", write),
    insert_edit_into_file: write,
    edit_notebook_file: write,
    edit_files: each("files", write),
    apply_patch: patch("input"),
    fetch_webpage: urls("urls"),
  },
  mcpName: /^mcp_([^_]+)_(.+)$/s,
  ownFolders: () => [],
  borrows: {
    from: ["claude", "copilot"],
    sent: (input) =>
      "hookEventName" in input ||
      Object.hasOwn(vscode.tools, String(input.tool_name)) ||
      ("timestamp" in input &&
        "transcript_path" in input &&
        !Object.hasOwn(claude.tools, String(input.tool_name)) &&
        !input.permission_mode),
  },
  read(input) {
    const usual = { hook_event_name: input.hookEventName, session_id: input.sessionId, ...input };
    return readEvent(vscode, usual, { roots: [input.cwd], asks: "yes" });
  },
  reply: usualReply,
  sample: (command, cwd) => ({ cwd, tool_name: "run_in_terminal", tool_input: { command } }),
};
