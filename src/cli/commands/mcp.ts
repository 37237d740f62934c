import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Command } from "commander";
import { compileProgram } from "../../../compiler/index.ts";
import type { Program } from "../../../compiler/ir/program.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { printNotices } from "../../enforce/config/guard.ts";
import { loadConfig } from "../../enforce/config/load.ts";
import { relaySignals } from "../../enforce/exec/signals.ts";
import { configuredLedger } from "../../enforce/ledger/ledger.ts";
import { proxy } from "../../enforce/mcp/proxy.ts";
import { stateFromFile } from "../../enforce/mcp/state.ts";
import { link } from "../../library/compile.ts";
import { EXIT } from "../../system/exit.ts";
import { loadExterns } from "../../system/externs.ts";
import { printError } from "../../system/output.ts";
import { fileError } from "../../system/read.ts";
import { fileResolver, readSource } from "../../system/resolver.ts";

interface McpOptions {
  readonly policy: string;
  readonly state?: string;
  readonly pass?: readonly string[];
  readonly externs?: string;
}

export function define(command: Command): void {
  command
    .description("Start an MCP server, and judge each tool call by the ruleset that is named after its tool.")
    .usage("--policy FILE [options] -- SERVER...")
    .argument("<server...>", "the command that starts the server")
    .requiredOption("--policy <file>", "the .shield file")
    .option("--state <file>", "a JSON object, read again for each call; `now` and `history` are added")
    .option("--pass <tools...>", "tools that need no ruleset, separated by spaces or commas", addTools)
    .option("--externs <file>", "a module that exports the policy's extern functions")
    .passThroughOptions()
    .action(serve);
}

const addTools = (list: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...list.split(",").filter(Boolean),
];

async function serve([executable = "", ...args]: readonly string[], options: McpOptions): Promise<void> {
  const { program } = compileProgram(readSource(options.policy), fileResolver);
  const { rulesets } = link(program, { externs: await loadExterns(options.externs) });
  const state = options.state === undefined ? undefined : stateFromFile(options.state);
  const loaded = await loadConfig();
  printNotices(loaded);

  const server = spawn(executable, args, { stdio: ["pipe", "pipe", "inherit"] });
  await once(server, "spawn").catch((error) => {
    throw fileError("start", executable, error);
  });
  const exited = once(server, "exit");
  // A server that stops reading is about to exit, and that is what gets reported.
  server.stdin.on("error", () => {});
  const stopRelaying = relaySignals({ send: (signal) => server.kill(signal), detached: false, foreground: true });

  await proxy(
    { input: process.stdin, output: process.stdout },
    { input: server.stdout, output: server.stdin },
    {
      routes: { rulesets, included: includedRulesets(program), pass: new Set(options.pass) },
      state,
      ledger: configuredLedger(loaded.config),
      warn: (message) => printError(escapeControls(message)),
    },
  );
  server.stdin.end();
  const [code] = await exited;
  stopRelaying();
  process.exitCode = code ?? EXIT.error;
}

function includedRulesets({ declarations }: Program): Set<string> {
  const members = declarations.flatMap((declaration) => (declaration.kind === "ruleset" ? declaration.members : []));
  return new Set(members.flatMap((member) => (member.kind === "include" ? member.name : [])));
}
