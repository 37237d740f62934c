export type { CommandPolicy, DecideOptions, Decision, Level, Mode, Reason } from "./types.ts";
