import { fileURLToPath } from "node:url";
import { compileProgram } from "../../compiler/index.ts";
import { fileResolver, readSource } from "../system/resolver.ts";
import { type CompileOptions, type ExternsOf, link, type Policy, type UnknownExports } from "./compile.ts";

/** Compiles a policy file and what it imports. Rejects with `CompileError`. */
export async function load<Exports = UnknownExports>(
  path: string | URL,
  options?: CompileOptions<ExternsOf<Exports>>,
): Promise<Policy<Exports>> {
  const source = readSource(path instanceof URL ? fileURLToPath(path) : path);
  return link(compileProgram(source, fileResolver).program, options);
}
