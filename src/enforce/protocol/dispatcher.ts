// This also runs inside a WebAssembly module, on QuickJS, where each step of JavaScript is dear: the usual calls take
// as few as they can, and nothing waits unless a store does.
import type { Agent } from "../../../runtime/agent/types.ts";
import type { CommandPolicy } from "../../../runtime/command/types.ts";
import type { Contract } from "../../../runtime/contract/types.ts";
import { messageOf } from "../../../runtime/fault.ts";
import type { Ruleset, Verdict } from "../../../runtime/types.ts";
import { agentMethods, type Method, type Sessions } from "./agent-calls.ts";
import type { Anchors } from "./anchors.ts";
import { nameIn, optionsOf } from "./fields.ts";
import { ABI, type Description, type Failure, failure, success } from "./messages.ts";

export type Target = Ruleset | Contract | CommandPolicy | Agent;

/** What requests leave behind. It can outlast a policy. */
export interface Host {
  readonly anchors: Anchors;
  readonly sessions: Sessions;
}

const REPAIR_OPTIONS = ["strict", "dropUnknown", "maxAttempts", "confidenceThreshold"];
const DECIDE_OPTIONS = ["mode", "cwd", "home", "source", "guarded", "project", "tmpdir", "writable", "shell", "files"];

const CODES: Readonly<Record<string, Failure["code"]>> = { TooMany: "too-many", StoreError: "unavailable" };

const YES = success(true);
const NO = success(false);

const refusal = (error: unknown): string => failure(CODES[(error as Error)?.name] ?? "bad-request", messageOf(error));

/** Clean proposals share one verdict for each anchor, so its text is written once. */
function validator({ validate }: Ruleset, { hashedStateOf }: Anchors): Method {
  const written = new WeakMap<Verdict, string>();
  return (request) => {
    const verdict = validate(request.input, hashedStateOf(request));
    let reply = written.get(verdict);
    if (reply === undefined) {
      reply = success(verdict);
      if (verdict.valid && request.anchor !== undefined) written.set(verdict, reply);
    }
    return reply;
  };
}

function methodsOf(target: Target, { anchors, sessions }: Host): Record<string, Method> {
  const { stateOf, hashedStateOf } = anchors;
  switch (target.kind) {
    case "ruleset": {
      const { check, guard } = target;
      return {
        check: (request) => (check(request.input, stateOf(request)) ? YES : NO),
        validate: validator(target, anchors),
        guard: (request) => success(guard(request.input, hashedStateOf(request), optionsOf(request, REPAIR_OPTIONS))),
      };
    }
    case "contract":
      return {
        is: (request) => (target.is(request.input) ? YES : NO),
        repair: (request) => success(target.repair(request.input, optionsOf(request, REPAIR_OPTIONS))),
      };
    case "commands":
      return {
        decide: (request) =>
          success(
            target.decide(request.input as string, { ...optionsOf(request, DECIDE_OPTIONS), state: stateOf(request) }),
          ),
      };
    case "agent":
      return agentMethods(target, sessions, anchors);
  }
}

/** Gives the text of the reply to any value that was read as a request. It never throws or rejects. */
export function dispatcher(targets: readonly Target[], host: Host): Method {
  const description: Description = {
    abi: ABI,
    exports: targets.map(({ kind, name, policyHash }) => ({ kind, name, policyHash })),
  };
  const methods = new Map<unknown, Method>([
    ["describe", () => success(description)],
    ["anchor", (request) => success(host.anchors.add(request))],
    ["release", (request) => success(host.anchors.release(request))],
    ["end", (request) => success(host.sessions.end(nameIn(request, "session")))],
  ]);
  for (const target of targets) {
    for (const [name, method] of Object.entries(methodsOf(target, host))) methods.set(`${target.name}.${name}`, method);
  }

  function refuseCall(): never {
    throw new TypeError(`A request is an object whose "call" is one of ${[...methods.keys()].join(", ")}`);
  }

  return (request) => {
    try {
      const reply = (methods.get(request?.call) ?? refuseCall)(request);
      return typeof reply === "string" ? reply : reply.catch(refusal);
    } catch (error) {
      return refusal(error);
    }
  };
}
