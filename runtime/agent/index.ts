export { createAgent } from "./compiled.ts";
export { links } from "./links.ts";
export { mentions } from "./mentions.ts";
export { redactMatches, redactSecrets } from "./redact.ts";
export { Replay, type ReplayOptions } from "./replay.ts";
export { isFailure } from "./results.ts";
export { type HistoryEntry, rulesetAgent, stateHistory } from "./rulesets.ts";
export { Session, UnknownCall } from "./session.ts";
export type * from "./types.ts";
