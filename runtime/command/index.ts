export { commandPolicy } from "./policy.ts";
export type { CommandPolicy, DecideOptions, Decision, Level, Mode, Reason, Subject } from "./types.ts";
