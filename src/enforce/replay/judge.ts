// Puts a transcript's calls to a policy. Nothing here needs Node.
import { Replay } from "../../../runtime/agent/replay.ts";
import type { Agent, AgentVerdict, Settlement } from "../../../runtime/agent/types.ts";
import { STRICTNESS } from "../../../runtime/command/levels.ts";
import { isObject } from "../../../runtime/json.ts";
import type { Outcome } from "../../../runtime/types.ts";
import { anchor } from "../../../runtime/values/anchor.ts";
import type { Step } from "./messages.ts";
import type { Transcript } from "./transcripts.ts";

export type CallStep = Extract<Step, { readonly tool: string }>;

export interface ReplayPolicy {
  /** Each has a session of its own, and the strictest verdict stands. */
  readonly agents: readonly Agent[];
  /** The calls that a recorded one stands for. By default, itself. */
  callsOf?(step: CallStep): readonly CallStep[];
}

export interface JudgeOptions {
  /** For a transcript that has none. Anchor it. */
  readonly state?: unknown;
  /** The time until a step has one. By default, the state's `now`, or else the present. */
  readonly now?: number | undefined;
  readonly explain?: boolean;
}

/** What one agent said of one call. */
export interface Opinion {
  readonly call: CallStep;
  readonly verdict: AgentVerdict;
  readonly settlement: Settlement | undefined;
  /** It objected to a call whose rules read a state, and there was none. */
  readonly lacksState: boolean;
}

export interface JudgedCall {
  readonly tool: string;
  readonly decision: Outcome;
  readonly failed: readonly string[];
  /** The strictest first. */
  readonly opinions: readonly Opinion[];
}

function judged(opinions: Opinion[]): JudgedCall {
  if (opinions.length > 1) opinions.sort((a, b) => STRICTNESS[b.verdict.decision] - STRICTNESS[a.verdict.decision]);
  const { tool, decision, failed } = (opinions[0] as Opinion).verdict;
  const all = opinions.length > 1 ? [...new Set(opinions.flatMap(({ verdict }) => verdict.failed))] : failed;
  return { tool, decision, failed: all, opinions };
}

/** Throws if a step is malformed. */
export function judgeTranscript(
  transcript: Transcript,
  policy: ReplayPolicy,
  options: JudgeOptions = {},
): JudgedCall[] {
  const given = transcript.state ?? options.state;
  const state = given === undefined ? undefined : anchor(given);
  const stateNow = isObject(state?.value) && typeof state.value.now === "number" ? state.value.now : undefined;
  const now = options.now ?? stateNow ?? Date.now();
  const replays = policy.agents.map((agent) => new Replay(agent, { state, now, explain: options.explain }));
  const calls: JudgedCall[] = [];
  for (const step of transcript.steps) {
    if (!isObject(step) || !("tool" in step)) {
      for (const replay of replays) replay.step(step);
      continue;
    }
    const opinions: Opinion[] = [];
    for (const call of policy.callsOf?.(step) ?? [step]) {
      for (const replay of replays) {
        const verdict = replay.step(call) as AgentVerdict;
        const lacksState = !verdict.valid && !(call.state ?? state) && replay.agent.tool(call.tool).readsState;
        opinions.push({ call, verdict, settlement: replay.settlement, lacksState });
      }
    }
    calls.push(judged(opinions));
  }
  return calls;
}
