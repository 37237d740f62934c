export { ABI, callExtern, element, isEmpty, mismatch, requireAbi } from "./operations.ts";
export { createRuleset } from "./ruleset.ts";
