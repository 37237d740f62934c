import { basename } from "node:path";
import { quoteArgv } from "../../../runtime/command/quote.ts";
import type { Decision } from "../../../runtime/command/types.ts";
import { explained, messageOf } from "../../system/errors.ts";
import { importFile } from "../../system/import-file.ts";
import type { Config } from "../config/schema.ts";
import { preExecPlugin } from "./pre-exec.ts";
import type { CommandInput, Objection, Pending, Plugin } from "./types.ts";

export const lineOf = (command: CommandInput): string => (typeof command === "string" ? command : quoteArgv(command));

/** The plugins that the configuration names, then the host's, then the pre-exec hooks. */
export async function configuredPlugins(config: Config, hosts: readonly Plugin[] = []): Promise<Plugin[]> {
  const named = await Promise.all(config.plugins.map(importPlugin));
  return [...named, ...hosts, preExecPlugin(config.hooks.pre_exec)];
}

async function importPlugin(path: string): Promise<Plugin> {
  try {
    const module = await importFile(path);
    const plugin: Plugin = module.default ?? module;
    if (typeof (plugin.before ?? plugin.after) !== "function")
      throw new Error("it exports neither `before` nor `after`");
    return {
      name: plugin.name ?? basename(path),
      before: plugin.before?.bind(plugin),
      after: plugin.after?.bind(plugin),
    };
  } catch (error) {
    throw explained(`cannot load the plugin ${path}`, error);
  }
}

/** The same command, with the plugin's objection added to its decision if it has one. */
export async function consult(plugin: Plugin, pending: Pending): Promise<Pending> {
  const { decision, reason } = await objectionOf(plugin, pending);
  if (decision === "allow") return pending;
  const part = lineOf(pending.command);
  const rule = plugin.name ?? "plugin";
  const added = { rule, message: String(reason ?? `${rule} objects`), part, start: 0, end: part.length, decision };
  const earlier = pending.decision;
  const tightened: Decision = {
    ...earlier,
    decision: earlier.decision === "deny" ? "deny" : decision,
    reasons: [added, ...earlier.reasons],
  };
  return freezePending({ ...pending, decision: tightened });
}

/** An answer that cannot be understood denies, as a throw does. */
async function objectionOf(plugin: Plugin, pending: Pending): Promise<Objection> {
  try {
    const answer = (await plugin.before?.(pending)) ?? { decision: "allow" };
    if (["allow", "confirm", "deny"].includes(answer.decision)) return answer;
    throw new Error('`before` must return nothing, or { decision: "confirm" | "deny", reason }');
  } catch (error) {
    return { decision: "deny", reason: `the plugin failed: ${messageOf(error)}` };
  }
}

/** A copy that no plugin or callback can change between the judging and the running. */
export function freezePending(pending: Pending): Pending {
  return JSON.parse(JSON.stringify(pending), (_, value) => Object.freeze(value));
}
