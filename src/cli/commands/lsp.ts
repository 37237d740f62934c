import { type Command, Option } from "commander";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "../../author/lsp/server.ts";

export function define(command: Command): void {
  command
    .description("Run the language server on standard input and output. An editor starts this.")
    // Editors add these by convention. The library reads the second itself, and ends when that process does.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .action(() => serve(createConnection(process.stdin, process.stdout)));
}
