// The official SDKs 1 and 2, behind one face. SDK 2 agrees on revision 2026-07-28 with itself, and 2025-11-25 otherwise.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { PassThrough, Readable } from "node:stream";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Spawn2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Spawn1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { McpServer as Server1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport as Streams1 } from "@modelcontextprotocol/sdk/server/stdio.js";
import { WebStandardStreamableHTTPServerTransport as Http1 } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, McpServer as Server2 } from "@modelcontextprotocol/server";
import { StdioServerTransport as Streams2, serveStdio } from "@modelcontextprotocol/server/stdio";
import { onTestFinished } from "vitest";
import { proxy } from "../../src/enforce/mcp/proxy.ts";
import { SHIELD, scratch, standInEnv } from "../support/index.ts";

export type Sdk = 1 | 2;

/** As `[client, server]`. */
export const PAIRINGS = [
  [1, 1],
  [1, 2],
  [2, 1],
  [2, 2],
] as const;

const INFO = { name: "test", version: "1" };

/** Each tool is `[name, config, handler]`. */
export function newServer(sdk: Sdk, tools) {
  const server = sdk === 1 ? new Server1(INFO) : new Server2(INFO);
  for (const tool of tools) server.registerTool(...tool);
  return server;
}

/** `answer` gets each elicitation's parameters, and gives the result. */
async function connect(sdk: Sdk, transport, answer?) {
  const options = { capabilities: answer ? { elicitation: { form: {} } } : {}, versionNegotiation: { mode: "auto" } };
  const client = sdk === 1 ? new Client1(INFO, options) : new Client2(INFO, options);
  if (answer)
    client.setRequestHandler(sdk === 1 ? ElicitRequestSchema : "elicitation/create", (ask) => answer(ask.params));
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

/** A client and a server on streams, with the proxy between them if it has `options`. */
export async function overStdio([clientSdk, serverSdk]: readonly Sdk[], tools, options?, answer?) {
  const [up, down] = [new PassThrough(), new PassThrough()];
  const [toServer, fromServer] = options ? [new PassThrough(), new PassThrough()] : [up, down];
  if (serverSdk === 1) await newServer(1, tools).connect(new Streams1(toServer, fromServer));
  else serveStdio(() => newServer(2, tools), { transport: new Streams2(toServer, fromServer) });
  if (options) {
    const settings = { session: "test", warn() {}, ...options };
    const ended = proxy({ input: up, output: down }, { input: fromServer, output: toServer }, settings);
    onTestFinished(() => fromServer.end() && ended);
  }
  return connect(clientSdk, clientSdk === 1 ? new Streams1(down, up) : new Streams2(down, up), answer);
}

/** A Streamable HTTP server on loopback, for one client. */
export async function httpServer(sdk: Sdk, tools) {
  const requests: Request[] = [];
  const transport = sdk === 1 && new Http1({ sessionIdGenerator: randomUUID });
  if (transport) await newServer(1, tools).connect(transport);
  const handle = transport
    ? transport.handleRequest.bind(transport)
    : createMcpHandler(() => newServer(2, tools)).fetch;
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const closed = new AbortController();
    outgoing.on("close", () => closed.abort());
    const body = method === "POST" ? Buffer.concat(await incoming.toArray()) : undefined;
    requests.push(new Request(url, { method, headers, body, signal: closed.signal }));
    const response = await handle(requests.at(-1));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    if (response.body)
      Readable.fromWeb(response.body)
        .on("error", () => {})
        .pipe(outgoing);
    else outgoing.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const stop = (): void => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url, requests, stop };
}

/** A client of the built `shield mcp`. */
export async function throughCommand(
  sdk: Sdk,
  args: string[],
  { home = scratch(), env = {}, answer = undefined } = {},
) {
  const command = { command: process.execPath, args: [SHIELD, "mcp", ...args], cwd: home, stderr: "pipe" };
  const transport = new (sdk === 1 ? Spawn1 : Spawn2)({ ...command, env: { ...standInEnv(home), ...env } });
  let log = "";
  transport.stderr.on("data", (chunk) => {
    log += chunk;
  });
  return Object.assign(await connect(sdk, transport, answer), { log: () => log });
}
