import { requireUnused, requireWaiting, type Session, UnknownCall } from "../../../runtime/agent/session.ts";
import { denial } from "../../../runtime/agent/tool-rules.ts";
import type { Agent, AgentVerdict, Answered, Ending, Proposed, Settlement } from "../../../runtime/agent/types.ts";
import { type Awaitable, andThen, type Judge, type Judged, orElse } from "../pipeline/pipeline.ts";
import type { Follower, Hearing } from "./follower.ts";
import { Shadow } from "./shadow.ts";
import type { Store } from "./store.ts";
import { StoredSession, StoreError } from "./stored-session.ts";

export interface ToolCall extends Proposed {
  /** In place of the conversation's `state`. */
  readonly state?: unknown;
}

/** Names a call that waits or runs. An earlier ruling on it will do. */
export interface Ticket {
  readonly id: string;
  readonly state?: unknown;
  readonly verdict?: AgentVerdict;
}

export interface CallRuling extends Judged, Ticket {
  readonly verdict: AgentVerdict;
  /** The verdict that a person said yes to, where the ticket had it. */
  readonly asked?: AgentVerdict | undefined;
  readonly shadow?: AgentVerdict | undefined;
}

export interface ConversationOptions {
  readonly agent: Agent;
  readonly session: string;
  /** Without one, the session lasts as long as this object. */
  readonly store?: Store | undefined;
  /** The state, or a function of `{ tool, arguments }` that gives it. It is called only if rules read state. */
  readonly state?: unknown;
  readonly now?: (() => number) | undefined;
  readonly shadow?: Agent | undefined;
  readonly recording?: Follower | undefined;
}

const STRICT = { strict: true };

const ignore = (): undefined => undefined;

/** The pipeline's judge for tool calls: an agent's steps, each taken on a stored session. */
export class Conversation implements Judge<ToolCall, CallRuling, Ticket, Ending, Settlement> {
  readonly #options: ConversationOptions;
  readonly #stored: StoredSession;
  readonly #shadow: Shadow | undefined;
  readonly #followers: readonly Follower[];
  readonly #now: () => number;
  /** Keeps ids apart from those of other processes, and of a session that has expired. */
  readonly #idPrefix = `${Math.random().toString(36).slice(2)}-`;
  #calls = 0;

  constructor(options: ConversationOptions, stored = new StoredSession(options.store, options.session)) {
    const { agent, shadow, store, session, recording, now = Date.now } = options;
    this.#options = options;
    this.#stored = stored;
    this.#shadow = shadow && new Shadow(shadow, agent, new StoredSession(store, `shadow\0${session}`));
    this.#followers = [this.#shadow, recording].filter((follower) => follower !== undefined);
    this.#now = now;
  }

  /** As it was at the last step. */
  get session(): Session {
    return this.#stored.session;
  }

  /** The same session under another policy. */
  judgedBy(agent: Agent): Conversation {
    return new Conversation({ ...this.#options, agent }, this.#stored);
  }

  /** With what others have added since. If the store fails, as it was at the last step. */
  async current(): Promise<Session> {
    await this.#stored.take(() => ({ answer: undefined, events: [] }), ignore);
    return this.session;
  }

  /** Whether the verdict on a call of this tool depends on the host's state. */
  readsState(tool: string): boolean {
    return this.#options.agent.tool(tool).readsState;
  }

  async user(text: string): Promise<void> {
    const now = this.#now();
    await this.#stored.take((session) => this.#options.agent.user(session, { text, now }));
    for (const follower of this.#followers) await follower.user(text, now);
  }

  admit(call: ToolCall): Awaitable<CallRuling> {
    const { tool, arguments: args = {}, id = this.#newId() } = call;
    if (typeof tool !== "string") throw new TypeError("a tool's name must be a string");
    return andThen(call.state ?? this.#stateFor(tool, args), (state) =>
      this.#rule({ id, tool, arguments: args, state, now: this.#now() }, call.id === undefined ? admit : admitAsNamed),
    );
  }

  /** Judges a call, and enters it, under `name()`, only if that is the `wanted` decision. Else it leaves no trace. */
  async admitIf(wanted: "confirm" | "deny", call: Proposed, name: () => string): Promise<CallRuling> {
    const { tool, arguments: args } = call;
    const hearing = { id: "", tool, arguments: args, state: await this.#stateFor(tool, args), now: this.#now() };
    const verdict = await this.#judge(hearing, (agent, session) => {
      const { answer } = admit(agent, session, hearing);
      if (answer.decision !== wanted) return { answer, events: [] };
      const named = admitAsNamed(agent, session, { ...hearing, id: name() });
      return named.answer.decision === wanted ? named : { ...named, events: [] };
    });
    return verdict.decision === wanted ? this.#tell({ ...hearing, id: verdict.id }, verdict) : rulingOf(verdict);
  }

  async approve({ id, state: given, verdict: asked }: Ticket): Promise<CallRuling> {
    const waiting = await this.#stored.take<Proposed | StoreError | undefined>(
      (session) => ({ answer: session.waiting.get(id), events: [] }),
      (error) => error,
    );
    if (waiting instanceof StoreError) return rulingOf(storeFailure({ id, tool: asked?.tool ?? "" }, waiting));
    if (!waiting) throw new UnknownCall(id, "waiting for approval");
    const { tool, arguments: args } = waiting;
    const state = await (given ?? this.#stateFor(tool, args));
    const ruling = await this.#rule({ id, tool, arguments: args, state, now: this.#now() }, approve);
    return ruling.cleared ? { ...ruling, decision: "confirm", asked } : ruling;
  }

  /** Denies a call for a reason of the host's own, and enters it as refused. */
  async refuse(call: Proposed, cause: string, errors: readonly string[]): Promise<CallRuling> {
    const { tool, arguments: args, id = this.#newId() } = call;
    const refused = { id, tool, arguments: args, now: this.#now() };
    await this.#stored.take((session) => this.#options.agent.refuse(session, refused), ignore);
    return denied(refused, cause, errors);
  }

  /** Enters as refused a call that waits or, if it is `cleared`, has not started. If the store fails, it stays as it is. */
  async withdraw({ id, cleared }: Ticket & Partial<Judged>): Promise<void> {
    const now = this.#now();
    await this.#stored.take((session) => {
      if (!cleared) requireWaiting(session, id);
      return this.#options.agent.refuse(session, { id, now });
    }, ignore);
    for (const follower of this.#followers) await follower.withdrawn(id, now);
  }

  settle({ id }: Ticket, ending: Ending): Awaitable<Settlement> {
    const now = this.#now();
    const end = "error" in ending ? { ...ending, id, now } : { id, result: ending.result, now };
    const step = (session: Session) => this.#options.agent.settle(session, end);
    // The call has run, so its result is not thrown away. It stays counted as running.
    const settling = this.#stored.take(step, (error) => {
      if (!this.session.running(id)) throw error;
      const { answer } = step(this.session);
      return { ...answer, warnings: [...answer.warnings, `The outcome was not stored: ${error.message}`] };
    });
    if (this.#followers.length === 0) return settling;
    return andThen(settling, async (settlement) => {
      for (const follower of this.#followers) await follower.settled(id, ending, settlement, now);
      return settlement;
    });
  }

  #newId(): string {
    return this.#idPrefix + ++this.#calls;
  }

  #stateFor(tool: string, args: unknown): Awaitable<unknown> {
    const { state, agent, shadow } = this.#options;
    if (typeof state !== "function") return state;
    if (agent.tool(tool).readsState) return loadState(state as StateLoader, agent, tool, args);
    if (!shadow?.tool(tool).readsState) return undefined;
    return orElse(() => loadState(state as StateLoader, shadow, tool, args), ignore);
  }

  #rule(call: Hearing, step: Step): Awaitable<CallRuling> {
    const judging = this.#judge(call, step);
    if (this.#followers.length === 0) return andThen(judging, rulingOf);
    return andThen(judging, (verdict) => this.#tell(call, verdict));
  }

  #judge(call: Hearing, step: Step): Awaitable<AgentVerdict> {
    return this.#stored.take(
      (session) => step(this.#options.agent, session, call),
      (error) => storeFailure(call, error),
    );
  }

  async #tell(call: Hearing, verdict: AgentVerdict): Promise<CallRuling> {
    const shadow = await this.#shadow?.judged(call, verdict);
    await this.#options.recording?.judged(call, verdict);
    return { ...rulingOf(verdict), shadow };
  }
}

type Step = (agent: Agent, session: Session, call: Hearing) => Answered<AgentVerdict>;

const admit: Step = (agent, session, call) => agent.admit(session, call);
const approve: Step = (agent, session, call) => agent.approve(session, call);

const admitAsNamed: Step = (agent, session, call) => {
  requireUnused(session, call.id);
  return agent.admit(session, call);
};

type StateLoader = (call: Proposed) => unknown;

/** The state is loaded for the arguments that will be judged: those that the tool's contract has repaired. */
function loadState(load: StateLoader, agent: Agent, tool: string, args: unknown): Awaitable<unknown> {
  const repair = agent.tool(tool).contract?.repair(args, STRICT) ?? { ok: true, value: args };
  return repair.ok ? load({ tool, arguments: repair.value }) : undefined;
}

const rulingOf = (verdict: AgentVerdict): CallRuling => ({
  id: verdict.id,
  decision: verdict.decision,
  cleared: verdict.valid,
  verdict,
});

type Named = Pick<Hearing, "id" | "tool">;

/** A denial that no policy gave, so it has no hashes. */
export function denied({ id, tool }: Named, cause: string, errors: readonly string[]): CallRuling {
  const { verdict, repair } = denial(cause, errors);
  return rulingOf({ ...verdict, repair, id, tool, stateHash: "", policyHash: "" } as AgentVerdict);
}

/** The cause, which can name a path or a server, is for the host and not for the model. */
function storeFailure(call: Named, { message }: StoreError): AgentVerdict {
  const { verdict } = denied(call, "store", ["The session cannot be read or stored, so no call can be made now"]);
  return { ...verdict, details: [message] };
}
