import type { AST } from "@eslint-community/regexpp";
import type { Atom } from "./characters.ts";

export type Step = { readonly kind: "step"; readonly id: number; readonly atom: Atom; readonly next: State };

/** A pattern as the choices that a backtracking engine can make. */
export type State =
  | Step
  | { readonly kind: "choice"; readonly options: State[] }
  /** Without an assertion, it may or may not pass. */
  | { readonly kind: "check"; readonly assertion?: AST.Assertion; readonly next: State }
  | { readonly kind: "accept" };

/** A longer repetition is modelled as a loop, which allows every path that it does and more. */
const MAX_UNROLLED = 64;

const copiesOf = ({ min, max }: AST.Quantifier): number => (Number.isFinite(max) ? max : min + 1);

/** How many parts the pattern has with its repetitions written out, each at most `limit` times. */
export function unrolledSize(node: AST.Pattern | AST.Element, limit = MAX_UNROLLED): number {
  if (node.type === "Quantifier")
    return Math.min(Math.max(1, copiesOf(node)), limit) * unrolledSize(node.element, limit);
  if (!("alternatives" in node)) return 1;
  const elements = node.alternatives.flatMap((alternative) => alternative.elements);
  return Math.max(
    1,
    elements.reduce((total, element) => total + unrolledSize(element, limit), 0),
  );
}

export function buildAutomaton(pattern: AST.Pattern): { start: State; steps: readonly Step[] } {
  const steps: Step[] = [];

  function loop(element: AST.Element, next: State): State {
    const options = [next];
    const state: State = { kind: "choice", options };
    options.push(build(element, state));
    return state;
  }

  function repeat({ element, min, max }: AST.Quantifier, next: State): State {
    let state = min > MAX_UNROLLED ? ({ kind: "check", next } satisfies State) : next;
    if (max > MAX_UNROLLED) state = loop(element, state);
    else for (let count = min; count < max; count++) state = { kind: "choice", options: [build(element, state), next] };
    for (let count = 0; count < Math.min(min, MAX_UNROLLED); count++) state = build(element, state);
    return state;
  }

  function build(node: AST.Pattern | AST.Element, next: State): State {
    if (node.type === "Quantifier") return repeat(node, next);
    if (node.type === "Assertion") return { kind: "check", assertion: node, next };
    if (node.type === "Backreference") throw new Error("A back-reference has no automaton");
    if ("alternatives" in node) {
      const options = node.alternatives.map(({ elements }) =>
        elements.reduceRight((rest, element) => build(element, rest), next),
      );
      return { kind: "choice", options };
    }
    const step: Step = { kind: "step", id: steps.length, atom: node, next };
    steps.push(step);
    return step;
  }

  return { start: build(pattern, { kind: "accept" }), steps };
}

/** Visits the states on every path from `starts`, repeats included. False if that takes more than `limit` visits. */
export function walk(starts: readonly State[], limit: number, proceed: (state: State) => boolean): boolean {
  const pending = [...starts];
  for (let visits = 0, state = pending.pop(); state; state = pending.pop()) {
    if (++visits > limit) return false;
    if (!proceed(state) || state.kind === "accept") continue;
    if (state.kind === "choice") pending.push(...state.options);
    else pending.push(state.next);
  }
  return true;
}
