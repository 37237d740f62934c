export { CompileError } from "../compiler/diagnostics/compile-error.ts";
export type { Diagnostic } from "../grammar/diagnostic.ts";
export type {
  Agent,
  AgentVerdict,
  Anchor,
  CommandPolicy,
  Contract,
  DecideOptions,
  Decision,
  Draft,
  Externs,
  GuardResult,
  Json,
  Key,
  Outcome,
  Receipt,
  ReceiptInputs,
  Repair,
  RepairOptions,
  RepairReport,
  RepairStrategy,
  RepairStream,
  RuleResult,
  Ruleset,
  StatefulRuleset,
  Verdict,
  Violation,
} from "../runtime/index.ts";
export { anchor, attest, computeSignature, repairJson, verifyReceipt } from "../runtime/index.ts";
export { type CompileOptions, compile, type Policy, type TextOptions } from "./library/compile.ts";
export { type ContractOptions, contract } from "./library/contract.ts";

export { load } from "./library/load.ts";
export { type HistoryOptions, repairHistory } from "./library/repair-history.ts";
export { type StrictSchema, strictSchema } from "./library/strict-schema.ts";
