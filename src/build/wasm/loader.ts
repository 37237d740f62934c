import type { CommandPolicy, DecideOptions, Decision } from "../../../runtime/command/types.ts";
import { crashed } from "../../../runtime/contract/report.ts";
import type { RepairOptions, RepairReport } from "../../../runtime/contract/types.ts";
import { feedback } from "../../../runtime/feedback.ts";
import type { GuardResult, Ruleset, Verdict } from "../../../runtime/types.ts";
import { show, showThrown } from "../../../runtime/values/show.ts";
import { ABI, type Description, type Export } from "../../enforce/protocol/messages.ts";
import { Connection, Exhausted } from "./connection.ts";
import { compileModule } from "./instance.ts";
import { openSession, type WasmSession, type WasmSessionOptions } from "./session.ts";

export { anchor } from "../../../runtime/values/anchor.ts";
export type { WasmSession, WasmSessionOptions };

/** Those that are not functions, and so can be sent to a module. */
export type WasmRepairOptions = Omit<RepairOptions, "strategies" | "history">;

/** The names in a module are not known to TypeScript, so each offers the methods of every kind. */
export interface WasmExport extends Export, Pick<Ruleset, "check" | "validate">, Pick<CommandPolicy, "decide"> {
  guard(textOrValue: unknown, state?: unknown, options?: WasmRepairOptions): GuardResult;
  is(value: unknown): boolean;
  repair(textOrValue: unknown, options?: WasmRepairOptions): RepairReport;
  /** One conversation under an agent. It stays in the module's memory until its `end`. */
  session(id: string, options?: WasmSessionOptions): WasmSession;
}

function refusedVerdict({ name, policyHash }: Export, error: Error): Verdict & { decision: "deny"; valid: false } {
  const errors = [
    `The proposal could not be evaluated: ${error instanceof Exhausted ? show(error.message) : "it or the state is not plain data"}`,
  ];
  return {
    decision: "deny",
    valid: false,
    failed: [name],
    errors,
    warnings: [],
    results: [{ rule: name, status: "error", messages: errors }],
    feedback: feedback("deny", errors),
    stateHash: "",
    policyHash,
    details: [showThrown(error)],
  };
}

function refusedCommand({ policyHash }: Export, error: Error, { mode = "balanced" }: DecideOptions): Decision {
  // As in the library, a wrong argument is the caller's fault.
  if (!(error instanceof Exhausted)) throw error;
  const reason = { rule: "too-large", message: error.message, part: "", start: 0, end: 0, decision: "deny" } as const;
  return { decision: "deny", score: 0, level: "none", categories: [], reasons: [reason], mode, policyHash };
}

function methodsOf(target: Export, connection: Connection): Partial<WasmExport> {
  function method<Result>(name: string, refuse: (error: Error, options?: object) => Result) {
    const call = `${target.name}.${name}`;
    return (input: unknown, state?: unknown, options?: object): Result => {
      try {
        return connection.call(call, { input, options }, state) as Result;
      } catch (error) {
        return refuse(error as Error, options);
      }
    };
  }

  switch (target.kind) {
    case "ruleset": {
      const [check, validate] = [
        method("check", () => false),
        method("validate", (error) => refusedVerdict(target, error)),
      ];
      return {
        check: (proposal, state) => check(proposal, state),
        validate: (proposal, state) => validate(proposal, state),
        guard: method("guard", (error) => ({ ...refusedVerdict(target, error), repair: crashed(error) })),
      };
    }
    case "contract": {
      const [is, repair] = [method("is", () => false), method("repair", crashed)];
      return { is: (value) => is(value), repair: (input, options) => repair(input, undefined, options) };
    }
    case "commands": {
      const decide = method("decide", (error, options = {}) => refusedCommand(target, error, options));
      return { decide: (command, { state, ...options } = {}) => decide(command, state, options) };
    }
    case "agent": {
      const refuse = (error: Error): GuardResult => ({ ...refusedVerdict(target, error), repair: crashed(error) });
      return { session: (id, options = {}) => openSession(connection, target.name, id, options, refuse) };
    }
  }
}

/**
 * Starts a module that `shield build --target wasm` wrote, from its bytes or as a `WebAssembly.Module`. The result
 * has one property per ruleset, contract, command policy and agent; give `Names` to type them.
 */
export async function loadWasm<Names extends string = string>(
  source: Uint8Array | ArrayBuffer | object,
): Promise<Readonly<Record<Names, WasmExport>>> {
  const connection = new Connection(await compileModule(source));
  const { abi, exports } = connection.call("describe") as Description;
  if (abi !== ABI) throw new Error(`This module has ABI ${abi}, but the loader has ${ABI}. Build it again.`);
  const entries = exports.map((target) => [
    target.name,
    Object.freeze({ ...target, ...methodsOf(target, connection) }),
  ]);
  return Object.freeze(Object.setPrototypeOf(Object.fromEntries(entries), null));
}
