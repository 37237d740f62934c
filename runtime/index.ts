export * from "./command/index.ts";
export * from "./contract/index.ts";
export { Fault } from "./fault.ts";
export { isObject, type Json, own } from "./json.ts";
export * from "./ledger/index.ts";
export * from "./repair/index.ts";
export * from "./rules/index.ts";
export type * from "./types.ts";
export * from "./values/index.ts";
