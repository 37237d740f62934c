import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { decodeText, fileError } from "../../system/read.ts";
import { andThen } from "../pipeline/pipeline.ts";
import { type Failure, failure, unreadable } from "../protocol/messages.ts";
import { openApi, STATUS } from "./openapi.ts";
import type { Service } from "./service.ts";

interface HttpOptions {
  readonly host: string;
  readonly port: number;
  readonly token: string;
  readonly maxBodyBytes: number;
}

export interface Listening {
  readonly url: string;
  /** Takes no more requests, and resolves once those under way are answered. */
  close(): Promise<void>;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)(:\d+)?$/i;
const BEARER = /^bearer +(.+)/i;

/** Longer than most clients keep an idle connection, since a step that was lost on the way cannot be sent again. */
const KEEP_ALIVE_MS = 120_000;
const CLOSE_GRACE_MS = 5000;

const statusOf = (reply: string): number =>
  reply.startsWith('{"error"') ? STATUS[JSON.parse(reply).error.code as Failure["code"]] : 200;

export async function serveHttp(
  service: Service,
  { host, port, token, maxBodyBytes }: HttpOptions,
): Promise<Listening> {
  const secret = Buffer.from(token);
  // Anywhere else, clients may know the server by any name.
  const isLocal = LOOPBACK.test(host);

  function send(response: ServerResponse, reply: string): void {
    if (!server.listening) response.shouldKeepAlive = false;
    response.writeHead(statusOf(reply), {
      "Content-Type": "application/json",
      "Content-Length": Buffer.byteLength(reply),
    });
    response.end(reply);
  }

  /** A browser sets these headers, and a page cannot remove them. Its own name stays in `Host`, wherever that leads. */
  const isFromPage = ({ headers }: IncomingMessage): boolean =>
    headers.origin !== undefined ||
    headers["sec-fetch-site"] !== undefined ||
    (isLocal && !LOOPBACK.test(headers.host ?? "localhost"));

  function hasToken({ headers: { authorization = "" } }: IncomingMessage): boolean {
    const given = Buffer.from(BEARER.exec(authorization)?.[1] ?? "");
    return given.length === secret.length && timingSafeEqual(given, secret);
  }

  function answer(body: Buffer, response: ServerResponse): void {
    try {
      andThen(service.answer(decodeText(body, "it")), (reply) => send(response, reply));
    } catch (error) {
      send(response, unreadable((error as Error).message));
    }
  }

  function call(request: IncomingMessage, response: ServerResponse): void {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBodyBytes) chunks.push(chunk);
      else if (!response.headersSent) refuseSize(response);
    });
    request.on("end", () => {
      if (size <= maxBodyBytes) answer(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks), response);
    });
  }

  function refuseSize(response: ServerResponse): void {
    send(response, failure("too-large", `A request may have ${maxBodyBytes / 2 ** 20} MB; see --max-body`));
  }

  function route(request: IncomingMessage, response: ServerResponse): void {
    const { method, url, headers } = request;
    if (isFromPage(request)) {
      send(response, failure("forbidden", "Requests from web pages, or for another host's name, are refused"));
    } else if (method === "GET" && url === "/health") {
      send(response, JSON.stringify({ status: service.isStale ? "stale" : "ok" }));
    } else if (!hasToken(request)) {
      response.setHeader("WWW-Authenticate", "Bearer");
      send(response, failure("unauthorized", "Send the server's token as Authorization: Bearer TOKEN"));
    } else if (Number(headers["content-length"]) > maxBodyBytes) {
      refuseSize(response);
    } else if (method === "POST" && url === "/v1/call") {
      call(request, response);
    } else if (method === "GET" && url === "/openapi.json") {
      send(response, JSON.stringify(openApi()));
    } else {
      send(response, failure("not-found", "The routes are POST /v1/call, GET /health and GET /openapi.json"));
    }
  }

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, route);
  await once(server.listen(port, host), "listening").catch((error) => {
    throw fileError("listen on", `${host}:${port}`, error);
  });
  const bound = server.address() as AddressInfo;

  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close() {
      const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await once(server.close(), "close");
      clearTimeout(deadline);
    },
  };
}
