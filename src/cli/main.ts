import { Command, CommanderError } from "commander";
import { CompileError } from "../../compiler/diagnostics/compile-error.ts";
import { printFindings } from "../author/findings.ts";
import { EXIT } from "../system/exit.ts";
import { printError, stopWhenOutputFails } from "../system/output.ts";
import { version } from "../system/version.ts";
import { SUMMARIES } from "./summaries.ts";

interface CommandModule {
  define(command: Command): void;
}

async function createProgram(args: readonly string[]): Promise<Command> {
  const program = new Command("shield")
    .description("Decide, deterministically, whether what a language model proposes may happen.")
    .version(version)
    .enablePositionalOptions()
    .exitOverride();
  const wanted = args[0] === "help" ? args[1] : args[0];
  for (const [name, summary] of Object.entries(SUMMARIES)) {
    const command = program.command(name).summary(summary);
    if (name === wanted) ((await import(`./commands/${name}.ts`)) as CommandModule).define(command);
  }
  return program;
}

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

/** The entry of the bundle that holds every command. */
export function runCommand(args: readonly string[]): Promise<void> {
  stopWhenOutputFails();
  return main(args);
}
