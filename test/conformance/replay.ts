// Runs on every JavaScript target, so it imports nothing.
import type { Request } from "../../src/enforce/protocol/messages.ts";

type Exports = Record<string, Record<string, (...args: unknown[]) => unknown>>;

/** Makes a request of a JavaScript policy, and gives the text that a WebAssembly module should. */
export function replay(policy: object, request: string): string {
  const { call, input, state, options } = JSON.parse(request) as Request;
  const [name = "", method = ""] = call.split(".");
  const rest = { decide: [{ ...(options as object), state }], repair: [options] }[method] ?? [state, options];
  return JSON.stringify({ result: (policy as Exports)[name]?.[method]?.(input, ...rest) });
}
