export { type Guard, type GuardOptions, loadGuard, printNotices } from "./guard.ts";
export { type LoadedConfig, loadConfig } from "./load.ts";
export { ConfigError } from "./position.ts";
export type { Config, PreExecHook } from "./schema.ts";
