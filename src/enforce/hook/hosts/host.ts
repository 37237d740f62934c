import type { Ending } from "../../../../runtime/agent/types.ts";
import { isObject, unwrapped } from "../../../../runtime/json.ts";
import { type CommonCall, folder, type Input, mcpCall, optionalText, type Tools, text } from "./tools.ts";

/** All that is particular to one coding agent. */
export interface Host {
  readonly title: string;
  readonly settings: Settings;
  /** A variable that it sets for the commands that it runs. */
  readonly mark?: string;
  /** The tools that have a common name. */
  readonly tools: Tools;
  /** Splits the name of an MCP tool into its server and its own name. */
  readonly mcpName: RegExp;
  /** Where it keeps its own plans and memory, given the folder of its settings. One name in each may be `*`. */
  ownFolders(settingsFolder: string): readonly string[];
  /** For a host that also runs the hooks in others' settings: which those are, and how its input is told from theirs. */
  readonly borrows?: { readonly from: readonly string[]; sent(input: Input): boolean };
  /** Undefined for an event that the hook has no part in. Throws if the input is not what the host sends. */
  read(input: Input): HookEvent | undefined;
  /** Only the host's own fields: Codex runs the call if there is another. */
  reply(answer: Answer, input: Input): object | undefined;
  /** What it sends before it runs a line. */
  sample(command: string, cwd: string): Input;
}

export interface Settings {
  /** The user's folder, once the host's variables have moved it. */
  folder(): string;
  readonly file: string;
  readonly projectFolder: string;
  /** Hooks are entries in a JSON file, or a module that the host imports. */
  readonly hooks: HookList | { module(argv: readonly string[]): string };
  /** What is left for the user to do, if it is more than a restart. */
  readonly nextStep?: string;
}

export interface HookList {
  readonly events: readonly Listening[];
  /** Whether an event lists groups, each with a matcher and its own list of hooks. */
  readonly isGrouped?: true;
  /** The field that holds the command line, if not `command`. */
  readonly field?: string;
  /** The fields of every entry, and those of one that stands before a call. */
  readonly fields: Input;
  readonly blocking?: Input;
  readonly top?: Input;
  /** What it takes beyond strict JSON. Most hosts pass over a file that has more, without a word. */
  readonly syntax?: { readonly disallowComments: false; readonly allowTrailingComma: boolean };
  /** The setting, if there is one, that keeps the hook from running. */
  switchedOffBy?(settings: Input): string | false;
}

export interface Listening {
  readonly name: string;
  readonly kind: HookEvent["kind"];
  readonly matcher?: string;
}

interface Happening {
  readonly session: string | undefined;
  readonly cwd: string;
  /** Where the agent was started, as far as the host says. An agent cannot leave its project behind with `cd`. */
  readonly roots: readonly string[];
}

export interface ToolEvent extends Happening {
  readonly calls: readonly CommonCall[];
  /** The host's name for the call, if it gives the same one before and after it. */
  readonly id: string | undefined;
  /** The arguments as the host sent them. */
  readonly sent: unknown;
}

/** Whether a person is prompted if the hook asks for it. With `maybe`, the host refuses the call if nobody is there. */
export type Asks = "yes" | "maybe" | "no";

export type CallEvent = ToolEvent & { readonly kind: "call"; readonly asks: Asks };
export type ResultEvent = ToolEvent & { readonly kind: "result"; readonly ending: Ending };
type PromptEvent = Happening & { readonly kind: "prompt"; readonly text: string };
export type HookEvent = CallEvent | ResultEvent | PromptEvent;

/** `pass` is no opinion: the host's own prompts and rules stay in charge. A `notice` is for the user. */
export type Answer = { readonly notice?: string | undefined } & (
  | { readonly action: "pass" }
  | { readonly action: "ask" | "deny"; readonly reason: string }
  | { readonly action: "redact"; readonly result: unknown }
  | { readonly action: "withhold"; readonly reason: string }
);

/** The common calls that a call of one of the host's tools stands for. */
export function commonCalls(
  host: Pick<Host, "tools" | "mcpName">,
  name: string,
  given: unknown,
  cwd: string,
): CommonCall[] {
  const parsed = unwrapped(given);
  const args = isObject(parsed) ? parsed : parsed === undefined ? {} : { input: parsed };
  const calls = Object.hasOwn(host.tools, name) ? host.tools[name]?.(args, cwd) : undefined;
  if (calls?.length) return calls;
  const [, server, tool] = host.mcpName.exec(name) ?? [];
  return [tool ? mcpCall(server, tool, args) : { tool: name, arguments: args }];
}

/** Reads the fields that most hosts have taken from Claude Code. Without a name, an event is the one before a call. */
export function readEvent(
  host: Host,
  input: Input,
  place: { roots: readonly unknown[]; asks: Asks },
): HookEvent | undefined {
  const { hooks } = host.settings;
  const name = optionalText(input.hook_event_name)?.toLowerCase();
  const events = "events" in hooks ? hooks.events : [];
  const kind = name ? (events.find((event) => event.name.toLowerCase() === name)?.kind ?? KINDS.get(name)) : "call";
  if (!kind) return undefined;

  const roots = place.roots.flatMap((root) => folder(root) ?? []);
  const happening = {
    session: optionalText(input.session_id),
    cwd: folder(input.cwd) ?? roots[0] ?? process.cwd(),
    roots,
  };
  if (kind === "prompt") return { ...happening, kind, text: text(input.prompt, "prompt") };
  const calls = commonCalls(host, text(input.tool_name, "tool_name"), input.tool_input, happening.cwd);
  // A command runs in the folder that it names.
  const cwd = calls[0]?.tool === "shell" ? String(calls[0].arguments.cwd) : happening.cwd;
  const event = { ...happening, cwd, calls, id: optionalText(input.tool_use_id), sent: input.tool_input };
  if (kind === "call") return { ...event, kind, asks: place.asks };
  const hasFailed = input.error !== undefined || name?.endsWith("failure");
  return { ...event, kind, ending: hasFailed ? { error: input.error ?? "" } : { result: input.tool_response ?? null } };
}

/** Claude Code's names, which a host also uses when it runs a hook from Claude Code's settings. */
const KINDS = new Map<string, HookEvent["kind"]>([
  ["pretooluse", "call"],
  ["posttooluse", "result"],
  ["posttoolusefailure", "result"],
  ["userpromptsubmit", "prompt"],
]);

/** The line, if the event is about the shell. */
export function commandIn(event: HookEvent): string | undefined {
  const [first] = event.kind === "prompt" ? [] : event.calls;
  return first?.tool === "shell" ? String(first.arguments.command) : undefined;
}

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** What the model is to get in place of a result, for a host that takes only text. */
export const replacement = (answer: Extract<Answer, { action: "redact" | "withhold" }>): string =>
  answer.action === "redact" ? asText(answer.result) : answer.reason;

/** Claude Code's form of answer, as far as other hosts share it. */
export function usualReply(answer: Answer): object | undefined {
  switch (answer.action) {
    case "pass":
      return answer.notice ? { systemMessage: answer.notice } : undefined;
    case "ask":
    case "deny": {
      const decision = { permissionDecision: answer.action, permissionDecisionReason: answer.reason };
      return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } };
    }
    case "redact":
    case "withhold":
      return { decision: "block", reason: replacement(answer) };
  }
}

/** Longer than the hook's own deadline, since most hosts run the call when a hook's time is up. */
export const TIMEOUT_SECONDS = 60;
