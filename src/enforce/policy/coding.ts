// The build replaces this module with the value that it computes.
import type { CompiledAgent } from "./cache.ts";
import { compileCoding } from "./compile-policy.ts";

export const CODING: CompiledAgent = compileCoding();
