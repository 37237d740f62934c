import { join } from "node:path";
import type { Session } from "../../../runtime/agent/session.ts";
import type { AgentVerdict, Answered, Ending, Settlement } from "../../../runtime/agent/types.ts";
import { explained } from "../../system/errors.ts";
import { stateFolder } from "../../system/folders.ts";
import { fileStore } from "../sessions/file-store.ts";
import { StoredSession } from "../sessions/stored-session.ts";
import type { HookAgent } from "./agents.ts";
import type { CommonCall } from "./hosts/tools.ts";

export interface NamedCall extends CommonCall {
  readonly id: string;
  readonly state: unknown;
}

/**
 * One agent's view of a conversation, kept between the hook's processes. The host does the asking and tells nobody the
 * answer, so a call that asks is not stored: it enters the session when its result shows that it ran.
 */
export class HookSession {
  readonly #judge: HookAgent;
  readonly #stored: StoredSession;

  /** Without an id, nothing is remembered. */
  constructor(judge: HookAgent, id: string | undefined) {
    const store = id === undefined ? undefined : fileStore(join(stateFolder(), "sessions"));
    this.#judge = judge;
    this.#stored = new StoredSession(store, [id, judge.besides].join("\0"));
  }

  async user(text: string): Promise<void> {
    if (!this.#judge.isShipped) await this.#take((session, now) => this.#judge.agent.user(session, { text, now }));
  }

  /** With `assume`, the call enters the session whatever the verdict. */
  admit(call: NamedCall, assume = false): Promise<AgentVerdict> {
    return this.#take((session, now) => this.#judge.agent.admit(session, { ...call, now, assume }));
  }

  /** For a call that was allowed, and will not run after all. */
  async withdraw({ id }: NamedCall): Promise<void> {
    await this.#take((session, now) =>
      session.running(id) ? this.#judge.agent.refuse(session, { id, now }) : { answer: undefined, events: [] },
    );
  }

  /** Undefined if the agent has nothing to say about results. */
  async settle(call: NamedCall, ending: Ending): Promise<Settlement | undefined> {
    const { agent, isShipped } = this.#judge;
    if (isShipped && call.tool !== "shell" && call.tool !== "read") return undefined;
    await this.#take<unknown>((session, now) =>
      session.running(call.id)
        ? { answer: undefined, events: [] }
        : agent.admit(session, { ...call, now, assume: true }),
    );
    return isShipped ? undefined : this.#take((session, now) => agent.settle(session, { ...ending, id: call.id, now }));
  }

  async #take<Answer>(step: (session: Session, now: number) => Answered<Answer>): Promise<Answer> {
    const { run, isShipped } = this.#judge;
    return this.#stored.take(
      (session) => {
        const { answer, events } = run(() => step(session, Date.now()));
        // Storing only what is read keeps a long conversation's calls as quick as its first.
        return { answer, events: events.filter((event) => (isShipped ? "marks" in event : event.type !== "ask")) };
      },
      (error) => {
        throw explained("this conversation's record is needed (a new conversation starts a new one)", error);
      },
    );
  }
}
