import type { Diagnostic } from "../../grammar/diagnostic.ts";
import { renderDiagnostics, type Sources } from "./render.ts";

/** A policy has errors. The message shows them with their source. */
export class CompileError extends Error {
  override readonly name = "CompileError";
  /** Warnings too. */
  readonly diagnostics: readonly Diagnostic[];
  declare readonly sources: Sources;

  constructor(diagnostics: readonly Diagnostic[], sources: Sources) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(renderDiagnostics(errors, sources));
    this.diagnostics = diagnostics;
    // Not enumerable, so that logging the error does not print every file.
    Object.defineProperty(this, "sources", { value: sources });
  }
}
