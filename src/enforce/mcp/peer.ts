import { randomUUID } from "node:crypto";
import type { Writable } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../runtime/json.ts";

/** A JSON-RPC message, as far as the proxy looks into it. Nothing about it has been checked. */
export interface Message {
  readonly id?: unknown;
  readonly method?: unknown;
  readonly params?: Readonly<Record<string, unknown>> | null;
  readonly result?: Readonly<Record<string, unknown>> | null;
  readonly error?: { readonly code?: unknown; readonly message?: unknown } | null;
}

export interface Response {
  readonly message: Message;
  /** As it arrived, to be passed on byte for byte. */
  readonly line: string;
}

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

export const isId = (id: unknown): id is string | number => typeof id === "string" || typeof id === "number";

const META = "io.modelcontextprotocol/";

/** From revision 2026-07-28 there is no `initialize`, and each request says who sends it. Undefined before that. */
export function senderOf({ params }: Message): Record<string, unknown> | undefined {
  const meta = params?._meta;
  if (!isObject(meta) || meta[`${META}protocolVersion`] === undefined) return undefined;
  const fields = ["protocolVersion", "clientInfo", "clientCapabilities"];
  return Object.fromEntries(fields.map((field) => [META + field, meta[META + field]]));
}

export const capabilitiesIn = (request: Message): unknown => senderOf(request)?.[`${META}clientCapabilities`];

/** One side of the proxy: what is written to it, and the answers that it owes. */
export class Peer {
  readonly #output: Writable;
  readonly #awaited = new Map<unknown, { resolve(response: Response): void; reject(reason: unknown): void }>();
  /** An answer to one of these has not been checked, and nobody waits for it. */
  readonly #cancelled = new Set<unknown>();
  /** Keeps the proxy's own requests apart from those that pass through it. */
  readonly #idPrefix = `shield-${randomUUID()}-`;
  #requests = 0;
  #gone: Error | undefined;

  constructor(output: Writable) {
    this.#output = output;
  }

  /** A carriage return is only a space in JSON, but many readers would start another message there. */
  forward(line: string): void {
    const whole = line.includes("\r") ? line.replace(/\r(?!$)/g, " ") : line;
    if (this.#output.writable) this.#output.write(`${whole}\n`);
  }

  send(message: Message): void {
    this.forward(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }

  /** Sends what the policy made of a message, byte for byte if that is the same. */
  pass(shown: Message, { message, line }: Response): void {
    if (isDeepStrictEqual(shown, message)) this.forward(line);
    else this.send(shown);
  }

  /** Sends a request and waits for its response. If `signal` aborts first, the peer is told to give it up. */
  async exchange(request: Message, signal?: AbortSignal): Promise<Response> {
    signal?.throwIfAborted();
    if (this.#gone) throw this.#gone;
    const { id } = request;
    const cancel = (): void => {
      this.send({ method: "notifications/cancelled", params: { requestId: id } });
      this.#cancelled.add(id);
      this.#awaited.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#awaited.set(id, { resolve, reject });
        this.send(request);
      });
    } finally {
      this.#awaited.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** A request of the proxy's own, which the other side never sees. */
  async ask(method: string, params: Message["params"], signal?: AbortSignal): Promise<Record<string, unknown>> {
    const { message } = await this.exchange({ id: this.#idPrefix + ++this.#requests, method, params }, signal);
    if (!isObject(message.result))
      throw new Error(`${method} failed: ${message.error?.message ?? "it gave no result"}`);
    return message.result;
  }

  /** Takes a response that `exchange` is or was waiting for. Anything else is left to the caller. */
  claim(response: Response): boolean {
    const { id, method } = response.message;
    if (method !== undefined) return false;
    const waiter = this.#awaited.get(id);
    waiter?.resolve(response);
    return waiter !== undefined || this.#cancelled.delete(id);
  }

  /** False if `exchange` is not waiting for this id. */
  fail(id: unknown, reason: Error): boolean {
    this.#awaited.get(id)?.reject(reason);
    return this.#awaited.has(id);
  }

  /** Nothing more will be heard from this side. */
  hangUp(reason: Error): void {
    this.#gone = reason;
    for (const { reject } of this.#awaited.values()) reject(reason);
  }
}
