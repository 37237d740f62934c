import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import type { Version } from "../../../compiler/analyze/outline.ts";
import { emitModule, instantiate } from "../../../compiler/emit/index.ts";
import { indexDeclarations, type Program } from "../../../compiler/ir/program.ts";
import { runTests } from "../../../compiler/run-tests.ts";
import { STRICTNESS } from "../../../runtime/command/levels.ts";
import type { Externs, Outcome } from "../../../runtime/index.ts";
import { isObject, type Json } from "../../../runtime/json.ts";
import type { PolicyExport } from "../../library/compile.ts";
import type { Direction, Example } from "./change.ts";

export interface Ruling {
  readonly decision: Outcome;
  readonly rules: readonly string[];
  /** How many rules could not be evaluated. */
  readonly errors?: number;
}

export const directionOf = ({ before, after }: Example): Direction =>
  STRICTNESS[after] < STRICTNESS[before] ? "looser" : "stricter";

export const isCommand = (value: unknown): value is string | string[] =>
  typeof value === "string" || (Array.isArray(value) && value.every((word) => typeof word === "string"));

/** A command's `state` travels among its options. */
export function commandInput(command: Json, context: unknown): Input {
  const { state, ...options } = isObject(context) ? context : {};
  return { proposal: command, state: state as Json, options: Object.keys(options).length > 0 ? options : undefined };
}

/** One version of a ruleset, a contract or a command policy, as the code that a build would give. */
export class Judge implements Version {
  readonly declarations: Version["declarations"];
  readonly declaration: Version["declaration"];
  /** The extern functions that were called, but not supplied. */
  readonly lacking = new Set<string>();
  readonly #program: Program;
  readonly #externs: Externs;
  #compiled: PolicyExport | undefined;
  #isSpoiled = false;

  constructor(program: Program, id: string, externs: Externs) {
    this.#program = program;
    this.declarations = indexDeclarations(program.declarations);
    this.declaration = this.declarations.declaration(id) as Version["declaration"];
    const standIn = (name: string) => (): void => {
      this.lacking.add(name);
      this.#isSpoiled = true;
    };
    const names = program.declarations.flatMap(({ kind, name }) => (kind === "extern" ? name : []));
    this.#externs = { ...Object.fromEntries(names.map((name) => [name, standIn(name)])), ...externs };
  }

  /** Undefined if the decision would rest on an extern function that was not supplied. */
  rule(input: Input): Ruling | undefined {
    this.#isSpoiled = false;
    const ruling = this.#run(input);
    return this.#isSpoiled ? undefined : ruling;
  }

  /** What the file's own tests ask of this declaration. */
  testInputs(): Input[] {
    const inputs: Input[] = [];
    const { name, kind } = this.declaration;
    const onRun = (target: string, proposal: unknown, context: unknown): void => {
      if (target !== name) return;
      if (kind !== "commands") inputs.push({ proposal, state: context } as Input);
      else if (isCommand(proposal)) inputs.push(commandInput(proposal, context));
    };
    runTests(this.#program, { externs: this.#externs, onRun });
    return inputs;
  }

  #run({ proposal, state, options }: Input): Ruling {
    this.#compiled ??= this.#compile();
    const target = this.#compiled;
    if (target.kind === "contract") return { decision: target.is(proposal) ? "allow" : "deny", rules: [] };
    if (target.kind === "ruleset") {
      const { decision, failed, results } = target.validate(proposal, state);
      return { decision, rules: failed, errors: results.filter(({ status }) => status === "error").length };
    }
    if (target.kind === "agent") throw new TypeError(`${target.name} is an agent, which judges no single input`);
    const { decision, reasons } = target.decide(proposal as string, { ...options, state });
    return { decision, rules: [...new Set(reasons.flatMap((it) => (it.decision === decision ? it.rule : [])))] };
  }

  #compile(): PolicyExport {
    const { id, name } = this.declaration;
    const target = instantiate(emitModule({ ...this.#program, exports: [id] }))[name] as PolicyExport;
    return target.kind === "contract" ? target : target.with({ externs: this.#externs });
  }
}

/** Runs both versions on an input. */
export function tryInput(old: Judge, current: Judge, input: Input): Example | "same" | "unknown" {
  const [before, after] = [old.rule(input), current.rule(input)];
  if (!before || !after) return "unknown";
  if (before.decision === after.decision) return "same";
  const { rules } = STRICTNESS[before.decision] > STRICTNESS[after.decision] ? before : after;
  return { ...input, before: before.decision, after: after.decision, rules };
}
