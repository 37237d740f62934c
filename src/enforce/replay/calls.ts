// A coding agent's recorded calls, as its hook would have seen them.
import { homedir } from "node:os";
import { claude } from "../hook/hosts/claude.ts";
import { commonCalls } from "../hook/hosts/host.ts";
import type { CommonCall } from "../hook/hosts/tools.ts";
import type { CallStep } from "./judge.ts";
import type { Transcript } from "./transcripts.ts";

/** Where the agent was started, and its user's home folder, which may be on another machine. */
export function foldersOf({ steps }: Transcript): { start: string; home: string } {
  const start = steps.find((step) => step?.cwd)?.cwd ?? process.cwd();
  const theirs = !start.startsWith(homedir()) && /^\/(?:(?:home|Users)\/[^/]+|root(?![^/]))/.exec(start)?.[0];
  return { start, home: theirs || homedir() };
}

type StateFor = (call: CommonCall) => unknown;

/** Gives a host's tools their common names, and each call the state that the hook would. */
export function callsIn(transcript: Transcript, hasState: boolean, stateFor: StateFor): (step: CallStep) => CallStep[] {
  const host = transcript.host ? claude : { tools: {}, mcpName: /(?!)/ };
  const { start } = foldersOf(transcript);
  const isGiven = hasState || transcript.state !== undefined;
  return (step) => {
    let calls: CommonCall[];
    try {
      calls = commonCalls(host, step.tool, step.arguments, step.cwd ?? start);
    } catch {
      // A model may write arguments that the host refuses. That must not cost the rest of the session.
      calls = [{ tool: step.tool, arguments: {} }];
    }
    return calls.map(
      (call): CallStep => ({ ...step, ...call, state: step.state ?? (isGiven ? undefined : stateFor(call)) }),
    );
  };
}
