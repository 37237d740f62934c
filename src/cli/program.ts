import { Command } from "commander";
import { version } from "../version.ts";

/** Each is defined by `commands/NAME.ts`, which is loaded only when it is asked for. */
const SUMMARIES: Readonly<Record<string, string>> = {
  init: "write a starter policy with tests",
  check: "report errors and warnings in policies",
  build: "compile policies to JavaScript or WebAssembly",
  test: "run the tests in policies",
  fmt: "format policies",
  diff: "show what a change to a policy lets through",
  eval: "repair and validate a proposal",
  repair: "repair a payload to fit a contract",
  decide: "judge a shell command",
  run: "judge a shell command, then run and record it",
  ask: "have a model propose a command",
  shell: "an interactive prompt that judges each line",
  hook: "guard a coding agent's shell commands",
  mcp: "guard an MCP server's tool calls",
  lsp: "run the language server",
  keygen: "make a key pair for signing receipts",
  verify: "check a signed receipt",
  audit: "list or verify the ledger",
  trust: "trust a project's configuration",
};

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
