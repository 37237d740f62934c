import type { Shape } from "../../runtime/shape.ts";
import type { Parameter, Rule, Ruleset } from "../ir/program.ts";
import { type Graph, TooComplex, unchecked } from "./graph.ts";
import { Lowering } from "./lower.ts";
import { countUse, type Level, type Node } from "./node.ts";
import { isOfState, originOf } from "./origin.ts";

const MAX_STEPS = 100_000;

/** The positions of the steps that do not run when this one fails. */
interface Skips {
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
}

export type Step = ContractStep | RuleStep;

/** An include's argument must be there, even if the included rules read it only under `has`. */
function demanded(graph: Graph, arg: Node): Node {
  const bare = unchecked(arg);
  return bare === arg || bare.kind === "input" ? arg : graph.sequence([arg], arg);
}

/** A ruleset as one list: its contracts, then its rules, with each include written out in its place. */
export function lowerRuleset(graph: Graph, root: Ruleset): Step[] {
  const steps: Step[] = [];

  function addContract(param: Parameter, subject: Node, prefix: string, skips: Skips): Node {
    const { shape } = param;
    if (!shape || shape.kind === "any") return subject;
    const name = prefix + (shape.kind === "named" ? graph.declarations.declaration(shape.ref).name : param.name);
    const [open, isState] = [isOfState(subject), originOf(subject).has("state")];
    const require = graph.add({ kind: "conforms", of: subject, to: shape, open });
    steps.push({ kind: "contract", name, subject, shape, isState, require, skips });
    return graph.add({ kind: "typed", of: subject, to: shape, open });
  }

  function addRule(rule: Rule, outer: Lowering, prefix: string, skips: Skips | undefined): void {
    const [levels, scope] = outer.enterRule(rule);
    const require = scope.typed(rule.require, "bool");
    for (const node of [...levels.flatMap(({ loop, when }) => [loop?.list, when]), require]) if (node) countUse(node);
    steps.push({ kind: "rule", name: prefix + rule.name, rule, levels, require, scope, skips });
  }

  function addRuleset(ruleset: Ruleset, args: readonly Node[], outer: Lowering, prefix: string): void {
    const scope = new Lowering(graph, outer);
    const afterContracts: Skips = { from: 0, to: 0 };
    const gates = [afterContracts];
    for (const [position, param] of ruleset.params.entries()) {
      const arg = args[position] ?? graph.add({ kind: "nothing" });
      scope.name(param.name, addContract(param, arg, prefix, afterContracts));
    }
    afterContracts.from = steps.length;

    for (const member of ruleset.members) {
      if (steps.length > MAX_STEPS) throw new TooComplex(`it has more than ${MAX_STEPS} rules`);
      if (member.kind === "let") {
        scope.bind([member]);
      } else if (member.kind === "rule") {
        const skips = member.gate && { from: steps.length + 1, to: 0 };
        if (skips) gates.push(skips);
        addRule(member, scope, prefix, skips);
      } else {
        const included = graph.declarations.declaration(member.ref) as Ruleset;
        addRuleset(
          included,
          member.args.map((arg) => demanded(graph, scope.value(arg))),
          scope,
          `${prefix}${member.name}.`,
        );
      }
    }
    for (const gate of gates) gate.to = steps.length;
  }

  const inputs = root.params.map(({ name }, position) => graph.input(name, position));
  addRuleset(root, inputs, new Lowering(graph), "");
  return steps;
}
