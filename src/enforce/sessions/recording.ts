import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import type { AgentVerdict, Ending, Settlement } from "../../../runtime/agent/types.ts";
import { messageOf } from "../../system/errors.ts";
import { fileError } from "../../system/read.ts";
import type { Follower, Hearing } from "./follower.ts";

interface Part {
  readonly part: number;
  readonly step: object;
}

let parts = 0;

/**
 * Writes a transcript for `shield replay`. Many sessions and processes may share the file, so each step is appended
 * as a line of its own. A call is written when it ends; `at`, then `part`, give the order in which they were judged.
 */
export class Recording implements Follower {
  readonly #path: string;
  readonly #session: string;
  /** The steps of calls that wait or run, copied before the tool can change their arguments or the state. */
  readonly #open = new Map<string, Part>();

  /** Throws if the file cannot be written. */
  constructor(path: string, session: string) {
    this.#path = resolve(path);
    this.#session = session;
    this.#append("");
  }

  user(text: string, now: number): void {
    this.#write({ part: ++parts, step: { user: text, at: now } });
  }

  judged({ id, tool, arguments: args, state, now }: Hearing, { decision }: AgentVerdict): void {
    this.#open.set(id, { part: ++parts, step: { tool, arguments: copyOf(args), at: now, state: copyOf(state) } });
    if (decision === "deny") this.withdrawn(id);
  }

  withdrawn(id: string): void {
    this.#end(id, { error: "The call was refused", refused: true });
  }

  /** The result is written as the model saw it, so what the policy redacts stays out of the file. */
  settled(id: string, _: Ending, settlement: Settlement): void {
    const failure = "error" in settlement ? settlement.error : settlement.result;
    const threw = "error" in settlement || failure instanceof Error;
    this.#end(id, threw ? { error: messageOf(failure) } : { result: copyOf(settlement.result) ?? null });
  }

  #end(id: string, ending: object): void {
    const open = this.#open.get(id);
    this.#open.delete(id);
    if (open) this.#write({ part: open.part, step: { ...open.step, ...ending } });
  }

  #write({ part, step }: Part): void {
    try {
      this.#append(`${JSON.stringify({ id: this.#session, part, steps: [step] })}\n`);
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
function copyOf(value: unknown): unknown {
  try {
    return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  } catch {
    return null;
  }
}
