import { requireUnused, requireWaiting, type Session } from "../../../../runtime/agent/session.ts";
import type { Agent, Answered, SessionEvent } from "../../../../runtime/agent/types.ts";
import type { Sessions, Steps } from "../../../enforce/protocol/agent-calls.ts";
import { adopt } from "./adopt.ts";

interface Held {
  readonly events: SessionEvent[];
  /** Whether its requests give the time. If they do not, it stands still. */
  readonly isTimed: boolean;
  session: Session | undefined;
}

function stepsOf(agent: Agent, session: Session, log: SessionEvent[], now: number): Steps {
  function commit<Answer>({ answer, events }: Answered<Answer>): Answer {
    log.push(...events);
    for (const event of events) session.apply(event);
    return answer;
  }
  const stateFor = (tool = "", state: unknown): unknown =>
    state !== undefined && agent.tool(tool).readsState ? adopt(state) : state;

  return {
    user: (text) => commit(agent.user(session, { text, now })),
    admit(call) {
      const { id = String(session.length + 1), tool, state } = call;
      requireUnused(session, id);
      return { verdict: commit(agent.admit(session, { ...call, id, state: stateFor(tool, state), now })) };
    },
    approve: ({ id, state }) => ({
      verdict: commit(agent.approve(session, { id, state: stateFor(session.waiting.get(id)?.tool, state), now })),
    }),
    withdraw({ id, cleared }) {
      if (!cleared) requireWaiting(session, id);
      commit(agent.refuse(session, { id, now }));
    },
    settle: ({ id }, ending) => commit(agent.settle(session, { ...ending, id, now })),
  };
}

/** Sessions in the module's memory. The class is passed in so that a module with no agent need not carry it. */
export function guestSessions(Fold: typeof Session, timed: readonly string[]): Sessions & { distrustLast(): void } {
  const sessions = new Map<string, Held>();
  let last: Held | undefined;
  return {
    open(agent, id, now) {
      const isTimed = now !== undefined;
      if (!isTimed && timed.includes(agent.name))
        throw new TypeError(`A module has no clock, and ${agent.name} reads the time: give "now", in milliseconds`);
      last = sessions.get(id) ?? { events: [], isTimed, session: undefined };
      if (last.isTimed !== isTimed) throw new TypeError('Give "now" in every request of a session, or in none');
      sessions.set(id, last);
      last.session ??= new Fold(last.events);
      return stepsOf(agent, last.session, last.events, now ?? 0);
    },
    end(id) {
      last = undefined;
      sessions.get(id)?.session?.dropDerived();
      return sessions.delete(id);
    },
    /** After memory or stack has run out, an index may be half updated, so the session is folded again from its log. */
    distrustLast() {
      last?.session?.dropDerived();
      if (last) last.session = undefined;
    },
  };
}
