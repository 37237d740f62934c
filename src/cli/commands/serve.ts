import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { CompileError } from "../../../compiler/diagnostics/compile-error.ts";
import { compileProgram } from "../../../compiler/index.ts";
import type { Externs } from "../../../runtime/types.ts";
import { printFindings } from "../../author/findings.ts";
import { watchAndBuild } from "../../build/watch.ts";
import type { Target } from "../../enforce/protocol/dispatcher.ts";
import { serveHttp } from "../../enforce/serve/http.ts";
import { Service } from "../../enforce/serve/service.ts";
import { serveLines } from "../../enforce/serve/stdio.ts";
import { openStore } from "../../enforce/sessions/open-store.ts";
import { HOUR_MS } from "../../enforce/sessions/store.ts";
import { link } from "../../library/compile.ts";
import { loadExterns } from "../../system/externs.ts";
import { printError, write } from "../../system/output.ts";
import { MAX_INPUT_BYTES } from "../../system/read.ts";
import { isShipped, readSource, recordingResolver } from "../../system/resolver.ts";
import { between } from "../command-options.ts";

interface ServeOptions {
  readonly port: number;
  readonly host: string;
  readonly store?: string;
  readonly stdio?: true;
  readonly externs?: string;
  readonly maxBody: number;
  readonly maxSessions: number;
  readonly expireAfter: number;
  readonly json?: true;
}

const MB = 2 ** 20;

export function define(command: Command): void {
  command
    .description("Answer JSON requests of a policy, for hosts in any language. SHIELD_TOKEN sets the token.")
    .argument("<file>", "the policy, which is loaded again whenever it changes")
    .option("--port <number>", "where to listen; 0 takes any free port", between(0, 65_535), 8470)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--store <place>", "a folder or a redis:// URL to keep sessions in (default: memory)")
    .option("--externs <file>", "a module with the policy's extern functions")
    .option("--max-body <mb>", "the largest request", between(1, MAX_INPUT_BYTES / MB), 16)
    .option("--max-sessions <number>", "how many sessions are held in memory", between(1, 10_000_000), 10_000)
    .option("--expire-after <hours>", "how long an idle session lasts", between(1, 1_000_000), 720)
    .option("--json", "print the address, and a token that was made, as JSON")
    .addOption(
      new Option("--stdio", "take one request a line in place of HTTP").conflicts(["port", "host", "maxBody", "json"]),
    )
    .action(serve);
}

function loadPolicy(file: string, externs: Externs, imports = new Set<string>()): Target[] {
  const { program } = compileProgram(readSource(file), recordingResolver(imports));
  const { rulesets: _, ...exported } = link<Record<string, Target>>(program, { externs });
  const targets = Object.values(exported);
  // So is a file that an editor has emptied, and not yet written.
  if (targets.length === 0) throw new Error(`${file} declares nothing to serve`);
  return targets;
}

/** Keeps the service on the last policy that compiled. Resolves to a function that stops that. */
function followPolicy(file: string, externs: Externs, service: Service): Promise<() => Promise<void>> {
  let isFirst = true;
  async function reload(imports: Set<string>): Promise<void> {
    const isChange = !isFirst;
    isFirst = false;
    service.use(loadPolicy(file, externs, imports));
    if (isChange) printError(`reloaded ${file}`);
  }
  return watchAndBuild([resolve(file)], reload, (error) => {
    service.isStale = true;
    if (error instanceof CompileError) printFindings(error, process.stderr);
    else printError(error);
    printError("the last good policy stays in force");
  });
}

async function listen(service: Service, { host, port, maxBody, json }: ServeOptions): Promise<void> {
  const given = process.env.SHIELD_TOKEN;
  if (given && !/^[!-~]+$/.test(given)) throw new Error("SHIELD_TOKEN may hold only printable ASCII, with no spaces");
  if (host === "") throw new Error("--host needs an address");
  const token = given || randomBytes(24).toString("base64url");
  const stopped = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  const { url, close } = await serveHttp(service, { host, port, token, maxBodyBytes: maxBody * MB });
  const made = given ? undefined : token;
  if (json) await write(`${JSON.stringify({ url, token: made })}\n`);
  else await write(`Listening on ${url}\n${made ? `Token: ${made}\n` : ""}`);
  await stopped;
  await close();
}

async function serve(file: string, options: ServeOptions): Promise<void> {
  const externs = await loadExterns(options.externs);
  const targets = loadPolicy(file, externs);
  const expireAfterMs = options.expireAfter * HOUR_MS;
  const opened = options.store === undefined ? undefined : await openStore(options.store, { expireAfterMs });
  const service = new Service(targets, { store: opened?.store, maxSessions: options.maxSessions, expireAfterMs });
  const stopFollowing = isShipped(file) ? undefined : await followPolicy(file, externs, service);
  try {
    await (options.stdio ? serveLines(service, process.stdin) : listen(service, options));
  } finally {
    await stopFollowing?.();
    opened?.close();
  }
}
