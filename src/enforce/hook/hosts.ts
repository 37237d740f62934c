import { isAbsolute, resolve } from "node:path";
import { isObject } from "../../../runtime/json.ts";

type Input = Readonly<Record<string, unknown>>;

/** A shell command that an agent is about to run. */
export interface Call {
  readonly command: string;
  readonly cwd: string;
  /** Where the agent was started, if the host says. An agent cannot leave its configuration behind with `cd`. */
  readonly project: string | undefined;
  /** Whether a person will be prompted if the hook asks for it. */
  readonly canAsk: boolean;
}

/** `pass` is no opinion: the host's own prompts and rules stay in charge. */
export interface Answer {
  readonly action: "pass" | "ask" | "deny";
  readonly reason: string;
  /** For the user, whatever the action. */
  readonly notice: string | undefined;
}

export interface Host {
  /** Undefined for a tool that is not the shell. Throws if the input is not what the host sends. */
  read(input: Input): Call | undefined;
  /** Only the host's own fields: Codex runs the command if there is another. */
  reply(answer: Answer): object | undefined;
}

function text(value: unknown, name: string): string {
  if (typeof value !== "string") throw new Error(`the hook's input has no ${name}`);
  return value;
}

function folder(value: unknown): string | undefined {
  return typeof value === "string" && isAbsolute(value) ? value : undefined;
}

/** The arguments of the shell tool. A command for a tool of another name means that the wrong host was named. */
function shellArguments(input: Input, tool: string): Input | undefined {
  const name = text(input.tool_name, "tool_name");
  if (name === tool) return isObject(input.tool_input) ? input.tool_input : {};
  if (["Bash", "run_shell_command", "Shell"].includes(name))
    throw new Error(`this host's shell tool is ${tool}, not ${name}`);
  return undefined;
}

function preToolUse(asksIn: (permissionMode: unknown) => boolean, projectVariable?: string): Host {
  return {
    read(input) {
      const args = shellArguments(input, "Bash");
      return (
        args && {
          command: text(args.command, "tool_input.command"),
          cwd: folder(input.cwd) ?? process.cwd(),
          project: projectVariable && folder(process.env[projectVariable]),
          canAsk: asksIn(input.permission_mode ?? "default"),
        }
      );
    },
    reply({ action, reason, notice }) {
      if (action === "pass") return notice ? { systemMessage: notice } : undefined;
      const hookSpecificOutput = {
        hookEventName: "PreToolUse",
        permissionDecision: action,
        permissionDecisionReason: reason,
      };
      return { hookSpecificOutput };
    },
  };
}

/** Its `ask` is undocumented, and turns the host's own denial into a prompt, so it is not used. */
const gemini: Host = {
  read(input) {
    const args = shellArguments(input, "run_shell_command");
    const project = folder(input.cwd) ?? process.cwd();
    return (
      args && {
        command: text(args.command, "tool_input.command"),
        cwd: resolve(project, text(args.dir_path ?? args.directory ?? ".", "text in tool_input.dir_path")),
        project,
        canAsk: false,
      }
    );
  },
  reply({ action, reason, notice }) {
    if (action === "pass") return notice ? { systemMessage: notice } : undefined;
    return { decision: "deny", reason };
  },
};

const cursor: Host = {
  read(input) {
    const project = folder(Array.isArray(input.workspace_roots) && input.workspace_roots[0]);
    return {
      command: text(input.command, "command"),
      cwd: folder(input.cwd) ?? project ?? process.cwd(),
      project,
      // Its command-line agent sends no cwd, and under `--yolo` runs a command that it was told to ask about.
      canAsk: folder(input.cwd) !== undefined,
    };
  },
  reply({ action, reason, notice }) {
    // An empty reply counts as a failure, and `allow` may skip Cursor's own prompt.
    if (action === "pass") return { user_message: notice };
    return { permission: action, user_message: reason, agent_message: reason };
  },
};

export const HOSTS = {
  claude: preToolUse((mode) => mode === "default" || mode === "acceptEdits" || mode === "plan", "CLAUDE_PROJECT_DIR"),
  codex: preToolUse(() => false),
  gemini,
  cursor,
} as const satisfies Record<string, Host>;

export type HostName = keyof typeof HOSTS;

export function hostNamed(name: string): HostName {
  if (Object.hasOwn(HOSTS, name)) return name as HostName;
  throw new Error(`the host must be one of ${Object.keys(HOSTS).join(", ")}, but it is ${name}`);
}
