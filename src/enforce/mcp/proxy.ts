import type { Readable, Writable } from "node:stream";
import { Fault } from "../../../runtime/fault.ts";
import { isObject, parseOr } from "../../../runtime/json.ts";
import { parseStrict } from "../../../runtime/repair/read/strict.ts";
import { messageOf } from "../../system/errors.ts";
import { type Line, lineBatches, UnreadableLine } from "../../system/lines.ts";
import { andThen, orElse } from "../pipeline/pipeline.ts";
import { type CallOptions, Calls } from "./calls.ts";
import { Catalog } from "./catalog.ts";
import { envelopeOf } from "./envelope.ts";
import { INTERNAL_ERROR, INVALID_REQUEST, isId, type Message, PARSE_ERROR, Peer, senderOf } from "./peer.ts";
import { mismatches } from "./policy.ts";
import { isToolResult, Results } from "./results.ts";

export interface Connection {
  readonly input: Readable;
  readonly output: Writable;
}

/**
 * Stands between an MCP client and a server until the server's output ends.
 * It works on lines, not through an SDK, so that what it does not judge arrives exactly as it was sent.
 */
export async function proxy(toClient: Connection, toServer: Connection, options: CallOptions): Promise<void> {
  const client = new Peer(toClient.output);
  const server = new Peer(toServer.output);
  const { routes, warn } = options;
  const catalog = new Catalog(server, (tools) => {
    for (const mismatch of routes ? mismatches(tools, routes) : []) warn(mismatch);
  });
  const results = new Results(options);
  const calls = new Calls(client, server, catalog, results, options);
  let listed: Promise<unknown> | undefined;

  /** So that a misspelt name is told of before anything is called. */
  function listTools(request: Message): void {
    listed ??= catalog.schemas(request).catch((error) => warn(`cannot list the server's tools: ${messageOf(error)}`));
  }

  function fromClient(line: Line): void {
    const parsed = parse(line);
    // A more lenient server might read a call in what the proxy cannot.
    if (line instanceof Error || parsed === undefined) {
      const unreadable = line instanceof Error ? line : notJson(line);
      if (!answerFor(unreadable, client, server))
        client.send({ id: null, error: { code: PARSE_ERROR, message: unreadable.message } });
    } else if (Array.isArray(parsed) && parsed.some((item) => isCall(item) || results.watches(item ?? {}))) {
      const error = { code: INVALID_REQUEST, message: "A batch cannot hold a request that the policy has a say in" };
      const requests = parsed.filter((item) => item?.method !== undefined && isId(item.id));
      if (requests.length > 0)
        client.forward(JSON.stringify(requests.map(({ id }) => ({ jsonrpc: "2.0", id, error }))));
    } else if (!isCall(parsed) && mayHideCall(parsed, line)) {
      client.send({ id: null, error: { code: INVALID_REQUEST, message: "The message's method is ambiguous" } });
    } else if (isObject(parsed)) route(parsed, line);
    else server.forward(line);
  }

  function route(message: Message, line: string): void {
    const { method, params } = message;
    if (isCall(message)) {
      const exact = parseStrict(line);
      calls.start(message, exact instanceof Fault ? exact.cause : undefined);
      return;
    }
    if (client.claim({ message, line })) return;
    if (method === "notifications/cancelled" && calls.cancel(params?.requestId)) return;
    if (method === "initialize") calls.capabilities = params?.capabilities;
    // Without a subscription, nothing else tells that the tools have changed.
    if (method === "tools/list") catalog.forget();
    results.expect(message);
    server.forward(line);
    if (method === "notifications/initialized" || (method === "tools/list" && senderOf(message))) listTools(message);
  }

  function fromServer(line: Line): void {
    if (line instanceof Error) {
      warn(`a message from the server was dropped: ${line.message}`);
      answerFor(line, server, client);
      return;
    }
    const message = parse(line);
    if (message === undefined && answerFor(notJson(line), server, client)) return;
    if (Array.isArray(message) && message.some(isToolResult))
      for (const each of message) fromServer(JSON.stringify(each));
    else if (!isObject(message)) client.forward(line);
    else if (!server.claim({ message, line })) {
      if (message.method === "notifications/tools/list_changed") catalog.forget();
      relay(message, line);
    }
  }

  function relay(message: Message, line: string): void {
    orElse(
      () => andThen(results.review(message), (shown) => client.pass(shown, { message, line })),
      (error) => {
        warn(`a message from the server was dropped: ${messageOf(error)}`);
        answerFor(new UnreadableLine(new Error("it could not be checked"), Buffer.from(line)), server, client);
      },
    );
  }

  void pump(toClient.input, toServer.output, fromClient).then(async () => {
    client.hangUp(new Error("the client has gone"));
    await Promise.all([calls.finish(), listed]);
    toServer.output.end();
  });
  await pump(toServer.input, toClient.output, fromServer);
  const gone = new Error("the server has exited");
  server.hangUp(gone);
  client.hangUp(gone);
  await calls.finish();
  toClient.input.destroy();
}

/** Tells the one who waits for a message that is dropped, and nobody else. False if it shows no id. */
function answerFor(line: UnreadableLine, sender: Peer, receiver: Peer): boolean {
  const { id, method } = envelopeOf(line);
  if (id === undefined) return false;
  const message = `the ${method === undefined ? "reply" : "request"} was dropped: ${line.message}`;
  if (method !== undefined) sender.send({ id, error: { code: PARSE_ERROR, message } });
  else if (!sender.fail(id, new Error(message))) receiver.send({ id, error: { code: INTERNAL_ERROR, message } });
  return true;
}

const notJson = (line: string): UnreadableLine =>
  new UnreadableLine(new Error("the line is not JSON"), Buffer.from(line));

/** Reads no faster than `sink` takes what is passed on to it. A stream that fails has ended. */
async function pump(source: Readable, sink: Writable, handle: (line: Line) => void): Promise<void> {
  try {
    for await (const lines of lineBatches(source)) {
      for (const line of lines) if (line instanceof Error || line.trim()) handle(line);
      if (sink.writableNeedDrain) await new Promise((resolve) => sink.write("", resolve));
    }
  } catch (error) {
    if (!source.destroyed) throw error;
  }
}

const parse = (line: Line): unknown => (line instanceof Error ? undefined : parseOr(line));

const isCall = (message: unknown): boolean => isObject(message) && message.method === "tools/call";

/** Some servers take the first of two equal keys, and some ignore a key's case. */
function mayHideCall(parsed: unknown, line: string): boolean {
  const hasOtherMethod = (message: unknown): boolean =>
    isObject(message) && Object.keys(message).some((key) => key !== "method" && key.toLowerCase() === "method");
  if ([parsed].flat().some(hasOtherMethod)) return true;
  const unescaped = line.replace(/\\(?:u[\da-fA-F]{4}|\/)/g, (sequence) => JSON.parse(`"${sequence}"`));
  return unescaped.includes('"tools/call"') && parseStrict(line) instanceof Fault;
}
