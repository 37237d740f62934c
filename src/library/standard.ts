// The build replaces this module with the compiled policy, so `shieldlang/commands` loads no compiler.
import { compileProgram } from "../../compiler/index.ts";
import type { CommandPolicy } from "../../runtime/index.ts";
import { fileResolver, readSource } from "../system/resolver.ts";
import { link } from "./compile.ts";

const { program } = compileProgram(readSource("shieldlang/rulesets/commands.shield"), fileResolver);

/** The standard command policy. */
export const standard: CommandPolicy = link<{ standard: CommandPolicy }>(program).standard;
