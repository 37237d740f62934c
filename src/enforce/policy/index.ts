export { type LoadedConfig, loadConfig } from "../config/load.ts";
export { ConfigError } from "../config/position.ts";
export type { Config, PreExecHook } from "../config/schema.ts";
export { type Guard, type GuardOptions, loadGuard, printNotices } from "./guard.ts";
