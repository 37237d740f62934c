import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import type { Host } from "./host.ts";
import { opencode } from "./opencode.ts";
import type { Input } from "./tools.ts";
import { vscode } from "./vscode.ts";

export const HOSTS = { claude, codex, gemini, cursor, vscode, copilot, opencode } satisfies Record<string, Host>;

export type HostName = keyof typeof HOSTS;

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export const isHost = (name: string): name is HostName => Object.hasOwn(HOSTS, name);

/** The host that sent this input to the hook that was installed for `named`. The first to know it as its own counts. */
export function senderOf(named: HostName, input: Input): HostName {
  const maySend = (name: HostName): boolean => name === named || HOSTS[name].borrows?.from.includes(named) === true;
  const sender = HOST_NAMES.find((name) => maySend(name) && HOSTS[name].borrows?.sent(input)) ?? named;
  // Judged as a tool that nobody knows, the command would run.
  const owner = HOST_NAMES.find((name) => HOSTS[name].sample("", "").tool_name === input.tool_name);
  if (owner && typeof input.tool_name === "string" && !Object.hasOwn(HOSTS[sender].tools, input.tool_name)) {
    throw new Error(`${input.tool_name} is the shell tool of ${owner}, and this hook is for ${named}`);
  }
  return sender;
}
