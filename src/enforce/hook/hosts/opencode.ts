import { homedir } from "node:os";
import { join } from "node:path";
import { type Host, readEvent, replacement, TIMEOUT_SECONDS } from "./host.ts";
import { file, patch, search, shell, urls } from "./tools.ts";

export const opencode: Host = {
  title: "OpenCode",
  mark: "OPENCODE",
  settings: {
    folder: () => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode"),
    file: "plugins/shield.js",
    projectFolder: ".opencode",
    hooks: { module: plugin },
  },
  tools: {
    bash: shell({ folders: ["workdir"] }),
    read: file("read", "filePath"),
    write: file("write", "filePath"),
    edit: file("write", "filePath"),
    multiedit: file("write", "filePath"),
    apply_patch: patch("patchText"),
    patch: patch("patchText"),
    grep: search(["path"], ["include"]),
    webfetch: urls("url"),
  },
  mcpName: /^(?!plan_)([^_]+)_(.+)$/s,
  ownFolders: () => [join(process.env.XDG_DATA_HOME || join(homedir(), ".local/share"), "opencode/plans")],
  read: (input) => readEvent(opencode, input, { roots: [input.cwd], asks: "no" }),
  reply(answer) {
    if (answer.action === "pass") return undefined;
    return answer.action === "redact" || answer.action === "withhold"
      ? { output: replacement(answer) }
      : { refusal: answer.reason };
  },
  sample: (command, cwd) => ({ cwd, tool_name: "bash", tool_input: { command } }),
};

/** OpenCode has no command hooks, so a plugin hands its events to one, under Claude Code's names. */
function plugin(argv: readonly string[]): string {
  return `// Written by \`shield hook install opencode\`.
import { execFile } from "node:child_process";

const [program, ...args] = ${JSON.stringify(argv)};

const tell = (event) =>
  new Promise((resolve, reject) => {
    const options = { timeout: ${TIMEOUT_SECONDS * 1000}, killSignal: "SIGKILL", maxBuffer: Infinity };
    const hook = execFile(program, args, options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr || \`shield: the hook failed: \${error.message}\`)) : resolve(stdout),
    );
    hook.stdin.on("error", () => {}).end(JSON.stringify(event));
  }).then((stdout) => JSON.parse(stdout || "{}"));

const textOf = (parts = []) => parts.flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : [])).join("\\n");

export const Shield = async ({ directory: cwd }) => {
  const about = ({ tool, sessionID, callID }, args) => ({ cwd, session_id: sessionID, tool_use_id: callID, tool_name: tool, tool_input: args });
  return {
    async "chat.message"({ sessionID }, { parts }) {
      await tell({ hook_event_name: "UserPromptSubmit", cwd, session_id: sessionID, prompt: textOf(parts) }).catch(() => {});
    },
    async "tool.execute.before"(call, { args }) {
      const { refusal } = await tell({ hook_event_name: "PreToolUse", ...about(call, args) });
      if (refusal) throw new Error(refusal);
    },
    async "tool.execute.after"(call, result) {
      const tool_response = result?.output ?? textOf(result?.content);
      const hasFailed = result?.isError || (call.tool === "bash" && result?.metadata?.exit !== 0);
      const ending = hasFailed ? { error: tool_response } : { tool_response };
      const { output } = await tell({ hook_event_name: "PostToolUse", ...about(call, call.args), ...ending });
      if (output !== undefined) Object.assign(result, result.content ? { content: [{ type: "text", text: output }] } : { output });
    },
  };
};
`;
}
