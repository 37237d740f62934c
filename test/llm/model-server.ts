import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export interface Received {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

export interface Answer {
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  /** Sent as JSON unless it is a string. */
  readonly body?: unknown;
}

/** A loopback server for one test. A request that gets no answer is left waiting. */
export async function serve(answer: (request: Received) => Answer | undefined | Promise<Answer | undefined>) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const seen = { path: request.url ?? "", headers: request.headers, body: (await request.toArray()).join("") };
    received.push(seen);
    const given = await answer(seen);
    if (!given) return;
    const { status = 200, headers, body = "" } = given;
    const isText = typeof body === "string";
    response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** Every address that was asked for through `fetch`. */
  const addresses: string[] = [];
  /** Delivers to this server whatever the address, so that a test of a default or a guard can reach nothing else. */
  const pinned: typeof fetch = (address, request) => {
    addresses.push(String(address));
    return fetch(url + new URL(String(address)).pathname, { ...request, redirect: "manual" });
  };
  return { url, received, addresses, fetch: pinned };
}

export const MODEL = "tiny";

/** A reply in the format of the API that the path belongs to. */
export function vendorReply({ path }: Received, text: string, cutOff = false): Answer {
  switch (path) {
    case "/api/tags":
      return { body: { models: [{ name: `${MODEL}:latest`, model: `${MODEL}:latest`, size: 1 }] } };
    case "/api/chat":
      return {
        body: {
          model: MODEL,
          message: { role: "assistant", content: text },
          done: true,
          done_reason: cutOff ? "length" : "stop",
        },
      };
    case "/v1/chat/completions": {
      const choice = {
        index: 0,
        message: { role: "assistant", content: text },
        finish_reason: cutOff ? "length" : "stop",
      };
      return { body: { id: "chatcmpl-1", object: "chat.completion", created: 1, model: MODEL, choices: [choice] } };
    }
    case "/v1/messages":
      return {
        body: {
          id: "msg_1",
          type: "message",
          role: "assistant",
          model: MODEL,
          content: [
            { type: "thinking", thinking: "Not this.", signature: "s" },
            { type: "text", text },
          ],
          stop_reason: cutOff ? "max_tokens" : "end_turn",
          stop_sequence: null,
          usage: { input_tokens: 1, output_tokens: 1 },
        },
      };
    default:
      return { status: 404, body: "404 page not found" };
  }
}
