// The build replaces this module with the function that it compiles.
import { type AgentDefinition, definitionOf } from "./cache.ts";
import { compileCoding } from "./compile-policy.ts";

export const defineCoding: AgentDefinition = definitionOf(compileCoding());
