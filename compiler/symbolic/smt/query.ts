import { real } from "./numbers.ts";
import { subterms, type Term, TRUE } from "./term.ts";

/** Stating a fact at one position can bring up new positions. These limits only cost proofs, never soundness. */
const MAX_ROUNDS = 5;
const MAX_ADDED_TERMS = { proof: 6_000, example: 40_000 };

const MAX_INLINED = 2_000;

const KIND_NAMES = ["missing", "null", "bool", "number", "string", "list", "object"] as const;

const PRELUDE = [
  "(declare-sort Json 0)",
  "(declare-sort Text 0)",
  `(declare-datatypes ((Kind 0)) ((${KIND_NAMES.map((kind) => `(a_${kind})`).join(" ")})))`,
];

/** The samples are the arguments at which the solver is told the results of functions that it does not know. */
const STAGES = ["first", "samples", "last"] as const;

type Stage = (typeof STAGES)[number];

/** What a search for an example confines itself to, so that what the solver finds is real. */
export interface Bounds {
  /** How many items of a list may differ. A longer list repeats the last of them. */
  readonly items: number;
  /** `light` tries likely texts and spells none. `thorough` also writes out what is costly and seldom needed. */
  readonly effort: "light" | "usual" | "thorough";
  /** More texts to try in functions that the solver does not know. */
  readonly texts: readonly string[];
}

/** Few proofs need what slows the solver most. A rough query leaves out characters, most samples, and products. */
export interface Roughness {
  /** At 0 it knows nothing of the goal's terms, and at 1 nothing of those that this brings up. */
  readonly depth: 0 | 1 | "any";
  readonly comparesSums?: true;
}

/** A fact about every position of a list, or every key of an object. */
interface Universal {
  readonly sort: "Real" | "Text";
  readonly domains: readonly Term[];
  readonly holds: (member: Term) => Term;
  readonly stated: Set<string>;
}

/**
 * A formula without quantifiers, with all that is known about its terms. Without `bounds` it holds only true facts,
 * so if it has no solution then no input satisfies the goal. With them it proves nothing, but gives better examples.
 */
export class Query {
  readonly bounds: Bounds | undefined;
  readonly roughness: Roughness | undefined;

  /** Parts first. */
  readonly terms: Term[] = [];
  /** In order of appearance. They are gathered before each stage. */
  readonly constants = { texts: [] as string[], numbers: [] as number[] };
  readonly #compared = new Map<string, Term[]>();
  readonly #seen = new Set<string>();
  readonly #assertions: Term[] = [];
  readonly #universals: Universal[] = [];
  readonly #members = new Map<string, Map<string, Term>>();
  readonly #groups = new Map<string, unknown[]>();
  readonly #deferred: { readonly stage: Stage; readonly finish: () => void }[] = [];
  #defined = 0;
  #surveyed = 0;
  readonly #maxTerms: number;
  readonly #maxDefined: number;

  constructor(goal: Term, limits?: Bounds | Roughness) {
    if (limits && "depth" in limits) this.roughness = limits;
    else this.bounds = limits;
    this.know(goal);

    this.#maxTerms = 2 * this.terms.length + MAX_ADDED_TERMS[this.bounds ? "example" : "proof"];
    const depth = this.roughness?.depth ?? "any";
    this.#maxDefined = depth === "any" ? Infinity : depth * this.terms.length;
    for (let round = 0; round < MAX_ROUNDS; round++) this.#instantiate();
    this.#define();
    for (const stage of STAGES) {
      this.#surveyTerms();
      for (const task of this.#deferred) if (task.stage === stage) task.finish();
    }
  }

  know(fact: Term): void {
    if (fact === TRUE || (this.roughness && fact.isSpelled)) return;
    this.#assertions.push(fact);
    for (const term of subterms([fact], this.#seen)) this.terms.push(term);
  }

  /** Narrows the search for an example. It need not be true. */
  assume(restriction: Term): void {
    if (this.bounds) this.know(restriction);
  }

  /** The fact is stated at each position or key at which the query looks into one of the domains. */
  knowOfEach(sort: Universal["sort"], domains: readonly Term[], holds: Universal["holds"]): void {
    this.#universals.push({ sort, domains, holds, stated: new Set() });
  }

  looksInto(domain: Term, member: Term): void {
    const members = this.#members.get(domain.key) ?? new Map<string, Term>();
    this.#members.set(domain.key, members.set(member.key, member));
  }

  mentions(term: Term): boolean {
    return this.#seen.has(term.key);
  }

  /** The texts that a text is tested for equality with, as of this stage. */
  comparedWith(term: Term): readonly Term[] {
    return this.#compared.get(term.key) ?? [];
  }

  group<Member>(name: string): readonly Member[] {
    return (this.#groups.get(name) ?? []) as Member[];
  }

  /** Adds to a named group, and gives those that were in it already. */
  join<Member>(group: string, member: Member): readonly Member[] {
    const earlier = this.group<Member>(group);
    this.#groups.set(group, [...earlier, member]);
    return earlier;
  }

  /** For facts that depend on what else the query holds. */
  later(finish: () => void, stage: Stage): void {
    this.#deferred.push({ stage, finish });
  }

  /** The constant texts. */
  get texts(): Term[] {
    return this.terms.filter(({ constant }) => typeof constant === "string");
  }

  /** The positions of the items that may differ. */
  get positions(): Term[] {
    return Array.from({ length: this.bounds?.items ?? 0 }, (_, position) => real(position));
  }

  /** What the script calls one of its terms. A compound condition may have no name. */
  nameOf(term: Term): string {
    return term.args.length === 0 ? term.operator : `t_${term.key}`;
  }

  /** The commands that declare and assert it all. */
  script(extra: readonly Term[] = []): string[] {
    const terms = [...this.terms, ...subterms(extra, new Set(this.#seen))];
    const facts = [...this.#assertions, ...extra];
    const uses = new Map<string, number>();
    for (const { key } of [...terms.flatMap(({ args }) => args), ...facts]) uses.set(key, (uses.get(key) ?? 0) + 1);

    const lines = new Set(PRELUDE);
    const inlined = new Map<string, string>();
    const write = (term: Term): string => inlined.get(term.key) ?? this.nameOf(term);
    for (const term of terms) {
      const { key, operator, args, sort, uninterpreted } = term;
      if (uninterpreted) lines.add(`(declare-fun ${operator} (${args.map((arg) => arg.sort).join(" ")}) ${sort})`);
      if (args.length === 0) continue;
      const body = `(${operator} ${args.map(write).join(" ")})`;
      // The solver is slow to read definitions, so a condition that is used once has none.
      if (sort === "Bool" && !uninterpreted && uses.get(key) === 1 && body.length < MAX_INLINED) inlined.set(key, body);
      else lines.add(`(define-fun ${this.nameOf(term)} () ${sort} ${body})`);
    }
    if (this.texts.length > 1) lines.add(`(assert (distinct ${this.texts.map(write).join(" ")}))`);
    for (const fact of facts) lines.add(`(assert ${write(fact)})`);
    return [...lines];
  }

  #surveyTerms(): void {
    for (const { constant, operator, args } of this.terms.slice(this.#surveyed)) {
      if (typeof constant === "string") this.constants.texts.push(constant);
      if (typeof constant === "number") this.constants.numbers.push(constant);
      const [a, b] = args as [Term, Term];
      if (operator !== "=" || a.sort !== "Text") continue;
      this.#compared.set(a.key, [...this.comparedWith(a), b]).set(b.key, [...this.comparedWith(b), a]);
    }
    this.#surveyed = this.terms.length;
  }

  #define(): void {
    while (this.#defined < Math.min(this.terms.length, this.#maxDefined) && this.terms.length < this.#maxTerms) {
      const term = this.terms[this.#defined++] as Term;
      term.define?.(this, term);
    }
  }

  #instantiate(): void {
    this.#define();
    for (const universal of [...this.#universals]) {
      for (const member of this.#membersFor(universal)) {
        if (universal.stated.has(member.key) || this.terms.length >= this.#maxTerms) continue;
        universal.stated.add(member.key);
        this.know(universal.holds(member));
      }
    }
  }

  #membersFor({ sort, domains }: Universal): Term[] {
    const members = domains.flatMap(({ key }) => [...(this.#members.get(key)?.values() ?? [])]);
    const fitting = members.filter((member) => member.sort === sort);
    if (!this.bounds || sort === "Text") return fitting;
    return [...this.positions, ...fitting.filter((member) => member.constant !== undefined)];
  }
}
