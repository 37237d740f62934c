import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import type { Version } from "../../../compiler/analyze/outline.ts";
import { watchConditions } from "../../../compiler/conditions.ts";
import { emitModule, instantiate } from "../../../compiler/emit/index.ts";
import { printExpr } from "../../../compiler/ir/print.ts";
import { indexDeclarations, type Program } from "../../../compiler/ir/program.ts";
import { STRICTNESS } from "../../../runtime/command/levels.ts";
import type { Externs, Outcome, Verdict } from "../../../runtime/index.ts";
import { isObject, type Json } from "../../../runtime/json.ts";
import type { PolicyExport } from "../../library/compile.ts";
import type { Example } from "./change.ts";
import { type Conduct, converse, effectsOf } from "./conversation.ts";

export interface Ruling {
  readonly decision: Outcome;
  readonly rules: readonly string[];
  /** How many rules could not be evaluated, and how many of a conversation's earlier calls were denied. */
  readonly flaws: number;
  readonly conduct?: Conduct;
}

export const isCommand = (value: unknown): value is string | string[] =>
  typeof value === "string" || (Array.isArray(value) && value.every((word) => typeof word === "string"));

/** A command's `state` travels among its options. */
export function commandInput(command: Json, context: unknown): Input {
  const { state, ...options } = isObject(context) ? context : {};
  return { proposal: command, state: state as Json, options: Object.keys(options).length > 0 ? options : undefined };
}

function rulingOf(
  { decision, failed, results }: Pick<Verdict, "decision" | "failed" | "results">,
  conduct?: Conduct,
): Ruling {
  const errors = results.filter(({ status }) => status === "error").length;
  return { decision, rules: failed, flaws: errors + (conduct?.denied.length ?? 0), conduct };
}

function run(target: PolicyExport, input: Input): Ruling | undefined {
  const { proposal, state, options } = input;
  if (target.kind === "contract") return { decision: target.is(proposal) ? "allow" : "deny", rules: [], flaws: 0 };
  if (target.kind === "ruleset") return rulingOf(target.validate(proposal, state));
  if (target.kind === "agent") {
    const talk = converse(target, input);
    return talk && rulingOf(talk.verdict, talk.conduct);
  }
  const { decision, reasons } = target.decide(proposal as string, { ...options, state });
  return {
    decision,
    rules: [...new Set(reasons.flatMap((it) => (it.decision === decision ? it.rule : [])))],
    flaws: 0,
  };
}

/** One version of a declaration, as the code that a build would give. */
export class Judge implements Version {
  readonly declarations: Version["declarations"];
  readonly declaration: Version["declaration"];
  /** The extern functions that were called, but not supplied. */
  readonly lacking = new Set<string>();
  readonly #program: Program;
  readonly #externs: Externs;
  #plain: PolicyExport | undefined;
  #watched: PolicyExport | undefined;
  #reached = new Set<string>();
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

  /** Undefined if the decision would rest on an extern function that was not supplied, or if it is no input. */
  rule(input: Input): Ruling | undefined {
    this.#plain ??= this.#compile(this.#program, {});
    return this.#run(this.#plain, input);
  }

  /** Also tells what each condition that was reached gave, and which rules objected, in words that versions share. */
  watch(input: Input): (Ruling & { readonly reached: ReadonlySet<string> }) | undefined {
    if (!this.#watched) {
      const { program, conditions, externs } = watchConditions(this.#program, ({ kind }) => kind !== "commands");
      const labels = conditions.map(({ expr }) =>
        ["false ", "true "].map((truth) => truth + printExpr(expr, this.declarations)),
      );
      this.#watched = this.#compile(
        program,
        externs((condition, truth) => this.#reached.add(labels[condition]?.[Number(truth)] as string)),
      );
    }
    const reached = new Set<string>();
    this.#reached = reached;
    const ruling = this.#run(this.#watched, input);
    if (!ruling) return undefined;
    for (const outcome of [ruling.decision, ...ruling.rules]) reached.add(outcome);
    return { ...ruling, reached };
  }

  #run(target: PolicyExport, input: Input): Ruling | undefined {
    this.#isSpoiled = false;
    const ruling = run(target, input);
    return this.#isSpoiled ? undefined : ruling;
  }

  #compile(program: Program, externs: Externs): PolicyExport {
    const { id, name } = this.declaration;
    const target = instantiate(emitModule({ ...program, exports: [id] }))[name] as PolicyExport;
    return target.kind === "contract" ? target : target.with({ externs: { ...this.#externs, ...externs } });
  }
}

/** How two rulings on an input differ: in one direction, or for a call that both let through in up to two. */
export function differences(input: Input, old: Ruling, current: Ruling): Example[] {
  const [before, after] = [old.decision, current.decision];
  // A conversation in which only one version denies an earlier call would not have gone on alike.
  if (old.conduct?.denied.join() !== current.conduct?.denied.join()) return [];
  if (before !== after) {
    const isLooser = STRICTNESS[after] < STRICTNESS[before];
    return [
      { ...input, direction: isLooser ? "looser" : "stricter", before, after, rules: (isLooser ? old : current).rules },
    ];
  }
  if (!old.conduct || !current.conduct || before === "deny") return [];
  return effectsOf(old.conduct, current.conduct).map((effect) => ({ ...input, ...effect, before, after, rules: [] }));
}

/** Runs both versions on an input. Undefined if either cannot tell. */
export function tryInput(old: Judge, current: Judge, input: Input): Example[] | undefined {
  const [before, after] = [old.rule(input), current.rule(input)];
  return before && after && differences(input, before, after);
}
