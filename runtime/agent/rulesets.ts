import { accepted } from "../contract/report.ts";
import type { RepairOptions } from "../contract/types.ts";
import { isObject } from "../json.ts";
import { type Consent, NONE } from "../rules/report.ts";
import type { GuardResult } from "../types.ts";
import { Anchor } from "../values/anchor.ts";
import { show } from "../values/show.ts";
import { agentOf } from "./engine.ts";
import { type Session, UNRECORDED } from "./session.ts";
import { ALLOWED, denial, type Question, type Ruling, type ToolRules } from "./tool-rules.ts";
import type { Agent, CallOutcome, PastCall } from "./types.ts";

/** A call as a ruleset sees it in `state.history`. `unknown`: it started, and has not been seen to end. */
export interface HistoryEntry extends Pick<PastCall, "tool" | "arguments" | "at"> {
  readonly outcome: Exclude<CallOutcome, "running"> | "unknown";
}

interface Guard {
  readonly name: string;
  guard(input: unknown, state: never, options?: RepairOptions, consent?: Consent): GuardResult;
}

const newHistory = () => ({ entries: [] as HistoryEntry[], changesSeen: 0 });

/** The session's calls as `state.history` lists them. The list is brought up to date, and not made again. */
export function stateHistory(session: Session): readonly HistoryEntry[] {
  const history = session.derived(newHistory, newHistory);
  for (; history.changesSeen < session.changes.length; history.changesSeen++) {
    const position = session.changes[history.changesSeen] as number;
    const { tool, arguments: args, outcome, at } = session.calls[position] as PastCall;
    history.entries[position] = Object.freeze({
      tool,
      arguments: args === UNRECORDED ? null : args,
      outcome: outcome === "running" ? "unknown" : outcome,
      at,
    });
  }
  return history.entries;
}

/** The host's state with `now` and `history`. Calls that the host already lists there count as earlier ones. */
function judgeByRuleset(ruleset: Guard, { session, input, state, options, consent }: Question): Ruling {
  const host = options.state === undefined ? {} : state.value;
  if (!isObject(host)) return unusable("it must be an object, so that `now` and `history` can be added");
  const { history: earlier = NONE } = host;
  if (!Array.isArray(earlier)) return unusable("`history` in it must be a list of earlier tool calls");
  const history = earlier.length > 0 ? [...earlier, ...stateHistory(session)] : stateHistory(session);
  const merged = Anchor.extend(state, { now: options.now, history });
  const verdict = ruleset.guard(input, merged as never, options.repair, consent);
  return { verdict, repair: verdict.repair, policyHash: verdict.policyHash };
}

const unusable = (reason: string): Ruling => denial("state", [`The state cannot be used: ${reason}`]);

const KEEPS = { arguments: true, refused: true } as const;

/** An agent with one block for each tool. `route` gives a tool's ruleset, `"pass"` to allow it, or nothing to deny it. */
export function rulesetAgent(name: string, route: (tool: string) => Guard | "pass" | undefined): Agent {
  function rulesFor(tool: string): ToolRules {
    const target = route(tool);
    return {
      listed: target !== undefined,
      possible: target !== undefined,
      readsState: typeof target === "object",
      keeps: KEEPS,
      keepsWhatFits: true,
      judge(question) {
        if (target === "pass") return { verdict: ALLOWED, repair: accepted(question.input, NONE) };
        if (target) return judgeByRuleset(target, question);
        return denial("no-ruleset", [`The tool ${show(tool)} is not allowed: the policy has no ruleset for it`]);
      },
    };
  }
  // The rulesets come with their externs, and each verdict has the hash of the one that gave it.
  const agent: Agent = agentOf({ name, policyHash: "", readsMessages: false, tool: rulesFor, with: () => agent });
  return agent;
}
