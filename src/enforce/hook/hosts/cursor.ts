import { homedir } from "node:os";
import { join } from "node:path";
import { unwrapped } from "../../../../runtime/json.ts";
import { type Asks, type Host, readEvent, replacement, TIMEOUT_SECONDS } from "./host.ts";
import { file, type Input, optionalText, search, shell, urls } from "./tools.ts";

const fetch = urls("url");

export const cursor: Host = {
  title: "Cursor",
  mark: "CURSOR_AGENT",
  settings: {
    folder: () => join(homedir(), ".cursor"),
    file: "hooks.json",
    projectFolder: ".cursor",
    hooks: {
      events: [
        // Only the first can ask, and only the second names the server.
        { name: "beforeShellExecution", kind: "call" },
        { name: "beforeMCPExecution", kind: "call" },
        { name: "preToolUse", kind: "call", matcher: "^(?!Shell$|MCP:)" },
        { name: "postToolUse", kind: "result" },
        { name: "postToolUseFailure", kind: "result" },
        { name: "beforeSubmitPrompt", kind: "prompt" },
      ],
      fields: { timeout: TIMEOUT_SECONDS },
      blocking: { failClosed: true },
      syntax: { disallowComments: false, allowTrailingComma: false },
      top: { version: 1 },
    },
  },
  tools: {
    Shell: shell({ folders: ["cwd", "working_directory"] }),
    Read: file("read", "file_path", "path"),
    Write: file("write", "file_path", "path"),
    Delete: file("delete", "file_path", "path"),
    Grep: search(["file_path", "path"], ["glob"]),
    Fetch: fetch,
    WebFetch: fetch,
    FetchMcpResource: (args, cwd) => (args.download_path ? file("write", "download_path")(args, cwd) : []),
  },
  mcpName: /^MCP:(?:([^/]*)\/)?(.+)$/s,
  ownFolders: (settings) => [join(settings, "plans"), join(settings, "projects")],
  borrows: {
    from: ["claude"],
    sent: (input) => "cursor_version" in input || "conversation_id" in input || input.tool_name === "Shell",
  },

  read(input) {
    // It reports a call that was refused as one that failed.
    if (input.failure_type === "permission_denied") return undefined;
    const output = unwrapped(input.tool_output);
    const usual = {
      ...input,
      ...toolOf(input),
      session_id: input.conversation_id ?? input.session_id,
      // The narrower events may have none.
      tool_use_id: undefined,
      tool_response: output,
      error: input.error_message ?? (input.tool_name === "Shell" && Object(output).exitCode ? output : undefined),
    };
    return readEvent(cursor, usual, { roots: [input.workspace_roots].flat(), asks: asksIn(input) });
  },

  reply(answer, input) {
    // An empty reply counts as a failure, and `allow` may skip Cursor's own prompt.
    if (answer.action === "pass") return { user_message: answer.notice };
    if (answer.action !== "redact" && answer.action !== "withhold") {
      return { permission: answer.action, user_message: answer.reason, agent_message: answer.reason };
    }
    if (!String(input.tool_name).startsWith("MCP:")) return {};
    return { updated_mcp_tool_output: answer.action === "redact" ? answer.result : replacement(answer) };
  },

  sample: (command, cwd) => ({ hook_event_name: "beforeShellExecution", command, cwd }),
};

/** The narrower events, as if they were `preToolUse`. */
function toolOf({ hook_event_name: name, tool_name, mcp_server_name = "", command }: Input): Input {
  if (name === "beforeMCPExecution") return { tool_name: `MCP:${mcp_server_name}/${tool_name}` };
  return tool_name === undefined ? { tool_name: "Shell", tool_input: { command } } : {};
}

/** Its command-line agent, whose version is a date and which may send no `cwd`, runs under `--yolo` what it should ask about. */
function asksIn({ tool_name, cursor_version, cwd }: Input): Asks {
  if (tool_name !== undefined) return "no";
  const version = optionalText(cursor_version);
  if (version === undefined) return typeof cwd === "string" ? "yes" : "no";
  // The SDK, which has nobody to ask, says 1.0.0.
  return /^\d{4}\.|^1\.0\.0$/.test(version) ? "no" : "yes";
}
