import { homedir } from "node:os";
import { join } from "node:path";
import { claude } from "./claude.ts";
import { type Host, readEvent, replacement, TIMEOUT_SECONDS } from "./host.ts";
import { file, type Input, patch, type Reader, search, shell, systemShell, urls } from "./tools.ts";

const applyPatch = patch("input", "patch");
const write = file("write", "path", "file_path");
const edit: Reader = (args, cwd) => ((args.path ?? args.file_path) ? write : applyPatch)(args, cwd);
const grep = search(["paths", "path"], ["glob"]);

export const copilot: Host = {
  title: "Copilot CLI",
  mark: "COPILOT_CLI",
  settings: {
    folder: () => process.env.COPILOT_HOME || join(homedir(), ".copilot"),
    file: "hooks/shield.json",
    projectFolder: ".github",
    hooks: {
      events: [
        { name: "preToolUse", kind: "call" },
        { name: "postToolUse", kind: "result" },
        { name: "postToolUseFailure", kind: "result" },
        { name: "userPromptSubmitted", kind: "prompt" },
      ],
      field: systemShell(),
      fields: { type: "command", timeoutSec: TIMEOUT_SECONDS },
      top: { version: 1 },
      switchedOffBy: (settings) => settings.disableAllHooks === true && "disableAllHooks",
    },
  },
  tools: {
    // To a hook in Claude Code's format, it gives Claude Code's names.
    ...claude.tools,
    Bash: shell(),
    Edit: edit,
    Grep: grep,
    bash: shell({ language: "bash" }),
    powershell: shell({ language: "powershell" }),
    write_bash: shell({ language: "bash", line: "input" }),
    write_powershell: shell({ language: "powershell", line: "input" }),
    view: file("read", "path"),
    create: write,
    edit,
    str_replace_editor: (args, cwd) => file(args.command === "view" ? "read" : "write", "path")(args, cwd),
    apply_patch: applyPatch,
    grep,
    rg: grep,
    web_fetch: urls("url"),
  },
  mcpName: /^(.+)-([^-]+)$/s,
  ownFolders: (settings) => [join(settings, "session-state")],
  borrows: {
    from: ["claude", "vscode"],
    sent: (input) => "toolName" in input || ("timestamp" in input && !input.permission_mode),
  },

  read(input) {
    const result = Object(input.toolResult ?? input.tool_result);
    const output = result.textResultForLlm ?? result.text_result_for_llm;
    const usual = {
      // It calls a command a success however it ended.
      error: /exit code (?!0>)-?\d+>\s*$/.test(output) ? output : undefined,
      hook_event_name: eventOf(input),
      session_id: input.sessionId,
      tool_name: input.toolName,
      tool_input: input.toolArgs,
      ...input,
      tool_response: output,
    };
    return readEvent(copilot, usual, { roots: [process.env.COPILOT_PROJECT_DIR ?? input.cwd], asks: "maybe" });
  },

  reply(answer) {
    if (answer.action === "pass") return undefined;
    if (answer.action !== "redact" && answer.action !== "withhold") {
      return { permissionDecision: answer.action, permissionDecisionReason: answer.reason };
    }
    return { modifiedResult: { resultType: "success", textResultForLlm: replacement(answer) } };
  },

  sample: (command, cwd) => ({ cwd, toolName: "bash", toolArgs: { command } }),
};

/** In its own format, an event does not say which it is. */
function eventOf(input: Input): string {
  if ("toolResult" in input || "error" in input) return "postToolUse";
  return "prompt" in input ? "userPromptSubmitted" : "preToolUse";
}
