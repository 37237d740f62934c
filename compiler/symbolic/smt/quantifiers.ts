import { atMost, below, fromInt, inRange, isInteger, larger, minus, ONE, plus, real, times, ZERO } from "./numbers.ts";
import type { Query } from "./query.ts";
import {
  and,
  anyOf,
  equal,
  FALSE,
  implies,
  ite,
  nameFor,
  not,
  or,
  signed,
  subterms,
  symbol,
  type Term,
} from "./term.ts";

/** The positions from zero up to `span`. With a `limit` on the span, each of them is written out. */
export interface Range {
  readonly span: Term;
  readonly limit?: number | undefined;
}

type AtEach = (member: Term) => Term;

interface Probe {
  readonly term: Term;
  /** Tells functions apart that give the same term, one from its own member and one from that of a probe around it. */
  readonly name: string;
  /** The lists or objects that the member is a position or a key of. */
  readonly domains: readonly Term[];
  /** The texts that the member is compared with. */
  readonly names: readonly Term[];
}

let openProbes = 0;

/** What a function gives for a member that could be any. Two functions with the same probe are the same function. */
export function probe(sort: "Real" | "Text", body: AtEach): Probe {
  const member = symbol(sort, `any_${sort}_${openProbes++}`, []);
  try {
    const term = body(member);
    const beside = subterms([term]).flatMap(({ args }) => (args.some(({ key }) => key === member.key) ? args : []));
    const domains = beside.filter((other) => other.sort === "Json");
    const names = beside.filter((other) => typeof other.constant === "string");
    return { term, name: `${member.key} ${term.key}`, domains, names };
  } finally {
    openProbes--;
  }
}

const upTo = (limit: number): Term[] => Array.from({ length: limit }, (_, position) => real(position));

export interface Found {
  readonly found: Term;
  /** The first position that passes, if there is one. */
  readonly position: () => Term;
  /** Whether there is one, and this holds there. */
  readonly where: (holds: AtEach) => Term;
}

function firstOfFew(span: Term, limit: number, passes: AtEach): Found {
  const cases = upTo(limit).map((position) => ({ position, hit: and(below(position, span), passes(position)) }));
  const select = (at: AtEach, otherwise: Term): Term =>
    cases.reduceRight((later, { position, hit }) => ite(hit, at(position), later), otherwise);
  return {
    found: anyOf(cases.map(({ hit }) => hit)),
    position: () => select((position) => position, span),
    where: (holds) => select(holds, FALSE),
  };
}

export function first({ span, limit }: Range, passes: AtEach): Found {
  if (limit !== undefined) return firstOfFew(span, limit, passes);
  const { term, name, domains } = probe("Real", passes);
  if (term === FALSE) return firstOfFew(span, 0, passes);
  const position: Term = fromInt(
    symbol("Int", nameFor("first", span, name), [], (query) => {
      query.know(and(atMost(ZERO, position), atMost(position, span), implies(found, passes(position))));
      query.assume(implies(found, below(position, real(query.positions.length))));
      query.looksInto(span, position);
      query.knowOfEach("Real", [span, ...domains], (other) => implies(inRange(other, position), not(passes(other))));
    }),
  );
  const found = below(position, span);
  return { found, position: () => position, where: (holds) => and(found, holds(position)) };
}

export const exists = (range: Range, passes: AtEach): Term => first(range, passes).found;

export function existsKey(passes: AtEach): Term {
  const { term, name, domains, names } = probe("Text", passes);
  if (term.constant !== undefined) return term;
  const key = symbol("Text", nameFor("key", name), [], (query) => {
    const counts: AtEach = (other) => implies(passes(other), found);
    query.knowOfEach("Text", domains, counts);
    for (const other of names) query.know(counts(other));
  });
  const found = passes(key);
  return found;
}

interface Sum {
  readonly total: Term;
  readonly addend: AtEach;
}

/** If no addend of `a` is below that of `b`, then `a` leads by at least as much as at any one position. */
function knowLead(query: Query, span: Term, a: Sum, b: Sum): void {
  const lead = minus(a.total, b.total);
  const leadAt: AtEach = (position) => minus(a.addend(position), b.addend(position));
  const trails = exists({ span }, (position) => below(a.addend(position), b.addend(position)));
  query.know(or(trails, atMost(ZERO, lead)));
  query.knowOfEach("Real", [span, ...probe("Real", leadAt).domains], (position) =>
    or(trails, not(inRange(position, span)), atMost(leadAt(position), lead)),
  );
}

const addUp = (positions: readonly Term[], span: Term, addend: AtEach): Term =>
  positions.reduce((total, position) => plus(total, ite(below(position, span), addend(position), ZERO)), ZERO);

function defineSum(query: Query, span: Term, sum: Sum): void {
  const { positions } = query;
  const last = positions.at(-1);
  if (last) {
    const repeats = larger(ZERO, minus(span, real(positions.length)));
    query.assume(equal(sum.total, plus(addUp(positions, span, sum.addend), times(sum.addend(last), repeats))));
    return;
  }
  const plain: Sum[] = [
    { total: ZERO, addend: () => ZERO },
    { total: span, addend: () => ONE },
  ];
  for (const other of [...plain, ...query.join(`sums over ${span.key}`, sum)]) {
    knowLead(query, span, sum, other);
    knowLead(query, span, other, sum);
  }
}

export function sum({ span, limit }: Range, addend: AtEach): Term {
  if (limit !== undefined) return addUp(upTo(limit), span, addend);
  const { term, name } = probe("Real", addend);
  if (term.constant !== undefined) return term.constant === 1 ? span : times(term, span);
  const isWhole = term.operator === "ite" && term.args.slice(1).every((branch) => isInteger(branch).constant);
  const unknown = symbol(isWhole ? "Int" : "Real", nameFor("sum", span, name), [], (query) => {
    if (term.isNeverNegative) query.know(atMost(ZERO, total));
    if (!query.roughness || query.roughness.comparesSums) defineSum(query, span, { total, addend });
  });
  const total: Term = signed(isWhole ? fromInt(unknown) : unknown, term);
  return total;
}
