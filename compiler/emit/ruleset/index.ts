import { type Js, join, js, lines } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import { policyHash } from "../../ir/hash.ts";
import type { Ruleset } from "../../ir/program.ts";
import { Graph } from "../../optimize/graph.ts";
import { lowerRuleset, type Step } from "../../optimize/steps.ts";
import { ANY } from "../../shapes.ts";
import { emitSchema, isUnbounded } from "../contract/index.ts";
import { planCheck } from "./check.ts";
import { describeStep, Evaluators, type Part } from "./evaluators.ts";
import { emitExplanation } from "./steps.ts";

const PARAMS = js`proposal, state, memo, externs`;

const isWarning = (step: Step): boolean => step.kind === "rule" && step.rule.severity === "warn";

class RulesetEmitter {
  readonly #module: ModuleBuilder;
  readonly #ruleset: Ruleset;
  readonly #graph: Graph;
  readonly #steps: readonly Step[];
  readonly #evaluators: Evaluators;

  constructor(module: ModuleBuilder, ruleset: Ruleset) {
    const graph = new Graph(module, module.options.optimize);
    this.#module = module;
    this.#ruleset = ruleset;
    this.#graph = graph;
    this.#steps = lowerRuleset(graph, ruleset);
    this.#evaluators = new Evaluators(module, graph, ruleset.name, [js`proposal`, js`state`]);
  }

  definition(name: Js): Js {
    const module = this.#module;
    const { id, params } = this.#ruleset;
    const binding = this.#steps.filter((step) => !isWarning(step));
    const rules = planCheck(this.#graph, binding, isUnbounded(module, params[0]?.shape ?? ANY));
    const warnings = planCheck(this.#graph, this.#steps.filter(isWarning), false);
    const allows = this.#evaluators.predicate("allows", PARAMS, rules.parts);
    const quiet = warnings.parts.length > 0 ? this.#evaluators.predicate("quiet", PARAMS, warnings.parts) : undefined;
    const checkUsesMemo = this.#evaluators.usesMemo;
    const explain = this.#explanation();
    const newMemo = this.#evaluators.newMemo();
    const { steadySlots } = this.#evaluators;
    const [proposalStep] = this.#steps.filter((step) => step.kind === "contract" && step.shape === params[0]?.shape);

    return lines([
      js`const ${name} = /* @__PURE__ */ ${module.runtime("createRuleset")}({`,
      js`name: ${this.#ruleset.name},`,
      js`policyHash: ${policyHash(module, id)},`,
      js`steps: [`,
      ...this.#steps.map((step) => js`${describeStep(step)},`),
      js`],`,
      js`schema: ${emitSchema(module, params[0]?.shape ?? ANY, proposalStep?.name ?? params[0]?.name ?? "proposal")},`,
      js`repair: ${module.runtime(module.options.repair ? "repairValue" : "acceptValid")},`,
      ...(this.#evaluators.usesHost ? [js`callsHost: true,`] : []),
      ...(this.#steps.some((step) => step.kind === "rule" && step.rule.alternatives)
        ? [js`hasAlternatives: true,`]
        : []),
      js`newMemo: ${newMemo},`,
      ...(steadySlots.length > 0 ? [js`steady: [${join(steadySlots)}],`] : []),
      js`allows: ${allows},`,
      ...(quiet ? [js`quiet: ${quiet},`] : []),
      js`explain: ${explain},`,
      ...this.#check(allows, warnings.readsState ? quiet : undefined, checkUsesMemo ? newMemo : undefined),
      js`});`,
    ]);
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
    return [
      js`checker: (externs) => function check(proposal, state) {`,
      js`try {`,
      js`const anchored = ${module.runtime("isAnchor")}(state);`,
      js`const memo = ${newMemo ? js`anchored ? ${kept} : ${newMemo}(state)` : kept};`,
      js`const allowed = ${allows}(proposal, anchored ? state.value : state, memo, externs);`,
      js`if (!anchored && (${join(doubts, js` || `)})) return check(proposal, ${module.runtime("anchor")}(state ?? null));`,
      js`return allowed === true;`,
      js`} catch {`,
      js`return false;`,
      js`}`,
      js`},`,
    ];
  }

  #explanation(): Js {
    let skippableUntil = 0;
    const parts = this.#steps.map(
      (step, position): Part =>
        (block) => {
          emitExplanation(block, step, position, position < skippableUntil);
          skippableUntil = Math.max(skippableUntil, step.skips?.to ?? 0, ...step.stops.map(({ to }) => to));
        },
    );
    return this.#evaluators.procedure("explain", js`${PARAMS}, report`, parts);
  }
}

/** The name of the `Ruleset` object that a module exports. */
export const emitRuleset = (module: ModuleBuilder, ruleset: Ruleset): Js =>
  module.define(`ruleset ${ruleset.id}`, ruleset.name, (name) => new RulesetEmitter(module, ruleset).definition(name));
