import { Session } from "../../../runtime/agent/session.ts";
import type { Answered, SessionEvent } from "../../../runtime/agent/types.ts";
import { messageOf } from "../../system/errors.ts";
import { type Awaitable, andThen, isPending, orElse } from "../pipeline/pipeline.ts";
import type { News, SessionLog, Store } from "./store.ts";

/** A session's log could not be read or written. */
export class StoreError extends Error {
  override readonly name = "StoreError";

  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

const MAX_ATTEMPTS = 1000;

type Step<Answer> = (session: Session) => Answered<Answer>;

/** A session that keeps up with its log. Without a store, the session itself is all that there is. */
export class StoredSession {
  /** As it was at the last step. */
  session = new Session();
  readonly #log: SessionLog | undefined;
  /** Set for good by an event that cannot be applied, since the log has been read past it. */
  #damage: StoreError | undefined;
  #queue: Promise<unknown> | undefined;

  constructor(store: Store | undefined, id: string) {
    this.#log = store?.open(id);
  }

  /**
   * Works out a step from the whole log and appends its events, as one atomic act. It waits only if the store does.
   * If the store fails, the answer is `otherwise`'s; without that, it throws a `StoreError`.
   */
  take<Answer>(step: Step<Answer>, otherwise?: (error: StoreError) => Answer): Awaitable<Answer> {
    const log = this.#log;
    if (!log) return this.#commit(step(this.session));
    return orElse(
      () => this.#inTurn(log, step),
      (error) => {
        if (otherwise && error instanceof StoreError) return otherwise(error);
        throw error;
      },
    );
  }

  #inTurn<Answer>(log: SessionLog, step: Step<Answer>): Awaitable<Answer> {
    const taken = this.#queue ? this.#queue.then(() => this.#attempt(log, step)) : this.#attempt(log, step);
    if (isPending(taken)) {
      const leave = (): void => {
        if (this.#queue === queue) this.#queue = undefined;
      };
      const queue = taken.then(leave, leave);
      this.#queue = queue;
    }
    return taken;
  }

  #attempt<Answer>(log: SessionLog, step: Step<Answer>, attempts = 1): Awaitable<Answer> {
    if (attempts > MAX_ATTEMPTS) failStore(`other writers got to the session first, ${MAX_ATTEMPTS} times in a row`);
    const news = orElse(() => log.read(), failStore);
    return andThen(news, (read) => {
      this.#catchUp(read);
      const answered = step(this.session);
      const appending = answered.events.length === 0 || orElse(() => log.append(answered.events), failStore);
      return andThen(appending, (won) =>
        won === true ? this.#commit(answered) : this.#attempt(log, step, attempts + 1),
      );
    });
  }

  #catchUp({ events, restarted }: News): void {
    if (restarted) {
      this.session = new Session();
      this.#damage = undefined;
    }
    if (this.#damage) throw this.#damage;
    try {
      this.#apply(events);
    } catch (error) {
      this.#damage = new StoreError(error);
      throw this.#damage;
    }
  }

  #commit<Answer>({ answer, events }: Answered<Answer>): Answer {
    this.#apply(events);
    return answer;
  }

  #apply(events: readonly SessionEvent[]): void {
    for (const event of events) this.session.apply(event);
  }
}

function failStore(cause: unknown): never {
  throw new StoreError(cause);
}
