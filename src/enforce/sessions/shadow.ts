import { asSent, redactAll } from "../../../runtime/agent/results.ts";
import type { Session } from "../../../runtime/agent/session.ts";
import type { Agent, AgentVerdict, Answered, Ending, Settlement } from "../../../runtime/agent/types.ts";
import type { Follower, Hearing } from "./follower.ts";
import type { StoredSession } from "./stored-session.ts";

/**
 * A policy on trial. It has a session of its own, since its marks and trusts are its own, but that session holds
 * what really happened: a call that ran has run, whatever the shadow said of it.
 */
export class Shadow implements Follower {
  readonly #agent: Agent;
  readonly #enforced: Agent;
  readonly #stored: StoredSession;
  readonly #waiting = new Map<string, Hearing>();

  constructor(agent: Agent, enforced: Agent, stored: StoredSession) {
    this.#agent = agent;
    this.#enforced = enforced;
    this.#stored = stored;
  }

  user(text: string, now: number): Promise<undefined> {
    return this.#take((session) => this.#agent.user(session, { text, now }));
  }

  judged(call: Hearing, { decision }: AgentVerdict): Promise<AgentVerdict | undefined> {
    if (decision === "confirm") this.#waiting.set(call.id, call);
    else this.#waiting.delete(call.id);
    return this.#take((session) => {
      const { answer, events } = this.#agent.admit(session, { ...call, assume: true });
      if (decision === "allow") return { answer, events };
      const refused = { ...call, arguments: answer.repair.ok ? answer.repair.value : call.arguments };
      return { answer, events: decision === "deny" ? this.#agent.refuse(session, refused).events : [] };
    });
  }

  withdrawn(id: string, now: number): Promise<undefined> {
    const call = { ...this.#waiting.get(id), id, now };
    this.#waiting.delete(id);
    return this.#take((session) => this.#agent.refuse(session, call));
  }

  /** What the enforced policy redacts must stay out of the store, whatever the shadow would keep. */
  settled(id: string, ending: Ending, _: Settlement, now: number): Promise<unknown> {
    return this.#take((session) => {
      const { redactors } = this.#enforced.tool(session.running(id)?.tool ?? "");
      const redacted = redactors && "result" in ending && { result: redactAll(asSent(ending.result), redactors) };
      return this.#agent.settle(session, { ...ending, ...redacted, id, now });
    });
  }

  /** Nothing that goes wrong with a shadow may touch the real call. */
  async #take<Answer>(step: (session: Session) => Answered<Answer>): Promise<Answer | undefined> {
    try {
      return await this.#stored.take(step);
    } catch {
      return undefined;
    }
  }
}
