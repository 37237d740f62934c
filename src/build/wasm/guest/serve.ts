// Runs inside the module, on QuickJS, where each step of JavaScript is dear: the usual calls take as few as they can.
import type { CommandPolicy } from "../../../../runtime/command/types.ts";
import type { Contract } from "../../../../runtime/contract/types.ts";
import { isObject } from "../../../../runtime/json.ts";
import type { Ruleset, Verdict } from "../../../../runtime/types.ts";
import { type Anchor, anchor } from "../../../../runtime/values/anchor.ts";
import { show } from "../../../../runtime/values/show.ts";
import { type Description, type Failure, type Request, WASM_ABI } from "../protocol.ts";
import { makeBuiltIns } from "./built-ins.ts";

type Target = Ruleset | Contract | CommandPolicy;
type Method = (request: Request) => string;

const REQUEST_KEYS = ["call", "input", "state", "anchor", "options"];
const REPAIR_OPTIONS = ["strict", "dropUnknown", "maxAttempts", "confidenceThreshold"];
const DECIDE_OPTIONS = ["mode", "cwd", "home", "source", "guarded", "project", "tmpdir", "writable", "shell", "files"];

const success = (result: unknown): string => `{"result":${JSON.stringify(result)}}`;
const failure = (code: Failure["code"], message: string): string => JSON.stringify({ error: { code, message } });

const YES = success(true);
const NO = success(false);

function requireKeys(object: object, known: readonly string[], what: string): void {
  const stranger = Object.keys(object).find((key) => !known.includes(key));
  if (stranger !== undefined) throw new TypeError(`Unknown ${what} "${show(stranger)}"; use ${known.join(", ")}`);
}

/** A misspelt option would leave a laxer default in force, so it is refused. */
function optionsOf(request: Request, known: readonly string[]): object | undefined {
  requireKeys(request, REQUEST_KEYS, "key");
  const { options } = request;
  if (options === undefined) return undefined;
  if (!isObject(options)) throw new TypeError("The options must be an object");
  requireKeys(options, known, "option");
  return options;
}

const anchors = new Map<unknown, Anchor>();
let lastAnchor = 0;

function stateOf(request: Request): unknown {
  if (request.anchor === undefined) return request.state;
  if (request.state !== undefined) throw new TypeError("Give a state or an anchor, not both");
  return anchors.get(request.anchor) ?? refuseAnchor(request);
}

function refuseAnchor(request: Request): never {
  throw new TypeError(`There is no anchor ${show(request.anchor)}`);
}

function addAnchor({ state }: Request): string {
  const anchored = anchor(state);
  const reply = success({ anchor: ++lastAnchor, hash: anchored.hash });
  anchors.set(lastAnchor, anchored);
  return reply;
}

/** Clean proposals share one verdict for each anchor, so its text is written once. */
function validator({ validate }: Ruleset): Method {
  const written = new WeakMap<Verdict, string>();
  return (request) => {
    const verdict = validate(request.input, stateOf(request));
    let reply = written.get(verdict);
    if (reply === undefined) {
      reply = success(verdict);
      if (verdict.valid && request.anchor !== undefined) written.set(verdict, reply);
    }
    return reply;
  };
}

function methodsOf(target: Target): Record<string, Method> {
  switch (target.kind) {
    case "ruleset": {
      const { check, guard } = target;
      return {
        check: (request) => (check(request.input, stateOf(request)) ? YES : NO),
        validate: validator(target),
        guard: (request) => success(guard(request.input, stateOf(request), optionsOf(request, REPAIR_OPTIONS))),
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
  }
}

/** What glue.wat needs, in the order in which it reads them. */
type Server = readonly [
  answer: (request: Request) => string,
  refuseText: (error: Error) => string,
  outOfMemory: string,
  outOfStack: string,
];

export function serve(policy: Readonly<Record<string, Target>>): Server {
  makeBuiltIns();
  const targets = Object.values(policy);
  const description: Description = {
    abi: WASM_ABI,
    exports: targets.map(({ kind, name, policyHash }) => ({ kind, name, policyHash })),
  };
  const methods = new Map<unknown, Method>([
    ["describe", () => success(description)],
    ["anchor", addAnchor],
    ["release", (request) => (anchors.delete(request.anchor) ? YES : refuseAnchor(request))],
  ]);
  for (const target of targets) {
    for (const [name, method] of Object.entries(methodsOf(target))) methods.set(`${target.name}.${name}`, method);
  }

  function refuseCall(): never {
    throw new TypeError(`A request is an object whose "call" is one of ${[...methods.keys()].join(", ")}`);
  }

  function answer(request: Request): string {
    try {
      return (methods.get(request?.call) ?? refuseCall)(request);
    } catch (error) {
      return failure("bad-request", (error as Error).message);
    }
  }

  return [
    answer,
    (error) => failure("bad-request", `The request is not JSON in UTF-8: ${error.message}`),
    failure("out-of-memory", "The policy ran out of memory"),
    failure("out-of-stack", "The policy ran out of stack"),
  ];
}
