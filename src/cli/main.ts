import { CommanderError } from "commander";
import { EXIT } from "./exit.ts";
import { createProgram } from "./program.ts";

/** Runs a command. Whatever it throws is shown as one message, never as a stack trace. */
export async function main(args: readonly string[]): Promise<void> {
  try {
    await (await createProgram(args)).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT.error;
      return;
    }
    process.stderr.write(`shield: ${error instanceof Error ? error.message : String(error)}\n`);
    process.exitCode = EXIT.error;
  }
}
