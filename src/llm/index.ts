export { type CommandRequest, composePrompt, type Machine, type Prompt, type PromptLimits } from "./composer.ts";
export { type Attempt, type Correction, type CorrectionOptions, correctionLoop } from "./correction.ts";
export { LlmError, type LlmErrorCode } from "./error.ts";
export { createProvider, type ProviderHost } from "./providers/index.ts";
export type { Provider, ProviderSettings } from "./providers/types.ts";
export { readCommand } from "./reply.ts";
export { type JudgedCall, type ToolGuard, type ToolGuardOptions, toolGuard } from "./tools/guard.ts";
export type { CallOutcome, PastCall } from "./tools/history.ts";
export type { Refusal } from "./tools/session.ts";
