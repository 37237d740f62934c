import { randomInt } from "node:crypto";
import { Fault } from "../../../runtime/fault.ts";
import { parseStrict } from "../../../runtime/repair/read/strict.ts";
import type { Awaitable } from "../pipeline/pipeline.ts";
import type { Method } from "../protocol/agent-calls.ts";
import { createAnchors } from "../protocol/anchors.ts";
import { dispatcher, type Host, type Target } from "../protocol/dispatcher.ts";
import { type Request, unreadable } from "../protocol/messages.ts";
import { heldSessions, type SessionOptions } from "./sessions.ts";

const MAX_ANCHORS = 1000;

/** A request's own braces do not count towards the depth of its fields. */
const ENVELOPE_DEPTH = 1;

/** Answers requests by the latest policy that it was given. Sessions and anchors outlast each policy. */
export class Service {
  /** The policy on disk is broken, so an earlier one is in force. */
  isStale = false;
  readonly #host: Host;
  #dispatch: Method;

  constructor(targets: readonly Target[], options: SessionOptions) {
    // A number from another server, or from before a restart, must not name some other state here.
    const anchors = createAnchors({ base: randomInt(2 ** 47), limit: MAX_ANCHORS });
    this.#host = { anchors, sessions: heldSessions(options) };
    this.#dispatch = dispatcher(targets, this.#host);
  }

  use(targets: readonly Target[]): void {
    this.#dispatch = dispatcher(targets, this.#host);
    this.isStale = false;
  }

  /** Never throws or rejects. */
  answer(text: string): Awaitable<string> {
    const request = parseStrict(text, ENVELOPE_DEPTH);
    return request instanceof Fault ? unreadable(request.cause) : this.#dispatch(request as Request);
  }
}
