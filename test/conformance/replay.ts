// Runs on every JavaScript target, so it imports nothing.
import type { Answered, Session } from "../../runtime/index.ts";
import type { Request } from "../../src/enforce/protocol/messages.ts";

type Methods = Record<string, (...args: unknown[]) => unknown>;

/** Makes requests of a JavaScript policy, without the dispatcher, and gives the text that a WebAssembly module should. */
export function replayer(policy: object, Fold: typeof Session): (request: string) => string {
  const sessions = new Map<unknown, Session>();

  function step(agent: Methods, method: string, { call: _, session: name, input, ...fields }: Request): unknown {
    const session = sessions.get(name) ?? new Fold();
    sessions.set(name, session);
    const given = { ...fields, text: input, arguments: input };
    const { answer = true, events } = (agent[method] as Methods[string])(session, given) as Answered<unknown>;
    for (const event of events) session.apply(event);
    return answer;
  }

  return (text) => {
    const request = JSON.parse(text) as Request;
    const { call, input, state, options } = request;
    const [name = "", method = ""] = call.split(".");
    const target = (policy as Record<string, Methods>)[name] ?? {};
    const rest = { decide: [{ ...(options as object), state }], repair: [options] }[method] ?? [state, options];
    return JSON.stringify({
      result: request.session ? step(target, method, request) : target[method]?.(input, ...rest),
    });
  };
}
