import type { Json } from "../../runtime/json.ts";
import { atMost, isInteger, real, times, ZERO } from "../symbolic/smt/numbers.ts";
import { type Bounds, Query } from "../symbolic/smt/query.ts";
import type { Answer, Solver } from "../symbolic/smt/solver.ts";
import { and, anyOf, not, subterms, type Term } from "../symbolic/smt/term.ts";
import { type Input, scalarsOf } from "./inputs/input.ts";
import { readBack } from "./model/read-back.ts";
import { PROPOSAL, type Refusal, STATE } from "./model/refusals.ts";

/** How many different items the lists of an example may have: few at first, then more. */
const [FEW_ITEMS, MORE_ITEMS] = [2, 7];

/** The share of the time-out that is spent on making an example nicer. */
const POLISH = 0.2;

export interface Search {
  readonly solver: Solver;
  /** For each question to the solver. */
  readonly timeoutMs: number;
  /** Runs both policies, and says whether the input shows what is being looked for. */
  readonly shows: (input: Input) => boolean;
  /** Looks for an example near the policy's own tests, which a reviewer reads more easily than the solver's. */
  readonly familiar: () => Input | undefined;
}

/** `none` is a proof. With `unknown` come the inputs that the solver took for examples, which may be near to one. */
export type Finding = { readonly example: Input } | "none" | { readonly misses: readonly Input[] };

/** Whether the goal holds some hundred rules or more. */
const isLarge = (goal: Term): boolean => subterms([goal]).length > 2_000;

const isTidy = (input: Input): boolean =>
  scalarsOf(input).every((x) => typeof x !== "number" || (Number.isSafeInteger(x) && x >= 0));

const isShort = (value: unknown, items: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (!(Array.isArray(value) && value.length > items) && Object.values(value).every((part) => isShort(part, items)));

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

interface Goals {
  readonly goal: Term;
  /** Holds whenever `goal` does, and leaves out the rules that both versions have. */
  readonly narrow: Term;
  /** The goal, by a rule that fails and not by one that cannot be evaluated. */
  readonly clean: Term;
}

/** Looks for an input that satisfies a goal. */
class Attempt {
  readonly misses: Input[] = [];
  readonly #search: Search;

  constructor(search: Search) {
    this.#search = search;
  }

  async run({ goal, narrow, clean }: Goals): Promise<Input | "none" | undefined> {
    const quick = await this.#ask(new Query(narrow));
    if (quick === "impossible") return "none";
    const familiar = this.#search.familiar();
    if (familiar) return familiar;
    const effort = isLarge(goal) ? "light" : "usual";
    const best = await this.#example(clean, effort);
    const small = best === "impossible" && clean.key !== goal.key ? await this.#example(goal, effort) : best;
    if (typeof small === "object") return small.solution;

    const full = narrow.key === goal.key ? quick : await this.#ask(new Query(goal));
    if (full === "impossible") return "none";
    if (full !== "undecided" && this.#search.shows(full.solution)) return full.solution;
    const last = await this.#example(goal, small === "undecided" ? "light" : "thorough");
    return typeof last === "object" ? last.solution : undefined;
  }

  async #ask(query: Query, preferred?: readonly Term[]): Promise<Answer<Input>> {
    const { solver, timeoutMs } = this.#search;
    const answer = await solver.solve(query.script(preferred), timeoutMs * (preferred ? POLISH : 1), (model) => {
      const [proposal = {}, state] = readBack(query, model, [PROPOSAL.whole(), STATE.whole()]);
      return { proposal: proposal as Json, state };
    });
    if (typeof answer === "object") this.misses.push(answer.solution);
    return answer;
  }

  async #example(goal: Term, effort: Bounds["effort"]): Promise<Answer<Input>> {
    const items = effort === "thorough" ? MORE_ITEMS : FEW_ITEMS;
    const texts = this.misses.flatMap(scalarsOf).filter((it) => typeof it === "string");
    const query = new Query(goal, { items, effort, texts: [...new Set(texts)] });
    const plain = await this.#ask(query);
    if (typeof plain !== "object") return plain;
    const isReal = this.#search.shows(plain.solution);
    const isReadable = isTidy(plain.solution) && isShort(plain.solution, items);
    if (isReal && (isReadable || isLarge(goal))) return plain;
    for (const preferred of preferences(query)) {
      const nicer = await this.#ask(query, preferred);
      if (typeof nicer === "object" && this.#search.shows(nicer.solution)) return nicer;
      if (nicer === "undecided" && isReal) break;
    }
    return isReal ? plain : "impossible";
  }
}

/** Looks for an input on which `lenient` gives a milder decision than `strict`. */
export async function findMilder(
  strict: readonly Refusal[],
  lenient: readonly Refusal[],
  search: Search,
): Promise<Finding> {
  const attempt = new Attempt(search);
  const asked = new Set<string>();
  let isProved = true;
  // First what `lenient` allows, then what it at least does not deny.
  for (const counts of [() => true, ({ decision }: Refusal) => decision === "deny"]) {
    const [theirs, ours] = [strict.filter(counts), lenient.filter(counts)];
    const [theirKeys, ourKeys] = [theirs, ours].map((all) => new Set(all.map(({ when }) => when.key)));
    const dropped = theirs.filter(({ when }) => !ourKeys?.has(when.key));
    const added = ours.filter(({ when, isContract }) => isContract || !theirKeys?.has(when.key));
    const some = (refusals: readonly Refusal[]): Term => anyOf(refusals.map(({ when }) => when));
    const goal = and(some(dropped), not(some(ours)));
    if (goal.constant === false || asked.has(goal.key)) continue;
    asked.add(goal.key);
    const found = await attempt.run({
      goal,
      narrow: and(some(dropped), not(some(added))),
      clean: and(goal, not(anyOf(dropped.map(({ error }) => error)))),
    });
    if (typeof found === "object") return { example: found };
    isProved &&= found === "none";
  }
  return isProved ? "none" : { misses: attempt.misses };
}
