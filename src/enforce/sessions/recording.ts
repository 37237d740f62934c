import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import type { AgentVerdict, Ending, Settlement } from "../../../runtime/agent/types.ts";
import { messageOf } from "../../system/errors.ts";
import { fileError } from "../../system/read.ts";
import type { Follower, Hearing } from "./follower.ts";

/**
 * Writes a transcript for `shield replay`. Many sessions and processes may share the file, and any may be killed, so
 * each step is appended at once as a `part` of its session. A call's `end` follows under the same `call` id.
 */
export class Recording implements Follower {
  readonly #path: string;
  readonly #session: string;

  /** Throws if the file cannot be written. */
  constructor(path: string, session: string) {
    this.#path = resolve(path);
    this.#session = session;
    this.#append("");
  }

  user(text: string, now: number): void {
    this.#write({ steps: [{ user: text, at: now }] });
  }

  /** A call that asks counts as refused until it is judged again. */
  judged({ id, tool, arguments: args, state, now }: Hearing, { valid, decision }: AgentVerdict): void {
    const step = { tool, arguments: asJson(args), at: now, state: asJson(state), ...(!valid && { refused: true }) };
    this.#write({ call: id, steps: [step], ...(decision === "deny" && { end: { refused: true } }) });
  }

  withdrawn(id: string): void {
    this.#write({ call: id, steps: [], end: { refused: true } });
  }

  /** The result is written as the model saw it, so what the policy redacts stays out of the file. */
  settled(id: string, _: Ending, settlement: Settlement): void {
    const failure = "error" in settlement ? settlement.error : settlement.result;
    const threw =
      "error" in settlement || failure instanceof Error || (settlement.withheld && settlement.outcome === "failed");
    const end = threw ? { error: messageOf(failure) } : { result: asJson(settlement.result) ?? null };
    this.#write({ call: id, steps: [], end });
  }

  #write(part: object): void {
    try {
      this.#append(`${JSON.stringify({ id: this.#session, part: true, ...part })}\n`);
    } catch (error) {
      process.emitWarning(`a step was not recorded: ${messageOf(error)}`, "ShieldWarning");
    }
  }

  #append(text: string): void {
    try {
      appendFileSync(this.#path, text, { mode: 0o600 });
    } catch (error) {
      throw fileError("record to", this.#path, error);
    }
  }
}

/** What JSON cannot hold is recorded as null. */
function asJson(value: unknown): unknown {
  try {
    return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  } catch {
    return null;
  }
}
