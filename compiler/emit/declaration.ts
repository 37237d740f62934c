import type { Js } from "../code/js.ts";
import type { ModuleBuilder } from "../code/module.ts";
import { TooComplex } from "../optimize/graph.ts";
import { emitCommandPolicy } from "./commands.ts";
import { emitContract } from "./contract/index.ts";
import { emitRuleset } from "./ruleset/index.ts";

/** The name of the object for a ruleset, a contract or a command policy. */
export function emitDeclaration(module: ModuleBuilder, id: string): Js {
  const declaration = module.declaration(id);
  try {
    if (declaration.kind === "ruleset") return emitRuleset(module, declaration);
    if (declaration.kind === "contract") return emitContract(module, declaration);
    if (declaration.kind === "commands") return emitCommandPolicy(module, declaration);
  } catch (error) {
    if (error instanceof TooComplex)
      throw new Error(`${declaration.span.file}: in ${declaration.name}, ${error.message}`);
    throw error;
  }
  throw new Error(`${declaration.name} is not a ruleset, a contract or a command policy`);
}
