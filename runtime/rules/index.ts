export { ABI, requireAbi } from "./abi.ts";
export { callExtern } from "./extern.ts";
export { decideCommand, element, isEmpty, mismatch } from "./operations.ts";
export { createRuleset } from "./ruleset.ts";
