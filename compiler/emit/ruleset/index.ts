import { type Js, join, js, lines } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import { policyHash } from "../../ir/hash.ts";
import type { Ruleset } from "../../ir/program.ts";
import { Graph } from "../../optimize/graph.ts";
import { lowerRuleset, type Step } from "../../optimize/steps.ts";
import { ANY } from "../../shapes.ts";
import { emitSchema, isUnbounded } from "../contract/index.ts";
import { Block, Frame } from "../expression/block.ts";
import { emitCheck, emitExplanation, readsState } from "./steps.ts";

/** V8 gives up on optimising a very long function, so the steps are spread over several. */
const STATEMENTS_PER_FUNCTION = 1_000;

const PARAMS = js`proposal, state, memo, externs`;

const severityOf = (step: Step): string => (step.kind === "contract" ? "deny" : step.rule.severity);

class RulesetEmitter {
  readonly #module: ModuleBuilder;
  readonly #ruleset: Ruleset;
  readonly #graph: Graph;
  readonly #steps: readonly Step[];
  /** The properties of `memo`, which holds what has been worked out from the state alone. */
  readonly #slots = new Map<string, Js>();
  #usesHost = false;

  constructor(module: ModuleBuilder, ruleset: Ruleset) {
    this.#module = module;
    this.#ruleset = ruleset;
    this.#graph = new Graph(module, module.options.optimize);
    this.#steps = lowerRuleset(this.#graph, ruleset);
  }

  definition(name: Js): Js {
    const module = this.#module;
    const { id, params } = this.#ruleset;
    const allows = this.#predicate(
      "allows",
      this.#steps.filter((step) => severityOf(step) !== "warn"),
    );
    const warnings = this.#steps.filter((step) => severityOf(step) === "warn");
    const quiet = warnings.length > 0 ? this.#predicate("quiet", warnings) : undefined;
    const checkUsesMemo = this.#slots.size > 0;
    const explain = this.#explanation();
    const slots = [...this.#slots.values(), js`verdict`].map((slot) => js`${slot}: undefined`);
    const newMemo = module.add(`${this.#ruleset.name}_memo`, (memo) => js`const ${memo} = () => ({ ${join(slots)} });`);
    const [proposalStep] = this.#steps.filter((step) => step.kind === "contract" && step.shape === params[0]?.shape);

    return lines([
      js`const ${name} = /* @__PURE__ */ ${module.runtime("createRuleset")}({`,
      js`name: ${this.#ruleset.name},`,
      js`policyHash: ${policyHash(module, id)},`,
      js`steps: [`,
      ...this.#steps.map((step) => js`${this.#describe(step)},`),
      js`],`,
      js`schema: ${emitSchema(module, params[0]?.shape ?? ANY, proposalStep?.name ?? params[0]?.name ?? "proposal")},`,
      js`repair: ${module.runtime(module.options.repair ? "repairValue" : "acceptValid")},`,
      ...(this.#usesHost ? [js`callsHost: true,`] : []),
      ...(this.#steps.some((step) => step.kind === "rule" && step.rule.alternatives)
        ? [js`hasAlternatives: true,`]
        : []),
      js`newMemo: ${newMemo},`,
      js`allows: ${allows},`,
      ...(quiet ? [js`quiet: ${quiet},`] : []),
      js`explain: ${explain},`,
      ...this.#check(allows, warnings.some(readsState) ? quiet : undefined, checkUsesMemo ? newMemo : undefined),
      js`});`,
    ]);
  }

  #describe(step: Step): Js {
    const skips = step.skips ? js`, skips: [${step.skips.from}, ${step.skips.to}]` : js``;
    return js`{ name: ${step.name}, kind: ${step.kind === "contract" ? "contract" : step.rule.severity}${skips} }`;
  }

  /**
   * Written out for each ruleset, since code that several of them shared could not be specialised for any.
   *
   * A plain state is read where it lies. An error in reading it, even in a `warn` rule, may mean that it is not plain
   * data, or that it holds an anchor. So it is then anchored and judged again, as `validate` would.
   */
  #check(allows: Js, quiet: Js | undefined, newMemo: Js | undefined): Js[] {
    const module = this.#module;
    const kept = newMemo ? js`${module.runtime("prepared")}(state, ${newMemo})` : js`undefined`;
    const doubts = [js`allowed === undefined`, ...(quiet ? [js`(allowed && !${quiet}(${PARAMS}))`] : [])];
    const mayBeDeep = isUnbounded(module, this.#ruleset.params[0]?.shape ?? ANY);
    const depthTest = mayBeDeep ? js` && !${module.runtime("isTooDeep")}(proposal)` : js``;
    return [
      js`checker: (externs) => function check(proposal, state) {`,
      js`try {`,
      js`const anchored = ${module.runtime("isAnchor")}(state);`,
      js`const memo = ${newMemo ? js`anchored ? ${kept} : ${newMemo}()` : kept};`,
      js`const allowed = ${allows}(proposal, anchored ? state.value : state, memo, externs);`,
      js`if (!anchored && (${join(doubts, js` || `)})) return check(proposal, ${module.runtime("anchor")}(state ?? null));`,
      js`return allowed === true${depthTest};`,
      js`} catch {`,
      js`return false;`,
      js`}`,
      js`},`,
    ];
  }

  #predicate(hint: string, steps: readonly Step[]): Js {
    const parts = this.#functions(hint, PARAMS, steps, emitCheck, [js`return true;`]);
    if (parts.length === 1) return parts[0] as Js;
    return this.#function(hint, PARAMS, [
      js`return ${join(
        parts.map((part) => js`${part}(${PARAMS})`),
        js` && `,
      )};`,
    ]);
  }

  #explanation(): Js {
    const params = js`${PARAMS}, report`;
    let position = 0;
    let skippableUntil = 0;
    const parts = this.#functions("explain", params, this.#steps, (block, step) => {
      emitExplanation(block, step, position, position < skippableUntil);
      skippableUntil = Math.max(skippableUntil, step.skips?.to ?? 0);
      position++;
    });
    if (parts.length === 1) return parts[0] as Js;
    return this.#function(
      "explain",
      params,
      parts.map((part) => js`${part}(${params});`),
    );
  }

  #functions(
    hint: string,
    params: Js,
    steps: readonly Step[],
    emit: (block: Block, step: Step) => void,
    ending: Js[] = [],
  ): Js[] {
    const stateSlot = (key: string, slotHint: string): Js => {
      const slot = this.#slots.get(key) ?? this.#module.fresh(slotHint);
      this.#slots.set(key, slot);
      return js`memo.${slot}`;
    };
    let onError = js`return false;`;
    const start = (): Block =>
      new Block(new Frame(this.#module, this.#graph, [js`proposal`, js`state`], stateSlot), () => onError);
    let body = start();
    const bodies = [body];
    for (const step of steps) {
      if (body.frame.statements > STATEMENTS_PER_FUNCTION) {
        body = start();
        bodies.push(body);
      }
      onError = readsState(step) ? js`return;` : js`return false;`;
      emit(body, step);
      this.#usesHost ||= body.frame.usesHost;
    }
    return bodies.map((each) => this.#function(hint, params, [each.code(), ...ending]));
  }

  #function(hint: string, params: Js, statements: readonly Js[]): Js {
    const write = (name: Js): Js => lines([js`function ${name}(${params}) {`, ...statements, js`}`]);
    return this.#module.add(`${this.#ruleset.name}_${hint}`, write);
  }
}

/** The name of the `Ruleset` object that a module exports. */
export const emitRuleset = (module: ModuleBuilder, ruleset: Ruleset): Js =>
  module.define(`ruleset ${ruleset.id}`, ruleset.name, (name) => new RulesetEmitter(module, ruleset).definition(name));
