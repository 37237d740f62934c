export type { ChainBreak, ChainReport } from "../../../runtime/ledger/chain.ts";
export { maskSecrets } from "../../../runtime/ledger/mask.ts";
export type { LedgerEntry, LedgerRecord } from "../../../runtime/ledger/record.ts";
export { Ledger, type LedgerOptions } from "../ledger/index.ts";
export {
  type Config,
  ConfigError,
  type Guard,
  type GuardOptions,
  loadConfig,
  loadGuard,
  type PreExecHook,
} from "../policy/index.ts";
export { fileStore } from "../sessions/file-store.ts";
export { dispatcherFor, loadDispatcher } from "./configured.ts";
export { Dispatcher, type DispatcherOptions } from "./dispatcher.ts";
export { preExecPlugin } from "./pre-exec.ts";
export type { ExitStatus, Output } from "./process.ts";
export { confirmInTerminal } from "./terminal.ts";
export type * from "./types.ts";
