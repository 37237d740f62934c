import { PassThrough } from "node:stream";
import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import { isObject } from "../../../runtime/json.ts";
import { messageOf } from "../../system/errors.ts";
import { lineBatches } from "../../system/lines.ts";
import { importPeer } from "../../system/optional-peer.ts";
import { INTERNAL_ERROR, isId, type Message, senderOf } from "./peer.ts";
import type { Connection } from "./proxy.ts";

const GOODBYE_MS = 2000;

/** A Streamable HTTP server, as the lines that it would read and write on stdio. */
export async function remote(url: URL, headers: Headers, warn: (message: string) => void): Promise<Connection> {
  const sdk = await importPeer(
    "@modelcontextprotocol/client",
    "shield mcp --url",
    () => import("@modelcontextprotocol/client"),
  );
  const transport = new sdk.StreamableHTTPClientTransport(url, { requestInit: { headers } });
  const [input, output] = [new PassThrough(), new PassThrough()];
  const open = new Map<unknown, { readonly request: Message; readonly stream: AbortController }>();
  const schemas = new Map<unknown, unknown>();

  function receive(message: Message): void {
    const { id, method, result } = message;
    const asked = method === undefined ? open.get(id)?.request.method : undefined;
    if (asked !== undefined) open.delete(id);
    if (asked === "initialize" && result) transport.setProtocolVersion(String(result.protocolVersion));
    if (asked === "tools/list" && Array.isArray(result?.tools))
      for (const tool of result.tools) schemas.set(tool?.name, tool?.inputSchema);
    if (input.writable) input.write(`${JSON.stringify(message)}\n`);
  }

  /** The address and the server's own words go only to the log, since either may hold a credential. */
  function fail(id: unknown, message: string): void {
    if (open.has(id)) receive({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } } as Message);
  }

  async function send(message: Message): Promise<void> {
    const { id, method, params } = message;
    const cancelled = method === "notifications/cancelled" ? open.get(params?.requestId) : undefined;
    if (cancelled) open.delete(params?.requestId);
    // From revision 2026-07-28, a request is cancelled by closing its stream.
    if (cancelled && senderOf(cancelled.request)) return cancelled.stream.abort();
    const stream = new AbortController();
    const owed = method !== undefined && isId(id) ? id : undefined;
    if (owed !== undefined) open.set(owed, { request: message, stream });
    const mirrors = method === "tools/call" && senderOf(message);
    await transport
      .send(message as JSONRPCMessage, {
        headers: mirrors ? Object.fromEntries(mirrored(schemas.get(params?.name), params?.arguments)) : undefined,
        requestSignal: stream.signal,
        onRequestStreamEnd: () => fail(owed, "The server ended its answer early"),
      })
      .catch(({ status }) =>
        fail(owed, status ? `The server answered HTTP ${status}` : "The server cannot be reached"),
      );
  }

  async function relay(): Promise<void> {
    for await (const lines of lineBatches(output)) {
      for (const message of lines.flatMap((line) => JSON.parse(String(line)))) {
        const sending = send(Object(message));
        // Each message is a request of its own, and none may overtake the handshake.
        if (message?.method === "initialize" || message?.method === "notifications/initialized") await sending;
      }
    }
    const giveUp = setTimeout(() => transport.close(), GOODBYE_MS);
    transport.onerror = undefined;
    await transport.terminateSession().catch(() => {});
    clearTimeout(giveUp);
    await transport.close();
  }

  transport.onmessage = (message) => receive(message as Message);
  transport.onerror = (error) => warn(`${url.origin}: ${messageOf(error.cause ?? error).slice(0, 300)}`);
  await transport.start();
  void relay().finally(() => input.end());
  return { input, output };
}

/** The headers that repeat the arguments which a schema marks with `x-mcp-header`. */
function mirrored(schema: unknown, value: unknown): [string, string][] {
  if (!isObject(schema) || value === undefined || value === null) return [];
  const { properties, "x-mcp-header": name } = schema;
  if (isObject(value) && isObject(properties))
    return Object.entries(properties).flatMap(([key, property]) => mirrored(property, value[key]));
  if (typeof name !== "string") return [];
  const text = String(value);
  const isPlain = /^[ -~]+$/.test(text) && text === text.trim() && !text.startsWith("=?base64?");
  return [[`Mcp-Param-${name}`, isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`]];
}
