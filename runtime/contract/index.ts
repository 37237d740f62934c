export { ignoresExtraKeys, isAmong, isDistinct, isMultipleOf, refineWithAjv, withoutRetries } from "./ajv.ts";
export { checkOnce, hasLength } from "./checks.ts";
export { closestOption } from "./closest.ts";
export { createContract } from "./contract.ts";
export { fillEntries, fillItems } from "./fill.ts";
export * from "./formats.ts";
export type * from "./types.ts";
export { fits, violations } from "./violations.ts";
