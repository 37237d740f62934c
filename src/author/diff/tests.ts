import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import type { Program } from "../../../compiler/ir/program.ts";
import { runTests } from "../../../compiler/run-tests.ts";
import type { Externs } from "../../../runtime/types.ts";
import type { Budget } from "./budget.ts";
import { unique } from "./evidence.ts";
import { commandInput, isCommand, type Judge } from "./judge.ts";

/** The part of a declaration's time that may go to running tests. */
const SHARE = 0.3;

/** What the tests of some files ask of each declaration. A file's tests are run once, when they are first needed. */
export class Tests {
  readonly #programs: readonly Program[];
  readonly #externs: Externs;
  readonly #runs = new Map<Program, [name: string, input: unknown, context: unknown][]>();

  constructor(programs: readonly Program[], externs: Externs) {
    const textOf = ({ tests, declarations }: Program): string =>
      JSON.stringify([tests, declarations.filter(({ kind }) => kind === "const")], (key, value) =>
        key === "span" ? undefined : value,
      );
    // Most files have the same tests in both versions.
    this.#programs = [
      ...new Map(programs.filter(({ tests }) => tests.length > 0).map((it) => [textOf(it), it])).values(),
    ];
    this.#externs = externs;
  }

  inputsFor(old: Judge, current: Judge, budget: Budget): Input[] {
    const names = [old.declaration.name, current.declaration.name];
    const until = budget.left * (1 - SHARE);
    const runs = this.#programs
      .filter(({ declarations }) => declarations.some(({ name }) => names.includes(name)))
      .flatMap((program) => this.#runs.get(program) ?? (budget.left > until ? this.#run(program) : []));
    const inputs = runs.flatMap(([name, proposal, context]) => {
      if (!names.includes(name)) return [];
      if (current.declaration.kind !== "commands") return { proposal, state: context } as Input;
      return isCommand(proposal) ? commandInput(proposal, context) : [];
    });
    return unique(inputs);
  }

  #run(program: Program) {
    const runs: [string, unknown, unknown][] = [];
    this.#runs.set(program, runs);
    runTests(program, { externs: this.#externs, onRun: (...run) => runs.push(run) });
    return runs;
  }
}
