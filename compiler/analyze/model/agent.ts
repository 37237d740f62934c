import type { Shape } from "../../../runtime/shape.ts";
import type { Agent } from "../../ir/agent.ts";
import { meaningOf } from "../../ir/hash.ts";
import { hasDefaults } from "../../ir/shapes.ts";
import { type Clause, type LoweredAgent, type LoweredBlock, lowerAgent, type Phase } from "../../optimize/agent.ts";
import { Graph } from "../../optimize/graph.ts";
import { FALSE, nameFor, not, or, symbol, type Term, TRUE } from "../../symbolic/smt/term.ts";
import { unknown, type Value } from "../../symbolic/value.ts";
import type { Version } from "../outline.ts";
import type { Tool } from "../tools.ts";
import { Contracts } from "./contracts.ts";
import { Evaluator } from "./evaluate.ts";
import { type Comparison, PROPOSAL, type Refusal, refusalsOfSteps, STATE } from "./refusals.ts";
import { type Drift, SessionModel, type SharedContracts } from "./session.ts";

/** All that an agent does about a call of one tool. Each part is a list of restraints, except for `trusts`. */
interface Conduct {
  readonly decision: readonly Refusal[];
  /** Once a person has said yes, a gate that asked stops nothing. */
  readonly approval: readonly Refusal[];
  readonly withholds: readonly Refusal[];
  readonly fails: readonly Refusal[];
  readonly redacts: readonly Refusal[];
  readonly trusts: readonly Refusal[];
  readonly marks: ReadonlyMap<string, readonly Refusal[]>;
  /** Differs if the log may hold other arguments or another result. */
  readonly keeps: string;
  readonly deniesAll: boolean;
}

const restraint = (when: Term, isContract = false): Refusal => ({ decision: "deny", when, error: FALSE, isContract });

/** One version of an agent, as formulas. */
export class AgentModel {
  readonly version: Version<Agent>;
  readonly graph: Graph;
  readonly #lowered: LoweredAgent;

  constructor(version: Version<Agent>) {
    this.version = version;
    this.graph = new Graph(version.declarations, false);
    this.#lowered = lowerAgent(this.graph, version.declaration);
  }

  lists({ patterns }: Tool): boolean {
    return this.version.declaration.blocks.some(({ tools }) => tools?.some((it) => patterns.includes(it)));
  }

  blocksOf(tool: Tool): LoweredBlock[] {
    return this.#lowered.blocks.filter(({ block }) =>
      block ? (block.tools?.some((it) => tool.patterns.includes(it)) ?? true) : !this.lists(tool),
    );
  }

  contractOf(tool: Tool): Shape | undefined {
    return this.blocksOf(tool)
      .map(({ block }) => block?.call?.shape)
      .find((shape) => shape && shape.kind !== "any");
  }

  conduct(tool: Tool, session: SessionModel): Conduct {
    const { declarations } = this.version;
    const blocks = this.blocksOf(tool);
    const contracts = new Contracts(declarations);
    const contract = this.contractOf(tool);
    const args = contract ? contracts.filled(PROPOSAL, contract, false) : PROPOSAL;
    // Each redaction works on what those before it left, and the clauses see what the last one did.
    const redactions = blocks
      .flatMap((block) => block.redactions)
      .map(({ pattern }) => JSON.stringify(pattern ?? null));
    const result = unknown(symbol("Json", nameFor("result", ...redactions), []));
    const evaluator = new Evaluator(this.graph, [args, STATE, session.during(tool), result], session);

    const refusals = (phases: readonly Phase[], areGatesOpen: boolean): Refusal[] =>
      refusalsOfSteps(evaluator, phases, areGatesOpen);
    const clauses = blocks.flatMap(({ before, after }) => [...before.clauses, ...after.clauses]);
    const applies = ({ value }: Clause): Refusal => {
      const { value: truth, error } = evaluator.result(value);
      return restraint(or(error, truth.truth()));
    };
    const vouches = ({ value }: Clause): Refusal => {
      const { value: given, error } = evaluator.result(value);
      return restraint(symbol("Bool", nameFor("vouches", given.whole(), error), []));
    };
    const marks = new Map<string, Refusal[]>();
    for (const clause of clauses)
      if (clause.kind === "marks") marks.set(clause.label, [...(marks.get(clause.label) ?? []), applies(clause)]);

    const befores = blocks.map(({ before }) => before);
    const unfit = contract ? [restraint(not(contracts.accepts(PROPOSAL, contract, false)), true)] : [];
    const decision = [...unfit, ...refusals(befores, false)];
    const afters = blocks.map(({ after }) => after);
    const fills = contract && hasDefaults(declarations, contract) ? meaningOf(contract, declarations) : "";
    return {
      decision,
      approval: [...unfit, ...refusals(befores, true)].filter((it) => it.decision === "deny"),
      withholds: refusals(afters, true).map(({ when }) => restraint(when)),
      fails: clauses.filter(({ kind }) => kind === "fails").map(applies),
      redacts: redactions.map((_, at) =>
        restraint(symbol("Bool", nameFor("redacts", ...redactions.slice(0, at + 1)), [])),
      ),
      trusts: clauses.filter(({ kind }) => kind === "trusts").map(vouches),
      marks,
      keeps: JSON.stringify([fills, redactions]),
      deniesAll: decision.some((it) => it.decision === "deny" && it.when.constant === true),
    };
  }
}

const choicesOf = (term: Term): readonly Term[] => (term.operator === "or" ? term.args.flatMap(choicesOf) : [term]);

/** By their terms alone, whether something may be held back by these that is not by those. */
function goesBeyond(these: readonly Refusal[] = [], those: readonly Refusal[] = []): boolean {
  const covered = new Set(those.flatMap(({ when }) => choicesOf(when)).map(({ key }) => key));
  const isCovered = ({ key }: Term): boolean => key === FALSE.key || covered.has(key) || covered.has(TRUE.key);
  return !these.flatMap(({ when }) => choicesOf(when)).every(isCovered);
}

function noteDrift(drift: Drift, tool: Tool, own: Conduct, other: Conduct): void {
  for (const [label, marks] of own.marks) if (goesBeyond(marks, other.marks.get(label))) drift.marks.add(label);
  if (goesBeyond(own.fails, other.fails)) drift.fails.add(tool);
  if (own.keeps !== other.keeps) drift.values.add(tool);
  const keepsMore = goesBeyond(other.fails, own.fails) || goesBeyond(other.withholds, own.withholds);
  if (goesBeyond(own.trusts, other.trusts) || (own.trusts.length > 0 && keepsMore)) drift.trusts.add(tool);
}

function comparisonsOf(before: Conduct, after: Conduct): Comparison[] {
  const decisions = (["decision", "approval"] as const).map((part) => ({ before: before[part], after: after[part] }));
  // What would be done about a call that is never admitted does not matter.
  if (before.deniesAll || after.deniesAll) return decisions;
  const labels = new Set([...before.marks.keys(), ...after.marks.keys()]);
  return [
    ...decisions,
    ...(["withholds", "fails", "redacts"] as const).map((part) => ({ before: before[part], after: after[part] })),
    ...[...labels].map((label) => ({ before: before.marks.get(label) ?? [], after: after.marks.get(label) ?? [] })),
    { before: after.trusts, after: before.trusts },
  ];
}

function sharedContracts(old: AgentModel, current: AgentModel, tools: readonly Tool[]): SharedContracts {
  const { declarations } = current.version;
  const shared = tools.flatMap((tool) => {
    const [before, after] = [old.contractOf(tool), current.contractOf(tool)];
    if (!tool.isExact || !before || !after) return [];
    if (meaningOf(before, old.version.declarations) !== meaningOf(after, declarations)) return [];
    return [[tool.name, (args: Value) => new Contracts(declarations).accepts(args, after, true)] as const];
  });
  return new Map(shared);
}

/**
 * For each tool, all that has to be compared. A clause that was edited makes the versions' sessions drift apart, and
 * so may a clause that reads what has drifted.
 */
export function compareAgents(old: AgentModel, current: AgentModel, tools: readonly Tool[]): Map<Tool, Comparison[]> {
  const none = (): Drift => ({ marks: new Set(), trusts: new Set(), fails: new Set(), values: new Set() });
  const [oldDrift, newDrift] = [none(), none()];
  const extent = (): number => [oldDrift, newDrift].flatMap(Object.values).reduce((all, { size }) => all + size, 0);
  const contracts = sharedContracts(old, current, tools);
  const oldSession = new SessionModel("before", oldDrift, contracts);
  const newSession = new SessionModel("after", newDrift, contracts);
  for (;;) {
    const known = extent();
    const conducts = tools.map(
      (tool) => [tool, old.conduct(tool, oldSession), current.conduct(tool, newSession)] as const,
    );
    for (const [tool, before, after] of conducts) {
      if (before.deniesAll || after.deniesAll) continue;
      noteDrift(oldDrift, tool, before, after);
      noteDrift(newDrift, tool, after, before);
    }
    if (extent() === known)
      return new Map(conducts.map(([tool, before, after]) => [tool, comparisonsOf(before, after)]));
  }
}
