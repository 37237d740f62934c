import { asSent } from "../../../runtime/agent/results.ts";
import type { AgentVerdict, Ending, Settlement } from "../../../runtime/agent/types.ts";
import { messageOf } from "../../../runtime/fault.ts";
import type { GuardResult } from "../../../runtime/types.ts";
import type { Connection } from "./connection.ts";

export interface WasmSessionOptions {
  /** For the steps that are given none. */
  readonly state?: unknown;
  readonly now?: () => number;
}

/** The steps of `toolGuard`, without the waiting. */
export interface WasmSession {
  user(text: string): void;
  admit(tool: string, args?: unknown, state?: unknown): AgentVerdict;
  approve(id: string, state?: unknown): AgentVerdict;
  refuse(id: string): void;
  withdraw(id: string): void;
  settle(id: string, ending: Ending): Settlement;
  /** Forgets the session, with its limits and marks. */
  end(): void;
}

function asJson(ending: Ending): Ending {
  const { result, error } = ending;
  if (error === undefined && ("result" in ending || !("error" in ending))) return { result: asSent(result) };
  return { error: error instanceof Error ? messageOf(error) : asSent(error) };
}

export function openSession(
  connection: Connection,
  agent: string,
  session: string,
  { state: usualState, now = Date.now }: WasmSessionOptions,
  refuse: (error: Error) => GuardResult,
): WasmSession {
  const step = (name: string, fields: object, state?: unknown): unknown =>
    connection.call(`${agent}.${name}`, { session, now: now(), ...fields }, state);

  function judge(name: string, fields: { id?: string; tool?: string; input?: unknown }, state: unknown): AgentVerdict {
    try {
      return step(name, fields, state) as AgentVerdict;
    } catch (error) {
      return { ...refuse(error as Error), id: fields.id ?? "", tool: fields.tool ?? "" };
    }
  }

  return {
    user: (input) => void step("user", { input }),
    admit: (tool, input, state = usualState) => judge("admit", { tool, input }, state),
    approve: (id, state = usualState) => judge("approve", { id }, state),
    refuse: (id) => void step("refuse", { id }),
    withdraw: (id) => void step("withdraw", { id }),
    settle: (id, ending) => step("settle", { id, ...asJson(ending) }) as Settlement,
    end: () => connection.end(session),
  };
}
