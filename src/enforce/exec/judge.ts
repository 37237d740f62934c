import { quoteArgv } from "../../../runtime/command/quote.ts";
import type { Decision } from "../../../runtime/command/types.ts";
import { messageOf } from "../../system/errors.ts";
import type { Judge, Judged } from "../pipeline/pipeline.ts";
import type { ProcessResult } from "./process.ts";
import type { CommandInput, Objection, Pending, Plugin } from "./types.ts";

export interface CommandRuling extends Judged {
  readonly pending: Pending;
  /** The plugins that have not had their say. */
  readonly unheard: readonly Plugin[];
}

export const lineOf = (command: CommandInput): string => (typeof command === "string" ? command : quoteArgv(command));

/**
 * Takes the policy's decision to each plugin in turn, for as long as the command may run.
 * A person is asked at most once: after the policy, or after the first plugin that wants it.
 */
export function commandJudge(
  plugins: readonly Plugin[],
): Judge<Pending, CommandRuling, CommandRuling, ProcessResult, ProcessResult> {
  return {
    admit: (pending) => hear(pending, plugins, false),
    approve: ({ pending, unheard }) => hear(pending, unheard, true),
    settle: (_, ended) => ended,
  };
}

async function hear(pending: Pending, unheard: readonly Plugin[], isConfirmed: boolean): Promise<CommandRuling> {
  const { decision } = pending.decision;
  const cleared = decision === "allow" || (decision === "confirm" && isConfirmed);
  const [plugin, ...rest] = unheard;
  if (!cleared || !plugin) return { decision, cleared, pending, unheard };
  return hear(await consult(plugin, pending), rest, isConfirmed);
}

/** The same command, with the plugin's objection added to its decision if it has one. */
async function consult(plugin: Plugin, pending: Pending): Promise<Pending> {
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
