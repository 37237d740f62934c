import { isObject, type Json } from "../../../runtime/json.ts";
import { type Anchor, anchor } from "../../../runtime/values/index.ts";
import { sessionAnchors } from "./session-anchors.ts";

/** `unknown`: the call started, and has not been seen to end. Only `refused` means that it did nothing. */
export type CallOutcome = "succeeded" | "failed" | "refused" | "unknown";

export interface PastCall {
  readonly tool: string;
  readonly arguments: Json;
  readonly outcome: CallOutcome;
  /** When it was decided, in milliseconds since 1970. */
  readonly at: number;
}

/** The calls so far. Each is anchored once, so that a long session does not copy them again for every call. */
export class History {
  readonly #calls: PastCall[] = [];
  readonly #anchor = sessionAnchors();

  get calls(): readonly PastCall[] {
    return [...this.#calls];
  }

  /** Returns the function that records how the call ended. */
  add(tool: string, args: unknown, at: number): (outcome: CallOutcome) => void {
    const call = snapshot(tool, args, at);
    const index = this.#calls.push(call) - 1;
    return (outcome) => {
      this.#calls[index] = anchor({ ...call, outcome }).value;
    };
  }

  /** The host's state with `now` and `history`. Calls that the host already lists there count as earlier ones. */
  addTo(state: unknown, now: number): Anchor<unknown> {
    const { value } = anchor(state);
    if (!isObject(value)) throw new TypeError("the state must be an object, so that `now` and `history` can be added");
    const { history: earlier = [] } = value;
    if (!Array.isArray(earlier)) throw new TypeError("`history` in the state must be a list of earlier tool calls");
    return this.#anchor({ ...value, now, history: [...earlier, ...this.#calls] });
  }
}

function snapshot(tool: string, args: unknown, at: number): PastCall {
  try {
    return anchor<PastCall>({ tool, arguments: (args ?? {}) as Json, outcome: "unknown", at }).value;
  } catch {
    // Arguments that JSON cannot hold would make the state of every later call unreadable.
    return { tool, arguments: null, outcome: "unknown", at };
  }
}
