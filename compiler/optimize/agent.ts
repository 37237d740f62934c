import type { After, Agent, AgentBlock, Mark, Redaction, ResultClause } from "../ir/agent.ts";
import type { Expr } from "../ir/expression.ts";
import type { Rule } from "../ir/program.ts";
import { UNCHECKED } from "./facts.ts";
import type { Graph } from "./graph.ts";
import { Lowering } from "./lower.ts";
import { countUse, type Input, type Node } from "./node.ts";
import { sessionInput } from "./session.ts";
import { type Skips, type Step, StepList } from "./steps.ts";

/** A clause runs whatever the rules around it decide. */
export type Clause =
  | { readonly kind: "marks"; readonly label: string; readonly value: Node }
  | { readonly kind: ResultClause["kind"]; readonly value: Node };

/** What a block does before a call, or after it. `from` is the position of its first step. */
export interface Phase {
  readonly from: number;
  readonly steps: readonly Step[];
  readonly clauses: readonly Clause[];
}

export interface LoweredBlock {
  /** Absent for the block that stands for `default`. */
  readonly block?: AgentBlock;
  readonly before: Phase;
  readonly after: Phase;
  readonly redactions: readonly Redaction[];
  /** The call's arguments, as `after` reads them from the log. */
  readonly loggedCall: Node;
}

export interface LoweredAgent {
  readonly steps: readonly Step[];
  readonly blocks: readonly LoweredBlock[];
}

/** As with state, a message shows a result's values only where the author puts them. */
const RESULT_READS: ReadonlySet<Input> = new Set(["state", "session"]);

/** Every node that a phase computes. */
export function nodesOf({ steps, clauses }: Pick<Phase, "steps" | "clauses">): Node[] {
  const ofStep = (step: Step): (Node | undefined)[] =>
    step.kind === "contract"
      ? [step.require]
      : [
          ...step.levels.flatMap(({ loop, when }) => [loop?.list, when]),
          step.require,
          ...(step.rule.message ?? []).map((part) => (typeof part === "string" ? undefined : step.scope.value(part))),
        ];
  return [...steps.flatMap(ofStep), ...clauses.map(({ value }) => value)].filter((node) => node !== undefined);
}

function defaultRule({ fallback, span }: Agent): Rule {
  const tool: Expr = { kind: "field", of: { kind: "variable", name: "session", span }, name: "tool", span };
  const asks = fallback === "confirm";
  return {
    kind: "rule",
    name: "default",
    bindings: [],
    require: { kind: "literal", value: false, span },
    severity: asks ? "confirm" : "deny",
    message: ["The tool ", tool, asks ? " needs approval" : " is not allowed", ": the policy does not list it"],
    span,
  };
}

class AgentLowering {
  readonly #graph: Graph;
  readonly #list: StepList;
  /** The ranges that reach to the end of all that runs before a call. */
  readonly #stopEverything: Skips[] = [];

  constructor(graph: Graph, list = new StepList(graph)) {
    this.#graph = graph;
    this.#list = list;
  }

  agent(agent: Agent): LoweredAgent {
    const { steps } = this.#list;
    const { blocks, span } = agent;
    const unlisted: AgentBlock = { tools: [], shared: [], members: [defaultRule(agent)], span };
    const all = agent.fallback === "allow" ? blocks : [...blocks, unlisted];
    const befores = all.map((block) => this.#before(block));
    for (const skips of this.#stopEverything) skips.to = steps.length;
    const lowered = all.map(
      (block, position): LoweredBlock => ({
        block: block === unlisted ? undefined : block,
        before: befores[position] as Phase,
        ...this.#after(block, position),
      }),
    );
    return { steps, blocks: lowered };
  }

  #scope({ state, shared, call }: AgentBlock, stateNode: Node | undefined, callNode: Node): Lowering {
    const scope = new Lowering(this.#graph);
    scope.name("session", sessionInput(this.#graph));
    if (state && stateNode) scope.name(state.name, stateNode);
    scope.bind(shared);
    if (call) scope.name(call.name, callNode);
    return scope;
  }

  /** The state is checked, and needed, only where something reads it. */
  #before(block: AgentBlock): Phase {
    if (!block.state?.shape) return this.#rules(block, false);
    const trial = new AgentLowering(this.#graph).#rules(block, false);
    return this.#rules(block, readsState(trial));
  }

  #rules(block: AgentBlock, checksState: boolean): Phase {
    const graph = this.#graph;
    const list = this.#list;
    const from = list.steps.length;
    let state = block.state && graph.input(block.state.name, 1);
    if (block.state && state && checksState) {
      const skips = { from: from + 1, to: 0 };
      this.#stopEverything.push(skips);
      state = list.addContract(block.state, state, "", skips);
    }
    // The engine has repaired the arguments, so they fit.
    const { name = "call", shape } = block.call ?? {};
    const given = graph.input(name, 0);
    const call =
      shape && shape.kind !== "any" ? graph.add({ kind: "typed", of: given, to: shape, open: false }) : given;
    const scope = this.#scope(block, state, call);
    const gates: Skips[] = block.tools ? [] : this.#stopEverything;
    const clauses: Clause[] = [];
    for (const member of block.members) {
      if (member.kind === "marks") clauses.push(this.#mark(member, scope));
      else if (member.kind !== "after") list.addMember(member, scope, "", gates);
    }
    for (const gate of gates) gate.to = list.steps.length;
    return { from, steps: list.steps.slice(from), clauses };
  }

  #mark({ label, when }: Mark, scope: Lowering): Clause {
    const value = when ? scope.typed(when, "bool") : this.#graph.literal(true);
    countUse(value);
    return { kind: "marks", label, value };
  }

  #after(block: AgentBlock, position: number): Omit<LoweredBlock, "before"> {
    const graph = this.#graph;
    const list = this.#list;
    const from = list.steps.length;
    const loggedCall = graph.add(
      { kind: "input", name: block.call?.name ?? "call", position: 0, required: true, block: position },
      UNCHECKED,
      new Set(["proposal"]),
    );
    const result = graph.add({ kind: "input", name: "result", position: 3, required: false }, UNCHECKED, RESULT_READS);
    const outer = this.#scope(block, graph.add({ kind: "nothing" }), loggedCall);
    const clauses: Clause[] = [];
    const redactions: Redaction[] = [];
    const addAfter = ({ members }: After): void => {
      const scope = new Lowering(graph, outer);
      scope.name("result", result);
      const gates: Skips[] = [];
      for (const member of members) {
        if (member.kind === "redact") redactions.push(member);
        else if (member.kind === "rule" || member.kind === "let" || member.kind === "include")
          list.addMember(member, scope, "", gates);
        else
          clauses.push({
            kind: member.kind,
            value: scope.value(member.value, member.kind === "fails" ? ["bool"] : undefined),
          });
      }
      for (const gate of gates) gate.to = list.steps.length;
    };
    for (const member of block.members) {
      if (member.kind === "let") outer.bind([member]);
      if (member.kind === "after") addAfter(member);
    }
    return { after: { from, steps: list.steps.slice(from), clauses }, redactions, loggedCall };
  }
}

export const readsState = (phase: Phase): boolean => nodesOf(phase).some((node) => node.reads.has("state"));

/** An agent as one list of steps, of which each block has a range. */
export const lowerAgent = (graph: Graph, agent: Agent): LoweredAgent => new AgentLowering(graph).agent(agent);
