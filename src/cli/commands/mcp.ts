import { spawn } from "node:child_process";
import { Console } from "node:console";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { compileProgram } from "../../../compiler/index.ts";
import type { Program } from "../../../compiler/ir/program.ts";
import type { Agent } from "../../../runtime/agent/types.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { printNotices } from "../../enforce/config/guard.ts";
import { loadConfig } from "../../enforce/config/load.ts";
import { relaySignals } from "../../enforce/exec/signals.ts";
import { configuredLedger } from "../../enforce/ledger/ledger.ts";
import type { CallOptions } from "../../enforce/mcp/calls.ts";
import { rulesetPolicy, type ToolPolicy } from "../../enforce/mcp/policy.ts";
import { proxy } from "../../enforce/mcp/proxy.ts";
import { remote } from "../../enforce/mcp/remote.ts";
import { stateFromFile, stateFromModule } from "../../enforce/mcp/state.ts";
import { openStore } from "../../enforce/sessions/open-store.ts";
import { Recording } from "../../enforce/sessions/recording.ts";
import { link } from "../../library/compile.ts";
import { EXIT } from "../../system/exit.ts";
import { loadExterns } from "../../system/externs.ts";
import { stateFolder } from "../../system/folders.ts";
import { printError } from "../../system/output.ts";
import { fileError } from "../../system/read.ts";
import { fileResolver, readSource } from "../../system/resolver.ts";

interface McpOptions {
  readonly policy: string;
  readonly agent?: string;
  readonly pass?: readonly string[];
  readonly url?: string;
  readonly header?: readonly string[];
  readonly state?: string;
  readonly stateModule?: string;
  readonly session?: string;
  readonly store?: string;
  readonly record?: string;
  readonly shadow?: string;
  readonly externs?: string;
}

export function define(command: Command): void {
  command
    .description("Stand before an MCP server, and judge each tool call by the policy's agent or rulesets.")
    .usage("--policy FILE [options] (-- SERVER... | --url URL)")
    .argument("[server...]", "the command that starts the server")
    .requiredOption("--policy <file>", "the .shield file")
    .option("--agent <name>", "the agent, if the file has several")
    .option(
      "--pass <tools...>",
      "without an agent: tools that need no ruleset, separated by spaces or commas",
      addTools,
    )
    .option("--url <url>", "a Streamable HTTP server, in place of a command")
    .option("--header <header>", "'Name: value' for --url; $NAME is read from the environment", addHeader)
    .option("--state <file>", "a JSON object, read again when it changes")
    .addOption(new Option("--state-module <file>", "a module whose default export gives the state").conflicts("state"))
    .option("--session <id>", "keep limits and marks under this id, for every proxy that names it")
    .option("--store <place>", "a folder or a redis:// URL to keep that session in")
    .option("--record <file>", "append a transcript, for shield replay")
    .option("--shadow <file>", "a policy to judge too, and report on, but not enforce")
    .option("--externs <file>", "a module that exports the policy's extern functions")
    .passThroughOptions()
    .action(serve);
}

const addTools = (list: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...list.split(",").filter(Boolean),
];
const addHeader = (header: string, earlier: readonly string[] = []): string[] => [...earlier, header];

const warn = (message: string): void => printError(escapeControls(message));

async function serve(server: readonly string[], options: McpOptions): Promise<void> {
  const { url, header = [], session = randomUUID(), state, stateModule, shadow, record } = options;
  if ((url === undefined) === (server.length === 0))
    throw new Error("give either a server's command, after --, or --url");
  if (url === undefined && header.length > 0) throw new Error("--header goes with --url");
  if (options.store !== undefined && options.session === undefined) throw new Error("--store goes with --session");
  if (session === "") throw new Error("--session needs an id that is not empty");
  // Standard output belongs to the protocol, whatever the user's modules print.
  globalThis.console = new Console(process.stderr);

  const loaded = await loadConfig();
  printNotices(loaded);
  const policy = await loadPolicy(options.policy, options);
  if (options.pass && !policy.routes) throw new Error(`--pass is for rulesets; list the tools in ${policy.agent.name}`);
  const fromFile = state === undefined ? undefined : stateFromFile(state);
  const settings: CallOptions = {
    ...policy,
    shadow: shadow === undefined ? undefined : (await loadPolicy(shadow, options)).agent,
    state: stateModule === undefined ? fromFile : await stateFromModule(stateModule),
    session,
    recording: record === undefined ? undefined : new Recording(record, session),
    ledger: configuredLedger(loaded.config),
    warn,
  };
  const kept = options.session ? await openStore(options.store ?? join(stateFolder(), "sessions")) : undefined;
  try {
    const stored = { ...settings, store: kept?.store };
    if (url === undefined) process.exitCode = await guardCommand(server, stored);
    else await proxy(stdio(), await remote(parseUrl(url), parseHeaders(header), warn), stored);
  } finally {
    kept?.close();
  }
  // The module may hold a connection open.
  if (stateModule !== undefined) process.stdout.write("", () => process.exit());
}

const stdio = () => ({ input: process.stdin, output: process.stdout });

async function guardCommand([executable = "", ...args]: readonly string[], settings: CallOptions): Promise<number> {
  const server = spawn(executable, args, { stdio: ["pipe", "pipe", "inherit"] });
  await once(server, "spawn").catch((error) => {
    throw fileError("start", executable, error);
  });
  const exited = once(server, "exit");
  // A server that stops reading is about to exit, and that is what gets reported.
  server.stdin.on("error", () => {});
  const stopRelaying = relaySignals({ send: (signal) => server.kill(signal), detached: false, foreground: true });
  await proxy(stdio(), { input: server.stdout, output: server.stdin }, settings);
  server.stdin.end();
  const [code] = await exited;
  stopRelaying();
  return code ?? EXIT.error;
}

async function loadPolicy(path: string, { agent: wanted, pass, externs }: McpOptions): Promise<ToolPolicy> {
  const { program } = compileProgram(readSource(path), fileResolver);
  const policy = link(program, { externs: await loadExterns(externs) });
  const agents = Object.keys(policy).filter((name) => policy[name]?.kind === "agent");
  if (agents.length === 0 && wanted === undefined)
    return rulesetPolicy({ rulesets: policy.rulesets, included: includedRulesets(program), pass: new Set(pass) });
  const name = wanted ?? (agents.length === 1 ? agents[0] : undefined);
  if (name === undefined) throw new Error(`${path} has several agents; choose with --agent: ${agents.join(", ")}`);
  if (!agents.includes(name)) throw new Error(`${path} has no agent ${name}; it has: ${agents.join(", ") || "none"}`);
  return { agent: policy[name] as Agent };
}

function includedRulesets({ declarations }: Program): Set<string> {
  const members = declarations.flatMap((declaration) => (declaration.kind === "ruleset" ? declaration.members : []));
  return new Set(members.flatMap((member) => (member.kind === "include" ? member.name : [])));
}

// The messages quote neither an address nor a value, which may hold a credential.
function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new Error("--url must start with http:// or https://");
  if (url.username || url.password) throw new Error("--url cannot hold a password; use --header");
  return url;
}

function parseHeaders(lines: readonly string[]): Headers {
  const variable = (_: string, name: string): string => {
    const value = process.env[name];
    if (value === undefined) throw new Error(`--header reads ${name}, which is not set`);
    return value;
  };
  const headers = new Headers();
  for (const line of lines) {
    const [, name, value] = /^([\w-]+):([ -~]*)$/.exec(line.replace(/\$([A-Z_][A-Z\d_]*)/g, variable).trim()) ?? [];
    if (name === undefined || value === undefined) throw new Error("--header takes 'Name: value', in ASCII");
    headers.append(name, value);
  }
  return headers;
}
