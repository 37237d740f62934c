import type { Agent, AgentVerdict, Ending, Proposed, Settlement } from "../../../runtime/agent/types.ts";
import { type Awaitable, andThen } from "../pipeline/pipeline.ts";
import type { Anchors } from "./anchors.ts";
import { nameIn, requireKeys } from "./fields.ts";
import { type Request, success } from "./messages.ts";

type Ruling = Awaitable<{ readonly verdict: AgentVerdict }>;

/** One session under one agent: as much of a `Conversation` as requests use. */
export interface Steps {
  user(text: string): Awaitable<void>;
  admit(call: Proposed & { readonly state: unknown }): Ruling;
  approve(ticket: { readonly id: string; readonly state: unknown }): Ruling;
  withdraw(ticket: { readonly id: string; readonly cleared: boolean }): Awaitable<void>;
  settle(ticket: { readonly id: string }, ending: Ending): Awaitable<Settlement>;
}

export interface Sessions {
  /** `now` is the request's own time, if it gave one. */
  open(agent: Agent, session: string, now: number | undefined): Steps;
  /** Frees the memory that a session takes. False if it took none. */
  end(session: string): boolean;
}

export type Method = (request: Request) => Awaitable<string>;

const done = (): string => success(true);
const verdictOf = ({ verdict }: Awaited<Ruling>): string => success(verdict);

/** Many languages write a field that is not set as `null`. */
function endingOf({ result, error }: Request): Ending {
  if (error === undefined || (error === null && result !== undefined)) return { result };
  if (result !== undefined && result !== null) throw new TypeError("Give a result or an error, not both");
  return { error };
}

export function agentMethods(agent: Agent, sessions: Sessions, { stateOf }: Anchors): Record<string, Method> {
  /** `read` refuses a bad request before any session is opened for it. */
  function method<Given, Answer>(
    keys: readonly (keyof Request)[],
    read: (request: Request) => Given,
    take: (steps: Steps, given: Given) => Awaitable<Answer>,
    write: (answer: Answer) => string,
  ): Method {
    const known = ["call", "session", "now", ...keys];
    return (request) => {
      requireKeys(request, known);
      const { now } = request;
      if (now !== undefined && typeof now !== "number") throw new TypeError('"now" must be milliseconds since 1970');
      const given = read(request);
      return andThen(take(sessions.open(agent, nameIn(request, "session"), now), given), write);
    };
  }

  const ticketOf = (request: Request) => ({ id: nameIn(request, "id"), state: stateOf(request) });
  const callOf = (request: Request) => ({
    tool: nameIn(request, "tool"),
    arguments: request.input,
    state: stateOf(request),
    ...(request.id !== undefined && { id: nameIn(request, "id") }),
  });
  const endOf = (request: Request) => ({ ticket: ticketOf(request), ending: endingOf(request) });

  return {
    user: method(["input"], messageOf, (steps, text) => steps.user(text), done),
    admit: method(["tool", "input", "id", "state", "anchor"], callOf, (steps, call) => steps.admit(call), verdictOf),
    approve: method(["id", "state", "anchor"], ticketOf, (steps, ticket) => steps.approve(ticket), verdictOf),
    refuse: method(["id"], ticketOf, (steps, { id }) => steps.withdraw({ id, cleared: false }), done),
    withdraw: method(["id"], ticketOf, (steps, { id }) => steps.withdraw({ id, cleared: true }), done),
    settle: method(["id", "result", "error"], endOf, (steps, end) => steps.settle(end.ticket, end.ending), success),
  };
}

function messageOf({ input }: Request): string {
  if (typeof input !== "string") throw new TypeError('"input" must be the text of the message');
  return input;
}
