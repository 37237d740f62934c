import { type Anchor, isAnchor } from "../../../runtime/values/anchor.ts";
import { snapshot } from "../../../runtime/values/snapshot.ts";
import { Instance } from "./instance.ts";
import type { Reply } from "./protocol.ts";

/** How many anchored states the module keeps. One that has been dropped is sent again when it is next used. */
const MAX_ANCHORS = 256;

/** The module could not answer, through no fault in the request's form. */
export class Exhausted extends Error {}

/** `JSON.stringify` alone would send NaN as `null` and a `Map` as `{}`, which a policy might allow. */
const field = (key: string, value: unknown): string =>
  value === undefined ? "" : `,"${key}":${JSON.stringify(snapshot(value, key))}`;

/** Calls a module with JavaScript values, and starts it afresh if it runs out of memory or stack. */
export class Connection {
  readonly #module: object;
  #instance: Instance;
  readonly #anchors = new Map<Anchor, number>();

  constructor(module: object) {
    this.#module = module;
    this.#instance = new Instance(module);
  }

  /** Gives the call's result. Throws `Exhausted`, or a TypeError for arguments that cannot be used. */
  call(call: string, input?: unknown, state?: unknown, options?: unknown): unknown {
    const heldAnchors = this.#anchors.size > 0;
    try {
      const given = isAnchor(state) ? `,"anchor":${this.#numberOf(state)}` : field("state", state);
      return this.#send(call, field("input", input) + given + field("options", options));
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      this.#anchors.clear();
      this.#instance = new Instance(this.#module);
      // Other calls' states may have been what filled the memory.
      if (heldAnchors) return this.call(call, input, state, options);
      throw error;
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
      throw new Exhausted(`The policy stopped: ${(cause as Error).message}`, { cause });
    }
    if ("result" in reply) return reply.result;
    const { code, message } = reply.error;
    throw code === "bad-request" ? new TypeError(message) : new Exhausted(message);
  }
}
