import type { Contract, Declarations, Ruleset } from "../../ir/program.ts";
import type { Phase } from "../../optimize/agent.ts";
import { Graph } from "../../optimize/graph.ts";
import type { Level } from "../../optimize/node.ts";
import { lowerRuleset, type Step } from "../../optimize/steps.ts";
import { someItem } from "../../symbolic/collections.ts";
import { allOf, and, FALSE, not, or, symbol, type Term, TRUE } from "../../symbolic/smt/term.ts";
import { unknown, type Value } from "../../symbolic/value.ts";
import { Contracts } from "./contracts.ts";
import { Evaluator } from "./evaluate.ts";

const input = (name: string): Value =>
  unknown(symbol("Json", name, [], (query, whole) => query.know(not(unknown(whole).is("missing")))));

export const PROPOSAL = input("proposal");
export const STATE = input("state");

/** One way in which a ruleset or a contract can refuse an input. */
export interface Refusal {
  readonly decision: "deny" | "confirm";
  readonly when: Term;
  /** Whether its rule cannot be evaluated. */
  readonly error: Term;
  readonly isContract: boolean;
}

/** `breaks`: the step fails, or cannot be evaluated. `error`: it cannot be evaluated. */
function outcome(evaluator: Evaluator, step: Step): { readonly breaks: Term; readonly error: Term } {
  function ever(what: "breaks" | "error", outer: Evaluator, [level, ...inner]: readonly Level[]): Term {
    if (!level) {
      const { value, error } = outer.result(step.require);
      return what === "error" ? error : or(error, not(value.truth()));
    }
    const { loop, when } = level;
    const once = (within: Evaluator): Term => {
      const guard = when && within.result(when);
      return or(guard?.error ?? FALSE, and(guard?.value.truth() ?? TRUE, ever(what, within, inner)));
    };
    if (!loop) return once(outer);
    const { items, inside } = outer.enter(loop);
    return or(
      outer.result(loop.list).error,
      someItem(items, (_, slot) => once(inside(slot))),
    );
  }
  const levels = step.kind === "rule" ? step.levels : [];
  return { breaks: ever("breaks", evaluator, levels), error: ever("error", evaluator, levels) };
}

/** Two versions' refusals, of which the strictest that applies counts. */
export interface Comparison {
  readonly before: readonly Refusal[];
  readonly after: readonly Refusal[];
}

/** The steps that run, in ranges. With `areGatesOpen`, one that asks for confirmation stops nothing. */
export function refusalsOfSteps(
  evaluator: Evaluator,
  ranges: readonly Pick<Phase, "from" | "steps">[],
  areGatesOpen = false,
): Refusal[] {
  // What a denying gate skips cannot matter, so only those that ask for confirmation are kept.
  const gates: { readonly from: number; readonly to: number; readonly isPassed: Term }[] = [];
  const placed = ranges.flatMap(({ from, steps }) => steps.map((step, at) => ({ step, position: from + at })));
  return placed.flatMap(({ step, position }): Refusal[] => {
    const severity = step.kind === "rule" ? step.rule.severity : "deny";
    if (severity === "warn") return [];
    const runs = allOf(gates.filter(({ from, to }) => from <= position && position < to).map((gate) => gate.isPassed));
    const { breaks, error } = outcome(evaluator, step);
    const own = { when: and(runs, breaks), error, isContract: step.kind === "contract" };
    if (severity === "deny") return [{ ...own, decision: "deny" }];
    for (const range of areGatesOpen ? [] : [step.skips ?? [], step.stops].flat())
      gates.push({ ...range, isPassed: not(own.when) });
    const denies = step.kind === "rule" && step.command ? evaluator.result(step.command.denies).value.truth() : FALSE;
    return [
      { ...own, decision: "confirm" },
      { ...own, decision: "deny", when: and(runs, or(error, denies)) },
    ];
  });
}

/** The decision is the strictest of the refusals that apply. */
export function refusalsOf(declarations: Declarations, declaration: Ruleset | Contract): Refusal[] {
  if (declaration.kind === "ruleset") {
    // Without optimisation every check is spelled out, and no proof rests on the optimiser.
    const graph = new Graph(declarations, false);
    const steps = lowerRuleset(graph, declaration);
    return refusalsOfSteps(new Evaluator(graph, [PROPOSAL, STATE]), [{ from: 0, steps }]);
  }
  const fits = new Contracts(declarations).accepts(PROPOSAL, { kind: "named", ref: declaration.id }, false);
  return [{ decision: "deny", when: not(fits), error: FALSE, isContract: true }];
}
