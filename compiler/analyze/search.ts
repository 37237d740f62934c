import type { Json } from "../../runtime/json.ts";
import { atMost, isInteger, real, times, ZERO } from "../symbolic/smt/numbers.ts";
import { type Bounds, Query, type Roughness } from "../symbolic/smt/query.ts";
import type { Solver } from "../symbolic/smt/solver.ts";
import { and, anyOf, not, subterms, type Term } from "../symbolic/smt/term.ts";
import { type Input, scalarsOf } from "./inputs/input.ts";
import { readBack } from "./model/read-back.ts";
import { PROPOSAL, type Refusal, STATE } from "./model/refusals.ts";

/** How many different items the lists of an example may have: few at first, then more. */
const [FEW_ITEMS, MORE_ITEMS] = [2, 7];

/** The shares of a question's time for a rough proof, and for making an example one that doubles can hold. */
const [ROUGH, POLISH] = [0.7, 0.2];

type Outcome = "possible" | "impossible" | "undecided";

export interface Search {
  readonly solver: Solver;
  /** For the next question to the solver. */
  readonly timeoutMs: () => number;
  /** Writes out formulas, unless that takes too long. */
  readonly write: <Result>(work: () => Result) => Result | undefined;
  /** Runs both policies, and says whether the input shows what is being looked for. */
  readonly shows: (input: Input) => boolean;
}

/** Whether the goal holds some hundred rules or more. */
const isLarge = (goal: Term): boolean => subterms([goal]).length > 2_000;

/** Extra conditions under which an example is easier to read, best first. Short decimals are also exact as doubles. */
function preferences(query: Query): Term[][] {
  const all = (operator: string): Term[] => query.terms.filter((term) => term.operator === operator);
  const numbers = all("number_of");
  const short = query.terms
    .filter(({ operator, args }) => operator === "to_real" && args[0]?.operator === "length_of")
    .map((length) => atMost(length, real(query.positions.length)));
  const positive = numbers.map((x) => atMost(ZERO, x));
  const decimals = (scale: number): Term[] => numbers.map((x) => isInteger(times(real(scale), x)));
  return [
    [...short, ...positive, ...numbers.map(isInteger)],
    [...short, ...positive, ...decimals(100)],
    [...short, ...numbers.map(isInteger)],
    decimals(10_000),
  ];
}

/** The inputs on which one version is milder than the other. */
export interface Goals {
  readonly goal: Term;
  /** Holds whenever `goal` does, and leaves out the rules that both versions have. */
  readonly narrow: Term;
  /** The same, without the contracts that both have either. */
  readonly bare: Term;
  /** The goal, by a rule that fails and not by one that cannot be evaluated. */
  readonly clean: Term;
}

/** If all of these are impossible, `lenient` gives no input a milder decision than `strict`. */
export function goalsOf(strict: readonly Refusal[], lenient: readonly Refusal[]): Goals[] {
  // First what `lenient` allows, then what it at least does not deny.
  const goals = [() => true, ({ decision }: Refusal) => decision === "deny"].map((counts) => {
    const [theirs, ours] = [strict.filter(counts), lenient.filter(counts)];
    const [theirKeys, ourKeys] = [theirs, ours].map((all) => new Set(all.map(({ when }) => when.key)));
    const dropped = theirs.filter(({ when }) => !ourKeys?.has(when.key));
    const added = ours.filter(({ when }) => !theirKeys?.has(when.key));
    const some = (refusals: readonly Refusal[]): Term => anyOf(refusals.map(({ when }) => when));
    const goal = and(some(dropped), not(some(ours)));
    const bare = and(some(dropped), not(some(added)));
    return {
      goal,
      bare,
      narrow: and(bare, not(some(ours.filter(({ isContract }) => isContract)))),
      clean: and(goal, not(anyOf(dropped.map(({ error }) => error)))),
    };
  });
  return goals.filter(({ goal }, at) => goal.constant !== false && goal.key !== goals[at - 1]?.goal.key);
}

/** Terms that differ, in the order given. */
const distinct = (...terms: Term[]): Term[] => [...new Map(terms.map((term) => [term.key, term])).values()];

/** Puts questions about goals to the solver. Whatever it takes for an example is run, since it may be near to one. */
export class Attempt {
  readonly #search: Search;
  readonly #texts = new Set<string>();
  /** The scripts that have a solution. Leaving out what a query does not hold gives the same one. */
  readonly #possible = new Set<string>();
  #isShown = false;

  constructor(search: Search) {
    this.#search = search;
  }

  /** Whether the goal is impossible, by the small questions that settle most edits. */
  async proveRoughly({ bare, narrow }: Goals): Promise<boolean> {
    const questions: [Term, Roughness][] = [
      [bare, { depth: 0 }],
      [bare, { depth: 1 }],
      [bare, { depth: "any" }],
      [bare, { depth: "any", comparesSums: true }],
      [narrow, { depth: "any", comparesSums: true }],
    ];
    for (const [goal, roughness] of questions.slice(0, isLarge(narrow) ? -1 : undefined)) {
      const answer = await this.#ask(() => new Query(goal, roughness), { share: ROUGH });
      if (answer !== "possible" || this.#isShown) return answer === "impossible";
    }
    return false;
  }

  /** Whether the goal is impossible, by all that is known. If not, it looks for an example. */
  async settle({ goal, narrow, bare, clean }: Goals): Promise<boolean> {
    const effort = isLarge(goal) ? "light" : "usual";
    const prove = async (term: Term): Promise<boolean> => (await this.#ask(() => new Query(term))) === "impossible";
    // An example is quicker to find than a large proof is to fail.
    const early = isLarge(narrow) ? [bare] : distinct(bare, narrow);
    for (const term of early) if (await prove(term)) return true;
    const best = await this.#example(clean, effort);
    const small = best === "impossible" && clean.key !== goal.key ? await this.#example(goal, effort) : best;
    for (const term of distinct(bare, narrow, goal).slice(early.length)) if (await prove(term)) return true;
    await this.#example(goal, small === "undecided" ? "light" : "thorough");
    return false;
  }

  async #ask(write: () => Query, { share = 1, preferred = [] as readonly Term[] } = {}): Promise<Outcome> {
    const search = this.#search;
    const written = this.#isShown
      ? undefined
      : search.write(() => {
          const query = write();
          return { query, script: query.script(preferred) };
        });
    const timeoutMs = search.timeoutMs() * share;
    if (!written || timeoutMs < 1) return "undecided";
    const question = written.script.join();
    if (this.#possible.has(question)) return "possible";
    const answer = await search.solver.solve(written.script, timeoutMs, (model): Input => {
      const [proposal = {}, state] = readBack(written.query, model, [PROPOSAL.whole(), STATE.whole()]);
      return { proposal: proposal as Json, state };
    });
    if (typeof answer !== "object") return answer;
    for (const scalar of scalarsOf(answer.solution)) if (typeof scalar === "string") this.#texts.add(scalar);
    this.#possible.add(question);
    this.#isShown = search.shows(answer.solution);
    return "possible";
  }

  /** `impossible` if the solver's examples are not real. */
  async #example(goal: Term, effort: Bounds["effort"]): Promise<Outcome> {
    const bounds = { items: effort === "thorough" ? MORE_ITEMS : FEW_ITEMS, effort, texts: [...this.#texts] };
    const query = this.#isShown ? undefined : this.#search.write(() => new Query(goal, bounds));
    const plain = query ? await this.#ask(() => query) : "undecided";
    if (!query || plain !== "possible") return plain;
    for (const preferred of preferences(query)) await this.#ask(() => query, { share: POLISH, preferred });
    return this.#isShown ? "possible" : "impossible";
  }
}
