export { type CommandRequest, composePrompt, type Machine, type Prompt, type PromptLimits } from "./models/composer.ts";
export { type Attempt, type Correction, type CorrectionOptions, correctionLoop } from "./models/correction.ts";
export { LlmError, type LlmErrorCode } from "./models/error.ts";
export { createProvider, type ProviderHost } from "./models/providers/index.ts";
export type { Provider, ProviderSettings } from "./models/providers/types.ts";
export { readCommand } from "./models/reply.ts";
export { type JudgedCall, type ToolGuard, type ToolGuardOptions, toolGuard } from "./tools/guard.ts";
export type { CallOutcome, PastCall } from "./tools/history.ts";
export type { Refusal } from "./tools/session.ts";
