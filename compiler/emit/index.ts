import { type EmitOptions, ModuleBuilder } from "../code/module.ts";
import type { Program } from "../ir/program.ts";
import { emitDeclaration } from "./declaration.ts";
import type { EmittedModule } from "./wrap.ts";

export { evaluateConstant } from "./constant.ts";
export { asEsm, asFunctionBody, type EmittedModule, instantiate } from "./wrap.ts";

/** The code for a program's exports. Its tests are left out. */
export function emitModule(
  program: Program,
  { optimize = true, repair = true }: Partial<EmitOptions> = {},
): EmittedModule {
  const module = new ModuleBuilder(program, { optimize, repair });
  const exports = program.exports.map((id) => {
    const { name, kind } = module.declaration(id);
    return { name, kind, local: emitDeclaration(module, id) };
  });
  return { ...module.print(), exports };
}
