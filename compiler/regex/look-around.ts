import { type AST, visitRegExpAST } from "@eslint-community/regexpp";
import type { LookMachine, LookState } from "../../runtime/values/look-around.ts";
import { aloneSource } from "./parse.ts";

/** Each takes a pass over the text, and a byte for each of its characters. */
const MAX_LOOK_AROUNDS = 32;

export function hasLookAround(pattern: AST.Pattern): boolean {
  let isFound = false;
  visitRegExpAST(pattern, {
    onAssertionEnter(node) {
      isFound ||= "alternatives" in node;
    },
  });
  return isFound;
}

/** What `lookAroundPattern` is given. */
export function lookMachine(pattern: AST.Pattern, flags: string): LookMachine {
  const states: LookState[] = [{ next: [] }];
  const passes: LookMachine["passes"][number][] = [];
  const passOf = new Map<AST.Node, number>();
  const add = (state: LookState): number => states.push(state) - 1;

  function pass(node: AST.Pattern | AST.LookaroundAssertion, backwards: boolean): number {
    const index = passOf.get(node) ?? passes.push({ start: choice(node.alternatives, 0, backwards), backwards }) - 1;
    if (index > MAX_LOOK_AROUNDS) throw new SyntaxError(`the pattern has more than ${MAX_LOOK_AROUNDS} look-arounds`);
    passOf.set(node, index);
    return index;
  }

  function choice(alternatives: readonly AST.Alternative[], next: number, backwards: boolean): number {
    const sequence = ({ elements }: AST.Alternative): number =>
      (backwards ? elements : elements.toReversed()).reduce((rest, element) => build(element, rest, backwards), next);
    return add({ next: alternatives.map(sequence) });
  }

  function repeat({ element, min, max }: AST.Quantifier, next: number, backwards: boolean): number {
    let first = next;
    if (Number.isFinite(max)) {
      for (let count = min; count < max; count++) first = add({ next: [build(element, first, backwards), next] });
    } else {
      const options = [next];
      first = add({ next: options });
      options.push(build(element, first, backwards));
    }
    for (let count = 0; count < min; count++) first = build(element, first, backwards);
    return first;
  }

  function build(node: AST.Element, next: number, backwards: boolean): number {
    if (node.type === "Quantifier") return repeat(node, next, backwards);
    if (node.type === "Assertion") {
      if (!("alternatives" in node)) return add({ next: [next], assertion: node.raw });
      return add({ next: [next], look: pass(node, node.kind === "lookahead"), negated: node.negate });
    }
    if ("alternatives" in node) return choice(node.alternatives, next, backwards);
    return add({ next: [next], character: aloneSource(node) });
  }

  pass(pattern, false);
  return { flags, states, passes };
}
