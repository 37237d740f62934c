import { Fault, type Json, toPlain } from "../../runtime/index.ts";
import { ModuleBuilder } from "../code/module.ts";
import type { Expr } from "../ir/expression.ts";
import type { Declaration } from "../ir/program.ts";
import { emitFunction } from "./function.ts";
import { instantiate } from "./wrap.ts";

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
