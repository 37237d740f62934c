import type { AgentVerdict, Ending, Settlement } from "../../../runtime/agent/types.ts";
import type { Awaitable } from "../pipeline/pipeline.ts";

/** A call as it was judged, for those who follow a conversation. */
export interface Hearing {
  readonly id: string;
  readonly tool: string;
  readonly arguments: unknown;
  readonly state: unknown;
  readonly now: number;
}

/** Is told what really happened. It has no say, and never throws. */
export interface Follower {
  user(text: string, now: number): Awaitable<unknown>;
  judged(call: Hearing, verdict: AgentVerdict): Awaitable<unknown>;
  withdrawn(id: string, now: number): Awaitable<unknown>;
  settled(id: string, ending: Ending, settlement: Settlement, now: number): Awaitable<unknown>;
}
