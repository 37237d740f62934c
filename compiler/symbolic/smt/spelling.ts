import type { Query } from "./query.ts";
import { apply, equal, implies, symbol, type Term } from "./term.ts";

/** A longer text is not spelled out for the solver, which would work through it character by character. */
const MAX_SPELLED = 200;
const MAX_CONSTANTS = 100;

/** A character of the solver's strings is one UTF-16 code unit. */
export function stringLiteral(value: string): Term {
  const escaped = value.replace(/[^ !#-[\]-~]/g, (unit) => `\\u{${unit.charCodeAt(0).toString(16)}}`);
  return apply("String", `"${escaped}"`);
}

/** Two texts are equal if their spellings are. That is slow to solve, so it is said only where it may matter. */
function knowIdentity(query: Query, subject: Term): void {
  for (const other of query.comparedWith(subject)) {
    const { constant } = other;
    const isSpelled = typeof constant === "string" ? constant.length <= MAX_SPELLED : query.mentions(spelling(other));
    if (isSpelled) query.know(implies(equal(spelling(subject), spelling(other)), equal(subject, other)));
  }
}

/** Spells the constants that a spelled text may turn out to be. In a small query that is all of them. */
function knowConstants(query: Query): void {
  const compared = query.group<Term>("spelled").flatMap((subject) => query.comparedWith(subject));
  for (const term of [...compared, ...query.texts.slice(0, MAX_CONSTANTS)]) {
    const { constant } = term;
    if (typeof constant !== "string" || constant.length > MAX_SPELLED) continue;
    query.know(equal(symbol("String", "spelling", [term]), stringLiteral(constant)));
  }
}

/**
 * A text's characters. Most texts are only compared, and the solver is many times quicker when it takes those for
 * bare names, so a text has characters only where a rule looks at them.
 */
export function spelling(subject: Term): Term {
  if (typeof subject.constant === "string") return stringLiteral(subject.constant);
  return symbol("String", "spelling", [subject], (query) => {
    query.later(() => knowIdentity(query, subject), "first");
    if (query.join("spelled", subject).length === 0) query.later(() => knowConstants(query), "last");
  });
}

export const join = (a: Term, b: Term): Term =>
  symbol("Text", "joined", [a, b], (query, joined) =>
    query.know(equal(spelling(joined), apply("String", "str.++", spelling(a), spelling(b)))),
  );
