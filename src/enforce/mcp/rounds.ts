import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Message } from "./peer.ts";

const MAX_WAITING = 1000;
const MAX_WAIT_MS = 3_600_000;

/**
 * The calls that were answered with `input_required`, until the client sends them again. Their `requestState` is a
 * random name for what is kept here, so it cannot be forged, moved to another call or used twice.
 */
export class Rounds<Call extends { readonly request: Message }> {
  readonly #waiting = new Map<unknown, { readonly call: Call; end(resumed: boolean): void }>();
  #isClosed = false;

  open(call: Call): { requestState: string; resumed: Promise<boolean> } {
    const requestState = randomUUID();
    if (this.#waiting.size >= MAX_WAITING) this.#waiting.values().next().value?.end(false);
    const resumed = new Promise<boolean>((resolve) => {
      const end = (isResumed: boolean): void => {
        clearTimeout(timer);
        this.#waiting.delete(requestState);
        resolve(isResumed);
      };
      const timer = setTimeout(end, this.#isClosed ? 0 : MAX_WAIT_MS, false);
      this.#waiting.set(requestState, { call, end });
    });
    return { requestState, resumed };
  }

  /** The call that this request continues, if there is one. */
  resume({ params }: Message): Call | undefined {
    const waiting = this.#waiting.get(params?.requestState);
    const first = waiting?.call.request.params;
    if (first?.name !== params?.name || !isDeepStrictEqual(first?.arguments, params?.arguments)) return undefined;
    waiting?.end(true);
    return waiting?.call;
  }

  close(): void {
    this.#isClosed = true;
    for (const { end } of this.#waiting.values()) end(false);
  }
}
