import type { AST } from "@eslint-community/regexpp";
import type { Pattern } from "../../runtime/shape.ts";
import type { Search } from "../../runtime/values/find-all.ts";
import { checkSize, planFor } from "./index.ts";
import { aloneSource } from "./parse.ts";

/** Below this, even reading the rest of the text for each match is quick. */
const MAX_NATIVE_LENGTH = 2000;

function mayBeEmpty(node: AST.Element): boolean {
  if (node.type === "Quantifier") return node.min === 0 || mayBeEmpty(node.element);
  if (node.type === "Assertion") return true;
  return "alternatives" in node && node.alternatives.some(({ elements }) => elements.every(mayBeEmpty));
}

/** Whether a search never reads far past the match that it gives: only the last character may repeat without end. */
function stopsAtMatch(node: AST.Pattern | AST.Element, isLast: boolean): boolean {
  if (node.type === "Quantifier") {
    return Number.isFinite(node.max) ? stopsAtMatch(node.element, false) : isLast && !("alternatives" in node.element);
  }
  if (!("alternatives" in node)) return true;
  return node.alternatives.every(({ elements }) =>
    elements.every((each) => stopsAtMatch(each, isLast && each === elements.at(-1))),
  );
}

/** What `findAll` is given. Throws a SyntaxError if it cannot run the pattern. */
export function searchFor(pattern: Pattern): Search {
  const { tree, fallback, machine } = planFor(pattern);
  if (machine) throw new SyntaxError("look-ahead and look-behind can only test a text, as in `matches`");
  checkSize(tree);
  const steps: Search["steps"][number][] = [[0, 0, 0]];
  let choices = 0;
  const add = (step: Search["steps"][number]): number => steps.push(step) - 1;

  function repeat({ element, min, max, greedy, raw }: AST.Quantifier, next: number): number {
    // Engines disagree on what such a repetition matches.
    if (max > min && mayBeEmpty(element))
      throw new SyntaxError(`what \`${raw}\` repeats can be empty; make it match at least one character`);
    const choice = (again: number) =>
      greedy ? ([choices++, again, next] as const) : ([choices++, next, again] as const);
    let first = next;
    if (Number.isFinite(max)) {
      for (let count = min; count < max; count++) first = add(choice(build(element, first)));
    } else {
      first = add([0, 0, 0]);
      steps[first] = choice(build(element, first));
    }
    for (let count = 0; count < min; count++) first = build(element, first);
    return first;
  }

  function build(node: AST.Pattern | AST.Element, next: number): number {
    if (node.type === "Quantifier") return repeat(node, next);
    if (!("alternatives" in node)) return add([aloneSource(node), next]);
    return node.alternatives
      .map(({ elements }) => elements.reduceRight((rest, element) => build(element, rest), next))
      .reduceRight((second, first) => add([choices++, first, second]));
  }

  const start = build(tree, 0);
  if (!fallback && stopsAtMatch(tree, true)) return { ...pattern, nativeLimit: null, start: 0, steps: [], choices: 0 };
  return {
    ...pattern,
    nativeLimit: Math.min(fallback?.fromLength ?? MAX_NATIVE_LENGTH, MAX_NATIVE_LENGTH),
    start,
    steps,
    choices,
  };
}
