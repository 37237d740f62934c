import { data, type Js, join, js, lines, record } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import type { Agent, Redaction } from "../../ir/agent.ts";
import { policyHash } from "../../ir/hash.ts";
import { type Clause, type LoweredBlock, lowerAgent, type Phase, readsState } from "../../optimize/agent.ts";
import { Graph } from "../../optimize/graph.ts";
import { readingsOf } from "../../optimize/readings.ts";
import type { Step } from "../../optimize/steps.ts";
import { searchFor } from "../../regex/search.ts";
import { ANY } from "../../shapes.ts";
import { emitContract, emitSchema } from "../contract/index.ts";
import type { Block } from "../expression/block.ts";
import { emitIfPossible } from "../expression/branches.ts";
import { describeStep, Evaluators } from "../ruleset/evaluators.ts";
import { emitExplanation } from "../ruleset/steps.ts";
import { emitValuesRead } from "./values.ts";

const PARAMS = js`call, state, memo, externs, report, session, result`;
const INPUTS = [js`call`, js`state`, js`session`, js`result`];

/** Each fails closed: if its value cannot be computed, it marks, it fails the call, or it vouches for nothing. */
function emitClause(block: Block, clause: Clause): void {
  const value = emitIfPossible(block, clause.value);
  if (clause.kind === "trusts") block.add(js`report.vouch(${value});`);
  else if (clause.kind === "marks") block.add(js`if (${value} !== false) report.mark(${clause.label});`);
  else block.add(js`if (${value} !== false) report.fails = true;`);
}

function deniesAll(step: Step): boolean {
  if (step.kind !== "rule" || step.rule.severity !== "deny") return false;
  const { levels, require } = step;
  return levels.every(({ loop, when }) => !loop && !when) && require.kind === "literal" && require.value === false;
}

const rangeOf = ({ from, steps }: Phase): Js => data([from, from + steps.length]);

const listOrNothing = (items: readonly (Js | string)[]): Js | undefined =>
  items.length > 0 ? js`[${join(items)}]` : undefined;

class AgentEmitter {
  readonly #module: ModuleBuilder;
  readonly #agent: Agent;
  readonly #graph: Graph;
  readonly #evaluators: Evaluators;

  constructor(module: ModuleBuilder, agent: Agent) {
    this.#module = module;
    this.#agent = agent;
    this.#graph = new Graph(module, module.options.optimize);
    this.#evaluators = new Evaluators(module, this.#graph, agent.name, INPUTS);
  }

  definition(name: Js): Js {
    const module = this.#module;
    const agent = this.#agent;
    const { steps, blocks } = lowerAgent(this.#graph, agent);
    const { keeps, readsMessages } = readingsOf(lowerAgent(new Graph(module, false), agent));
    const described = blocks.map((block) => js`${this.#block(block)},`);
    return lines([
      js`const ${name} = /* @__PURE__ */ ${module.runtime("createAgent")}({`,
      js`name: ${agent.name},`,
      js`policyHash: ${policyHash(module, agent.id)},`,
      js`steps: [`,
      ...steps.map((step) => js`${describeStep(step)},`),
      js`],`,
      js`blocks: [`,
      ...described,
      js`],`,
      js`keeps: ${data(keeps)},`,
      js`readsMessages: ${readsMessages},`,
      js`anything: ${emitSchema(module, ANY, "arguments")},`,
      js`repair: ${module.runtime(module.options.repair ? "repairValue" : "acceptValid")},`,
      js`newMemo: ${this.#evaluators.newMemo()},`,
      js`});`,
    ]);
  }

  #block({ block, before, after, redactions }: LoweredBlock): Js {
    const module = this.#module;
    const { name = "", shape = ANY } = block?.call ?? {};
    const declared = shape.kind === "named" ? module.declaration(shape.ref) : undefined;
    return record({
      tools: block ? block.tools && data(block.tools) : "unlisted",
      steps: rangeOf(before),
      afterSteps: after.steps.length > 0 ? rangeOf(after) : undefined,
      readsState: readsState(before) || undefined,
      deniesAll: before.steps.some(deniesAll) || undefined,
      schema: shape.kind === "any" ? undefined : emitSchema(module, shape, declared?.name ?? name),
      contract: declared?.kind === "contract" ? emitContract(module, declared) : undefined,
      labels: listOrNothing(before.clauses.flatMap((clause) => (clause.kind === "marks" ? clause.label : []))),
      redactors: listOrNothing(redactions.map((redaction) => this.#redactor(redaction))),
      judge: this.#phase("judge", before),
      review: this.#phase("review", after),
    });
  }

  #redactor({ pattern }: Redaction): Js {
    const module = this.#module;
    if (!pattern) return module.runtime("redactSecrets");
    return js`/* @__PURE__ */ ${module.runtime("redactMatches")}(${data(searchFor(pattern))})`;
  }

  #phase(hint: string, { from, steps, clauses }: Phase): Js | undefined {
    const parts = [
      // A gate at the top of the agent may skip any step.
      ...steps.map((step, at) => (block: Block) => emitExplanation(block, step, from + at, true, emitValuesRead)),
      ...clauses.map((clause) => (block: Block) => emitClause(block, clause)),
    ];
    return parts.length > 0 ? this.#evaluators.procedure(hint, PARAMS, parts) : undefined;
  }
}

/** The name of the `Agent` object that a module exports. */
export const emitAgent = (module: ModuleBuilder, agent: Agent): Js =>
  module.define(`agent ${agent.id}`, agent.name, (name) => new AgentEmitter(module, agent).definition(name));
