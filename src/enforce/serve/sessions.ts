import type { Sessions } from "../protocol/agent-calls.ts";
import { TooMany } from "../protocol/anchors.ts";
import { Conversation } from "../sessions/conversation.ts";
import { Expiry, type Store, type StoreOptions } from "../sessions/store.ts";
import { StoredSession } from "../sessions/stored-session.ts";

export interface SessionOptions extends StoreOptions {
  readonly store?: Store | undefined;
  /** How many are held in memory. */
  readonly maxSessions: number;
}

interface Held {
  readonly stored: StoredSession;
  usedAt: number;
}

/** The sessions that a server holds in memory. */
export function heldSessions({ store, maxSessions, expireAfterMs }: SessionOptions): Sessions {
  const expiry = new Expiry({ expireAfterMs });
  const held = new Map<string, Held>();

  /** A store can give a session back. Without one, to drop a session would be to reset its limits and marks. */
  function makeRoom(): void {
    if (expiry.isTimeToSweep()) for (const [id, { usedAt }] of held) if (expiry.isOver(usedAt)) held.delete(id);
    if (held.size < maxSessions) return;
    if (!store)
      throw new TooMany(`${maxSessions} sessions are open; end one, or serve with --store or a higher --max-sessions`);
    const idlestFirst = [...held].sort(([, a], [, b]) => a.usedAt - b.usedAt);
    // A tenth at a time, so that sorting is rare.
    for (const [id] of idlestFirst.slice(0, Math.ceil(maxSessions / 10))) held.delete(id);
  }

  function hold(id: string): StoredSession {
    let session = held.get(id);
    if (!session || expiry.isOver(session.usedAt)) {
      held.delete(id);
      makeRoom();
      session = { stored: new StoredSession(store, id), usedAt: 0 };
      held.set(id, session);
    }
    session.usedAt = Date.now();
    return session.stored;
  }

  return {
    open: (agent, session, now) =>
      new Conversation({ agent, session, now: now === undefined ? undefined : () => now }, hold(session)),
    end: (session) => held.delete(session),
  };
}
