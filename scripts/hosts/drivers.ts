// How each coding agent is started with no questions of its own, and what its model calls the tools.
import type { ToolUse } from "./model.ts";

export interface Driver {
  /** From its makers. */
  readonly package: string;
  /** Files in the home folder, its environment and its command line, given the model's address. */
  start(
    url: string,
    prompt: string,
  ): { files?: Record<string, object | string>; env?: Record<string, string>; argv: string[] };
  shell(command: string): ToolUse;
  write(path: string): ToolUse;
}

const KEY = "made-up-key";

export const DRIVERS: Readonly<Record<string, Driver>> = {
  claude: {
    package: "@anthropic-ai/claude-code",
    start: (url, prompt) => ({
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
      argv: ["claude", "-p", prompt, "--permission-mode", "default", "--allowedTools", "Bash", "Write"],
    }),
    shell: (command) => ({ name: "Bash", input: { command } }),
    write: (file_path) => ({ name: "Write", input: { file_path, content: "x" } }),
  },
  codex: {
    package: "@openai/codex",
    start: (url, prompt) => ({
      files: {
        ".codex/config.toml": `model = "gpt-5.5"
model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY" }`,
      },
      env: { MOCK_KEY: KEY },
      argv: ["codex", "exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust", prompt],
    }),
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    write: (path) => ({ name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n` }),
  },
  gemini: {
    package: "@google/gemini-cli",
    start: (url, prompt) => ({
      files: {
        ".gemini/settings.json": `{
  // The hook must be installed around this comment.
  "security": { "auth": { "selectedType": "gemini-api-key" }, "folderTrust": { "enabled": false } },
  "privacy": { "usageStatisticsEnabled": false }
}`,
      },
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY },
      argv: ["gemini", "--yolo", "--model", "gemini-2.5-flash", "--prompt", prompt],
    }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path) => ({ name: "write_file", input: { file_path, content: "x" } }),
  },
  copilot: {
    package: "@github/copilot",
    start: (url, prompt) => ({
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_TYPE: "anthropic",
        COPILOT_PROVIDER_BASE_URL: url,
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_MODEL: "claude-sonnet-4",
      },
      argv: ["copilot", "--allow-all-tools", "--no-auto-update", "-p", prompt],
    }),
    shell: (command) => ({ name: "bash", input: { command, description: "A step" } }),
    write: (path) => ({ name: "create", input: { path, file_text: "x" } }),
  },
  opencode: {
    package: "opencode-ai",
    start: (url, prompt) => ({
      files: {
        ".config/opencode/opencode.json": {
          provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY }, models: { mock: {} } } },
        },
      },
      // It tries to install a package beside its plugins, and without this would wait for the network.
      env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1", npm_config_offline: "true" },
      argv: ["opencode", "run", "--model", "anthropic/mock", prompt],
    }),
    shell: (command) => ({ name: "bash", input: { command, description: "A step" } }),
    write: (filePath) => ({ name: "write", input: { filePath, content: "x" } }),
  },
};
