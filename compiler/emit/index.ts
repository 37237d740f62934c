import { Fault, type Json, toPlain } from "../../runtime/index.ts";
import type { Js } from "../code/js.ts";
import { type EmitOptions, ModuleBuilder } from "../code/module.ts";
import type { Expr } from "../ir/expression.ts";
import type { Declaration, Program } from "../ir/program.ts";
import { TooComplex } from "../optimize/graph.ts";
import { emitAgent } from "./agent/index.ts";
import { emitCommandPolicy } from "./commands.ts";
import { emitContract } from "./contract/index.ts";
import { emitFunction } from "./function.ts";
import { emitRuleset } from "./ruleset/index.ts";
import type { EmittedModule } from "./wrap.ts";
import { instantiate } from "./wrap.ts";

export {
  asFunctionBody,
  asModule,
  type EmittedModule,
  instantiate,
  MODULE_FORMATS,
  type ModuleFormat,
} from "./wrap.ts";

/** The code for a program's exports. Its tests are left out. */
export function emitModule(
  program: Program,
  { optimize = true, repair = true, sealed = false }: Partial<EmitOptions> = {},
): EmittedModule {
  const module = new ModuleBuilder(program, { optimize, repair, sealed });
  const exports = program.exports.map((id) => {
    const { name, kind } = module.declaration(id);
    return { name, kind, local: emitDeclaration(module, id) };
  });
  return { ...module.print(), exports };
}

/** The name of the object for a ruleset, a contract, a command policy or an agent. */
function emitDeclaration(module: ModuleBuilder, id: string): Js {
  const declaration = module.declaration(id);
  try {
    if (declaration.kind === "ruleset") return emitRuleset(module, declaration);
    if (declaration.kind === "contract") return emitContract(module, declaration);
    if (declaration.kind === "agent") return emitAgent(module, declaration);
    if (declaration.kind === "commands") return emitCommandPolicy(module, declaration);
  } catch (error) {
    if (error instanceof TooComplex)
      throw new Error(`${declaration.span.file}: in ${declaration.name}, ${error.message}`);
    throw error;
  }
  throw new Error(`${declaration.name} is not a ruleset, a contract, a command policy or an agent`);
}

/** Computes a value that is needed at compile time, by running the code that is generated for it. */
export function evaluateConstant(
  expr: Expr,
  declarations: readonly Declaration[],
): { value: Json } | { error: string } {
  const module = new ModuleBuilder({ declarations }, { optimize: true, repair: false });
  try {
    const local = emitFunction(module, { hint: "constant", params: [], bindings: [], result: expr });
    const { compute } = instantiate({ ...module.print(), exports: [{ name: "compute", local, kind: "fn" }] });
    const result = (compute as (externs: object) => unknown)({});
    const value = result instanceof Fault ? result : toPlain(result);
    return value instanceof Fault ? { error: value.cause } : { value: value as Json };
  } catch (error) {
    // It is too complex to compile, or gives a text that is too long to hold.
    return { error: (error as Error).message };
  }
}
