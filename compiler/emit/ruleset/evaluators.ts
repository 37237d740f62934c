import { data, type Js, join, js, lines, record } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import type { CommandPolicy } from "../../ir/commands.ts";
import type { Graph } from "../../optimize/graph.ts";
import type { Skips, Step } from "../../optimize/steps.ts";
import { emitCommandPolicy } from "../commands.ts";
import { Block, Frame } from "../expression/block.ts";
import { StateRecord } from "../expression/state.ts";

/** V8 gives up on optimising a very long function, so the steps are spread over several. */
const STATEMENTS_PER_FUNCTION = 1_000;

/** Adds a step's statements. `onError` sets what ends the function at an error that the step does not handle. */
export type Part = (block: Block, onError: (statement: Js) => void) => void;

const range = ({ from, to }: Skips): number[] => [from, to];

/** What a report needs to know of a step. */
export const describeStep = (step: Step): Js =>
  record({
    name: step.name,
    kind: step.kind === "contract" ? "contract" : step.rule.severity,
    skips: step.skips && data(range(step.skips)),
    stops: step.stops.length > 0 ? data(step.stops.map(range)) : undefined,
  });

/** The functions that run the steps of one ruleset or agent. */
export class Evaluators {
  usesHost = false;
  readonly #module: ModuleBuilder;
  readonly #graph: Graph;
  readonly #name: string;
  readonly #inputs: readonly Js[];
  readonly #record: StateRecord;

  constructor(module: ModuleBuilder, graph: Graph, name: string, inputs: readonly Js[]) {
    this.#module = module;
    this.#graph = graph;
    this.#name = name;
    this.#inputs = inputs;
    this.#record = new StateRecord(module, graph, inputs);
  }

  /** Whether any function so far keeps something in `memo`. */
  get usesMemo(): boolean {
    return !this.#record.isEmpty;
  }

  get steadySlots(): string[] {
    return [...this.#record.steady];
  }

  /** The function that makes `memo` for a state. It comes after all the others. */
  newMemo(): Js {
    return this.#record.define(this.#name);
  }

  /** A function that gives true unless one of the parts returns. */
  predicate(hint: string, params: Js, parts: readonly Part[]): Js {
    const functions = this.#functions(hint, params, parts, [js`return true;`]);
    if (functions.length === 1) return functions[0] as Js;
    const calls = functions.map((each) => js`${each}(${params})`);
    return this.#function(hint, params, [js`return ${join(calls, js` && `)};`]);
  }

  /** A function that runs all the parts. */
  procedure(hint: string, params: Js, parts: readonly Part[]): Js {
    const functions = this.#functions(hint, params, parts, []);
    if (functions.length === 1) return functions[0] as Js;
    const calls = functions.map((each) => js`${each}(${params});`);
    return this.#function(hint, params, calls);
  }

  #frame(): Frame {
    const module = this.#module;
    const frame = new Frame(module, this.#graph, this.#inputs, this.#record);
    frame.commandPolicy = (ref) => emitCommandPolicy(module, module.declaration(ref) as CommandPolicy);
    return frame;
  }

  #functions(hint: string, params: Js, parts: readonly Part[], ending: readonly Js[]): Js[] {
    let onError = js`return false;`;
    const start = (): Block => new Block(this.#frame(), () => onError);
    let body = start();
    const bodies = [body];
    for (const part of parts) {
      if (body.frame.statements > STATEMENTS_PER_FUNCTION) {
        body = start();
        bodies.push(body);
      }
      part(body, (statement) => {
        onError = statement;
      });
      this.usesHost ||= body.frame.usesHost;
    }
    return bodies.map((each) => this.#function(hint, params, [each.code(), ...ending]));
  }

  #function(hint: string, params: Js, statements: readonly Js[]): Js {
    const write = (name: Js): Js => lines([js`function ${name}(${params}) {`, ...statements, js`}`]);
    return this.#module.add(`${this.#name}_${hint}`, write);
  }
}
