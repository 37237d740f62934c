export type { HistoryEntry as PastCall } from "../../runtime/agent/rulesets.ts";
export type { AgentVerdict, Ending, SessionEvent, Settlement } from "../../runtime/agent/types.ts";
export { type CommandRequest, composePrompt, type Machine, type Prompt, type PromptLimits } from "./models/composer.ts";
export { type Attempt, type Correction, type CorrectionOptions, correctionLoop } from "./models/correction.ts";
export { LlmError, type LlmErrorCode } from "./models/error.ts";
export { createProvider, type ProviderHost } from "./models/providers/index.ts";
export type { Provider, ProviderSettings } from "./models/providers/types.ts";
export { readCommand } from "./models/reply.ts";
export { type RedisClient, type RedisStoreOptions, redisStore } from "./sessions/redis-store.ts";
export { memoryStore, type News, type SessionLog, type Store, type StoreOptions } from "./sessions/store.ts";
export { toolGuard } from "./tools/guard.ts";
export type { Refusal } from "./tools/runner.ts";
export type {
  AgentGuard,
  AgentGuardOptions,
  CallOutcome,
  DecidedCall,
  JudgedCall,
  ToolGuard,
  ToolGuardOptions,
} from "./tools/types.ts";
