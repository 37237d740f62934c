export { Replay, type ReplayOptions } from "./replay.ts";
export { isFailure } from "./results.ts";
export { type HistoryEntry, rulesetAgent, stateHistory } from "./rulesets.ts";
export { Session, UnknownCall } from "./session.ts";
export type * from "./types.ts";
