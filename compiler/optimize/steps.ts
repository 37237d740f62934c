import type { Shape } from "../../runtime/shape.ts";
import type { Expr } from "../ir/expression.ts";
import type { Include, Member, Parameter, Rule, Ruleset } from "../ir/program.ts";
import { type Graph, TooComplex, unchecked } from "./graph.ts";
import { Lowering } from "./lower.ts";
import { countUse, type Level, type Node } from "./node.ts";
import { isOfState, originOf } from "./origin.ts";
import { screenLevels } from "./session.ts";

const MAX_STEPS = 100_000;

/** The positions of the steps that do not run when this one fails. */
export interface Skips {
  from: number;
  to: number;
}

export interface ContractStep {
  readonly kind: "contract";
  readonly name: string;
  readonly subject: Node;
  readonly shape: Shape;
  /** It holds something from state, whose values are never shown. */
  readonly isState: boolean;
  readonly require: Node;
  readonly skips: Skips;
  /** One more range for each `gate include` that it came through. */
  readonly stops: readonly Skips[];
}

export interface RuleStep {
  readonly kind: "rule";
  /** With the names of the includes that it came through. */
  readonly name: string;
  readonly rule: Rule;
  /** Outermost first. There is at least one. */
  readonly levels: readonly Level[];
  readonly require: Node;
  /** Where the rule's message is to be lowered. */
  readonly scope: Lowering;
  readonly skips?: Skips;
  readonly stops: readonly Skips[];
  /** For an included command policy. Its rule asks unless the decision is `allow`, and denies if this holds. */
  readonly command?: { readonly decision: Node; readonly denies: Node };
}

export type Step = ContractStep | RuleStep;

/** An include's argument must be there, even if the included rules read it only under `has`. */
function demanded(graph: Graph, arg: Node): Node {
  const bare = unchecked(arg);
  return bare === arg || bare.kind === "input" ? arg : graph.sequence([arg], arg);
}

const callOf = ({ ref, args, line, span }: Include): Expr => ({ kind: "call", ref, args, line, span });

/** `policy(args).decision == decision` */
function decides(include: Include, decision: string): Expr {
  const { span } = include;
  const actual: Expr = { kind: "field", of: callOf(include), name: "decision", span };
  const operands = [{ value: actual }, { value: { kind: "literal", value: decision, span } as const }];
  return { kind: "compare", operands, operators: ["=="], span };
}

/** Writes members out as one list, with each include in its place. */
export class StepList {
  readonly steps: Step[] = [];
  readonly #graph: Graph;
  /** Of the `gate include`s that are being written out. */
  #stops: readonly Skips[] = [];

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  /** Gives the subject as it is once it has passed. */
  addContract(param: Parameter, subject: Node, prefix: string, skips: Skips): Node {
    const graph = this.#graph;
    const { shape } = param;
    if (!shape || shape.kind === "any") return subject;
    const name = prefix + (shape.kind === "named" ? graph.declarations.declaration(shape.ref).name : param.name);
    const [open, isState] = [isOfState(subject), originOf(subject).has("state")];
    const require = graph.add({ kind: "conforms", of: subject, to: shape, open });
    this.steps.push({ kind: "contract", name, subject, shape, isState, require, skips, stops: this.#stops });
    return graph.add({ kind: "typed", of: subject, to: shape, open });
  }

  /** A gate adds its range to `gates`, for the caller to end. */
  addMember(member: Member, scope: Lowering, prefix: string, gates: Skips[]): void {
    if (this.steps.length > MAX_STEPS) throw new TooComplex(`it has more than ${MAX_STEPS} rules`);
    const skips = member.kind !== "let" && member.gate ? { from: 0, to: 0 } : undefined;
    if (member.kind === "let") {
      scope.bind([member]);
    } else if (member.kind === "rule") {
      this.steps.push({ ...this.#rule(member, scope, prefix), skips });
    } else {
      const outerStops = this.#stops;
      if (skips) this.#stops = [...outerStops, skips];
      this.#addInclude(member, scope, prefix);
      this.#stops = outerStops;
    }
    if (!skips) return;
    skips.from = this.steps.length;
    gates.push(skips);
  }

  addRuleset(ruleset: Ruleset, args: readonly Node[], outer: Lowering, prefix: string): void {
    const scope = new Lowering(this.#graph, outer);
    const afterContracts: Skips = { from: 0, to: 0 };
    const gates = [afterContracts];
    for (const [position, param] of ruleset.params.entries()) {
      const arg = args[position] ?? this.#graph.add({ kind: "nothing" });
      scope.name(param.name, this.addContract(param, arg, prefix, afterContracts));
    }
    afterContracts.from = this.steps.length;
    for (const member of ruleset.members) this.addMember(member, scope, prefix, gates);
    for (const gate of gates) gate.to = this.steps.length;
  }

  #rule(rule: Rule, outer: Lowering, prefix: string): RuleStep {
    const [written, scope] = outer.enterRule(rule);
    const require = scope.typed(rule.require, "bool");
    // Alternatives are reported for the items that pass, too.
    const levels = rule.alternatives ? written : screenLevels(this.#graph, written, require);
    for (const node of [...levels.flatMap(({ loop, when }) => [loop?.list, when]), require]) if (node) countUse(node);
    return { kind: "rule", name: prefix + rule.name, rule, levels, require, scope, stops: this.#stops };
  }

  #addInclude(include: Include, scope: Lowering, prefix: string): void {
    const graph = this.#graph;
    const { ref, name, args, span } = include;
    const included = graph.declarations.declaration(ref);
    if (included.kind === "ruleset") {
      const given = args.map((arg) => demanded(graph, scope.value(arg)));
      this.addRuleset(included, given, scope, `${prefix}${name}.`);
      return;
    }
    const require = decides(include, "allow");
    const step = this.#rule({ kind: "rule", name, bindings: [], require, severity: "confirm", span }, scope, prefix);
    const decision = scope.value(callOf(include));
    this.steps.push({ ...step, command: { decision, denies: scope.typed(decides(include, "deny"), "bool") } });
  }
}

/** A ruleset as one list: its contracts, then its rules. */
export function lowerRuleset(graph: Graph, root: Ruleset): Step[] {
  const list = new StepList(graph);
  const inputs = root.params.map(({ name }, position) => graph.input(name, position));
  list.addRuleset(root, inputs, new Lowering(graph), "");
  return list.steps;
}
