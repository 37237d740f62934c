import type { Readable, Writable } from "node:stream";
import { Fault } from "../../../runtime/fault.ts";
import { isObject } from "../../../runtime/json.ts";
import { parseStrict } from "../../../runtime/repair/read/strict.ts";
import { messageOf } from "../../system/errors.ts";
import { type Line, lineBatches, UnreadableLine } from "../../system/lines.ts";
import { type CallOptions, Calls } from "./calls.ts";
import { Catalog } from "./catalog.ts";
import { envelopeOf } from "./envelope.ts";
import { INTERNAL_ERROR, INVALID_REQUEST, isId, type Message, PARSE_ERROR, Peer } from "./peer.ts";
import { mismatches } from "./routes.ts";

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
  const catalog = new Catalog(server);
  const calls = new Calls(client, server, catalog, options);
  let namesChecked: Promise<void> | undefined;

  async function checkNames(): Promise<void> {
    try {
      for (const mismatch of mismatches([...(await catalog.schemas()).keys()], options.routes)) options.warn(mismatch);
    } catch (error) {
      options.warn(`cannot list the server's tools: ${messageOf(error)}`);
    }
  }

  function fromClient(line: Line): void {
    const parsed = parse(line);
    // A more lenient server might read a call in what the proxy cannot.
    if (line instanceof Error || parsed === undefined) {
      const unreadable = line instanceof Error ? line : notJson(line);
      if (!answerFor(unreadable, client, server))
        client.send({ id: null, error: { code: PARSE_ERROR, message: unreadable.message } });
    } else if (Array.isArray(parsed) && parsed.some(isCall)) {
      const error = { code: INVALID_REQUEST, message: "A batch cannot hold a tools/call" };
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
    if (method === "initialize") calls.canElicit = offersForms(params?.capabilities);
    server.forward(line);
    if (method === "notifications/initialized") namesChecked = checkNames();
  }

  function fromServer(line: Line): void {
    if (line instanceof Error) {
      options.warn(`a message from the server was dropped: ${line.message}`);
      answerFor(line, server, client);
      return;
    }
    const message = parse(line);
    if (message === undefined && answerFor(notJson(line), server, client)) return;
    if (isObject(message) && server.claim({ message, line })) return;
    if (isObject(message) && message.method === "notifications/tools/list_changed") catalog.forget();
    client.forward(line);
  }

  void pump(toClient.input, toServer.output, fromClient).then(async () => {
    client.hangUp(new Error("the client has gone"));
    await Promise.all([calls.settled(), namesChecked]);
    toServer.output.end();
  });
  await pump(toServer.input, toClient.output, fromServer);
  const gone = new Error("the server has exited");
  server.hangUp(gone);
  client.hangUp(gone);
  await calls.settled();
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

function parse(line: Line): unknown {
  try {
    return line instanceof Error ? undefined : JSON.parse(line);
  } catch {
    return undefined;
  }
}

const isCall = (message: unknown): boolean => isObject(message) && message.method === "tools/call";

/** Some servers take the first of two equal keys, and some ignore a key's case. */
function mayHideCall(parsed: unknown, line: string): boolean {
  const hasOtherMethod = (message: unknown): boolean =>
    isObject(message) && Object.keys(message).some((key) => key !== "method" && key.toLowerCase() === "method");
  if ([parsed].flat().some(hasOtherMethod)) return true;
  const unescaped = line.replace(/\\(?:u[\da-fA-F]{4}|\/)/g, (sequence) => JSON.parse(`"${sequence}"`));
  return unescaped.includes('"tools/call"') && parseStrict(line) instanceof Fault;
}

/** An empty capability means forms. A client that names only `url` cannot show one. */
function offersForms(capabilities: unknown): boolean {
  const elicitation = isObject(capabilities) && capabilities.elicitation;
  return isObject(elicitation) && ("form" in elicitation || !("url" in elicitation));
}
