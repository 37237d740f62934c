import { type Anchor, isAnchor } from "../../../runtime/values/anchor.ts";
import { snapshot } from "../../../runtime/values/snapshot.ts";
import type { Reply, Request } from "../../enforce/protocol/messages.ts";
import { DoesNotFit, Instance } from "./instance.ts";

/** How many anchored states the module keeps. One that has been dropped is sent again when it is next used. */
const MAX_ANCHORS = 256;

/** The module could not answer, through no fault in the request's form. */
export class Exhausted extends Error {}

/** It stopped part way, so the instance cannot be used again. */
class Trapped extends Exhausted {}

type Fields = Omit<Request, "call" | "state" | "anchor">;

const MAYBE_LONG_INTEGER = /\d{16}/;
const STRING_OR_LONG_INTEGER = /("[^"\\]*(?:\\.[^"\\]*)*")|(?<![\d.])\d{16,}(?![\d.e])/g;

/** `JSON.stringify` rounds the digits of 2 ** 60, and a module refuses an integer that is not exact, but no fraction. */
const withPoints = (json: string): string =>
  MAYBE_LONG_INTEGER.test(json) ? json.replace(STRING_OR_LONG_INTEGER, (all, text) => text ?? `${all}.0`) : json;

/** `JSON.stringify` alone would send NaN as `null` and a `Map` as `{}`, which a policy might allow. */
const field = (key: string, value: unknown): string =>
  value === undefined ? "" : `,"${key}":${withPoints(JSON.stringify(isAnchor(value) ? value : snapshot(value, key)))}`;

/** Calls a module with JavaScript values, and starts it afresh if it runs out of memory or stack. */
export class Connection {
  readonly #module: object;
  #instance: Instance;
  readonly #anchors = new Map<Anchor, number>();
  /** The instance that holds each session. */
  readonly #sessions = new Map<string, symbol>();
  #generation = Symbol();

  constructor(module: object) {
    this.#module = module;
    this.#instance = new Instance(module);
  }

  /** Gives the call's result. Throws `Exhausted`, or a TypeError for arguments that cannot be used. */
  call(call: string, fields: Fields = {}, state?: unknown): unknown {
    const heldAnchors = this.#anchors.size > 0;
    if (fields.session !== undefined) this.#enter(fields.session);
    try {
      let text = isAnchor(state) ? `,"anchor":${this.#numberOf(state)}` : field("state", state);
      for (const key in fields) text += field(key, fields[key as keyof Fields]);
      return this.#send(call, text);
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      this.#recover(error);
      // Other calls' states may have been what filled the memory. But a step of a session may already count.
      if (heldAnchors && fields.session === undefined) return this.call(call, fields, state);
      throw error;
    }
  }

  end(session: string): void {
    this.#sessions.delete(session);
    this.#send("end", field("session", session));
  }

  /** To start a lost session again would be to reset its limits and marks. */
  #enter(session: string): void {
    if ((this.#sessions.get(session) ?? this.#generation) !== this.#generation)
      throw new Exhausted("The session was lost when the policy stopped");
    this.#sessions.set(session, this.#generation);
  }

  /** An instance that holds sessions is kept for as long as it is sound. */
  #recover(error: Exhausted): void {
    const numbers = [...this.#anchors.values()];
    this.#anchors.clear();
    if (this.#sessions.size > 0 && !(error instanceof Trapped)) {
      for (const number of numbers) this.#send("release", field("anchor", number));
    } else {
      this.#instance = new Instance(this.#module);
      this.#generation = Symbol();
    }
  }

  #numberOf(state: Anchor): number {
    const known = this.#anchors.get(state);
    if (known !== undefined) return known;
    for (const [oldest, number] of this.#anchors) {
      if (this.#anchors.size < MAX_ANCHORS) break;
      this.#send("release", field("anchor", number));
      this.#anchors.delete(oldest);
    }
    const { anchor } = this.#send("anchor", field("state", state)) as { anchor: number };
    this.#anchors.set(state, anchor);
    return anchor;
  }

  /** `call` is made of a policy's identifiers, which need no escaping. */
  #send(call: string, fields: string): unknown {
    let reply: Reply;
    try {
      reply = JSON.parse(this.#instance.call(`{"call":"${call}"${fields}}`));
    } catch (cause) {
      const Stop = cause instanceof DoesNotFit ? Exhausted : Trapped;
      throw new Stop(`The policy stopped: ${(cause as Error).message}`, { cause });
    }
    if ("result" in reply) return reply.result;
    const { code, message } = reply.error;
    throw code === "bad-request" ? new TypeError(message) : new Exhausted(message);
  }
}
