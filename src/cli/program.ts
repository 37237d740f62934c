import { Command } from "commander";
import { version } from "../system/version.ts";
import { SUMMARIES } from "./summaries.ts";

interface CommandModule {
  define(command: Command): void;
}

export async function createProgram(args: readonly string[]): Promise<Command> {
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
