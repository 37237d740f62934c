import { homedir } from "node:os";
import { join } from "node:path";
import { isObject } from "../../../../runtime/json.ts";
import { type Host, readEvent, replacement, TIMEOUT_SECONDS, usualReply } from "./host.ts";
import { each, fetchCall, file, mcpCall, search, shell } from "./tools.ts";

const grep = search(["dir_path", "path"], ["include_pattern", "include"]);

export const gemini: Host = {
  title: "Gemini CLI",
  mark: "GEMINI_CLI",
  settings: {
    folder: () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini"),
    file: "settings.json",
    projectFolder: ".gemini",
    hooks: {
      events: [
        { name: "BeforeTool", kind: "call" },
        { name: "AfterTool", kind: "result" },
        { name: "BeforeAgent", kind: "prompt" },
      ],
      isGrouped: true,
      syntax: { disallowComments: false, allowTrailingComma: true },
      fields: { name: "shield", type: "command", timeout: TIMEOUT_SECONDS * 1000 },
      switchedOffBy({ hooksConfig }) {
        const { enabled, disabled } = Object(hooksConfig);
        if (enabled === false) return "hooksConfig.enabled";
        return Array.isArray(disabled) && disabled.includes("shield") && "hooksConfig.disabled";
      },
    },
  },
  tools: {
    run_shell_command: shell({ folders: ["dir_path", "directory"] }),
    read_file: file("read", "file_path", "absolute_path"),
    read_many_files: each("include", file("read", "path")),
    write_file: file("write", "file_path"),
    replace: file("write", "file_path"),
    grep_search: grep,
    search_file_content: grep,
    web_fetch: ({ url = "", prompt = "" }) => (`${url} ${prompt}`.match(/https?:\/\/\S+/gi) ?? []).map(fetchCall),
  },
  mcpName: /^mcp_([^_]+)_(.+)$/s,
  ownFolders: (settings) => [join(settings, "tmp")],

  read(input) {
    const { error, llmContent } = Object(input.tool_response);
    const hasFailed =
      error || (input.tool_name === "run_shell_command" && /^(?:Exit Code: (?!0$)|Signal: (?!\())/m.test(llmContent));
    const ending = { tool_response: llmContent, error: hasFailed ? (llmContent ?? error) : undefined };
    // Its `ask` is undocumented, and turns the host's own denial into a prompt, so it is not used.
    const event = readEvent(gemini, { ...input, ...ending }, { roots: [input.cwd], asks: "no" });
    const { mcp_context: mcp, tool_input: args } = input;
    if (!event || event.kind === "prompt" || !isObject(mcp)) return event;
    return { ...event, calls: [mcpCall(mcp.server_name, mcp.tool_name, isObject(args) ? args : {})] };
  },

  reply(answer) {
    if (answer.action === "pass") return usualReply(answer);
    return { decision: "deny", reason: answer.action === "redact" ? replacement(answer) : answer.reason };
  },

  sample: (command, cwd) => ({ cwd, tool_name: "run_shell_command", tool_input: { command } }),
};
