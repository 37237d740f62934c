import { join } from "node:path";
import type { Session } from "../../../runtime/agent/session.ts";
import type { AgentVerdict, Answered, Ending, ToolFacts } from "../../../runtime/agent/types.ts";
import { stateFolder } from "../../system/folders.ts";
import { isOutOfRoom } from "../ledger/ledger.ts";
import { fileStore } from "../sessions/file-store.ts";
import { StoredSession, StoreError } from "../sessions/stored-session.ts";
import type { HookAgent } from "./agents.ts";
import type { HookEvent } from "./hosts/host.ts";
import type { CommonCall } from "./hosts/tools.ts";

export interface NamedCall extends CommonCall {
  readonly id: string;
  readonly state: unknown;
}

/** The tools for which the shipped agent leaves a mark. */
const canMark = ({ tool }: CommonCall): boolean => tool === "shell" || tool === "read";

export const mattersToShipped = (event: HookEvent): boolean =>
  event.kind === "call" || (event.kind === "result" && event.calls.some(canMark));

const NOTHING = { answer: undefined, events: [] };

/**
 * One agent's view of a conversation, kept between the hook's processes. The host does the asking and tells nobody the
 * answer, so a call that asks is not stored: it enters the session when its result shows that it ran.
 */
export class HookSession {
  readonly #judge: HookAgent;
  readonly #needsNoRoom: boolean;
  #stored: StoredSession;

  /** Without an id, nothing is remembered. With `needsNoRoom`, nor is anything on a full disk. */
  constructor(judge: HookAgent, id: string | undefined, needsNoRoom: boolean) {
    const store = id === undefined ? undefined : fileStore(join(stateFolder(), "sessions"));
    this.#judge = judge;
    this.#needsNoRoom = needsNoRoom;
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
      session.running(id) ? this.#judge.agent.refuse(session, { id, now }) : NOTHING,
    );
  }

  /** Gives what the model is told in place of the result, or else what to take out of it. */
  async settle(call: NamedCall, ending: Ending): Promise<{ withheld?: string; redactors?: ToolFacts["redactors"] }> {
    const { agent, isShipped } = this.#judge;
    if (isShipped && !canMark(call)) return {};
    await this.#take<unknown>((session, now) =>
      session.running(call.id) ? NOTHING : agent.admit(session, { ...call, now, assume: true }),
    );
    if (isShipped) return {};
    // Before the call, the host may have told more of the tool's name.
    const { redactors } = agent.tool(this.#stored.session.running(call.id)?.tool ?? call.tool);
    const settled = await this.#take((session, now) => agent.settle(session, { ...ending, id: call.id, now }));
    return settled.withheld ? { withheld: String(settled.result) } : { redactors };
  }

  async #take<Answer>(step: (session: Session, now: number) => Answered<Answer>): Promise<Answer> {
    const { run, isShipped } = this.#judge;
    try {
      return await this.#stored.take((session) => {
        const { answer, events } = run(() => step(session, Date.now()));
        // Storing only what is read keeps a long conversation's calls as quick as its first.
        return { answer, events: events.filter((event) => (isShipped ? "marks" in event : event.type !== "ask")) };
      });
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      if (!isOutOfRoom(error)) throw new Error(`${error.message}. A new conversation starts a new session`);
      if (!this.#needsNoRoom) throw new Error(`${error.message}. Free some space; \`df\`, \`du\` and \`ls\` still run`);
      this.#stored = new StoredSession(undefined, "");
      return this.#take(step);
    }
  }
}
