export { ABI, callExtern, decideCommand, element, isEmpty, mismatch, requireAbi } from "./operations.ts";
export { createRuleset } from "./ruleset.ts";
