/** A way to satisfy a script. Each method takes a term in SMT-LIB, which may use the script's names. */
export interface Model {
  /** The nearest double, or one close to it. */
  number(term: string): number;
  text(term: string): string;
  /** The name of a truth value, a kind or an element of an uninterpreted sort. */
  member(term: string): string;
}

export type Answer<Solution> = { readonly solution: Solution } | "impossible" | "undecided";

/** An SMT solver, which the host hands in. A model is valid only while `read` runs. */
export interface Solver {
  solve<Solution>(
    script: readonly string[],
    timeoutMs: number,
    read: (model: Model) => Solution,
  ): Promise<Answer<Solution>>;
}
