import type { Query } from "./query.ts";
import { apply, equal, implies, symbol, type Term } from "./term.ts";

/** A longer text is not spelled out for the solver, which would work through it character by character. */
const MAX_SPELLED = 200;
const MAX_PAIRED = 12;

/** A character of the solver's strings is one UTF-16 code unit. */
export function stringLiteral(value: string): Term {
  const escaped = value.replace(/[^ !#-[\]-~]/g, (unit) => `\\u{${unit.charCodeAt(0).toString(16)}}`);
  return apply("String", `"${escaped}"`);
}

/** Two texts are equal if their spellings are. That is slow to solve, so it is said only where it may matter. */
function knowIdentity(query: Query, subject: Term): void {
  const compared = query.terms.flatMap(({ operator, args }) =>
    operator === "=" && args.some(({ key }) => key === subject.key) ? args : [],
  );
  const constants = compared.filter(({ constant }) => typeof constant === "string" && constant.length <= MAX_SPELLED);
  for (const other of [...constants, ...query.join("spelled", subject).slice(0, MAX_PAIRED)]) {
    query.know(implies(equal(spelling(subject), spelling(other)), equal(subject, other)));
  }
}

function knowConstants(query: Query): void {
  for (const term of query.texts) {
    const value = term.constant as string;
    if (value.length <= MAX_SPELLED) query.know(equal(symbol("String", "spelling", [term]), stringLiteral(value)));
  }
}

/**
 * A text's characters. Most texts are only compared, and the solver is many times quicker when it takes those for
 * bare names, so a text has characters only where a rule looks at them.
 */
export function spelling(subject: Term): Term {
  if (typeof subject.constant === "string") return stringLiteral(subject.constant);
  return symbol("String", "spelling", [subject], (query) => {
    query.later(() => knowIdentity(query, subject), "before samples");
    if (query.join("spellings", subject).length === 0) query.later(() => knowConstants(query), "after samples");
  });
}

export const join = (a: Term, b: Term): Term =>
  symbol("Text", "joined", [a, b], (query, joined) =>
    query.know(equal(spelling(joined), apply("String", "str.++", spelling(a), spelling(b)))),
  );
