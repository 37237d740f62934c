import { CommanderError } from "commander";
import { CompileError } from "../../compiler/diagnostics/compile-error.ts";
import { printFindings } from "../author/findings.ts";
import { EXIT } from "../system/exit.ts";
import { printError } from "../system/output.ts";
import { createProgram } from "./program.ts";

/** Runs a command. Whatever it throws is shown as one message, never as a stack trace. */
export async function main(args: readonly string[]): Promise<void> {
  try {
    await (await createProgram(args)).parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT.error;
    if (error instanceof CompileError) printFindings(error, process.stderr);
    else if (!(error instanceof CommanderError)) printError(error);
  }
}
