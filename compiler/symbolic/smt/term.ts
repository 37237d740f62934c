import type { Scalar } from "../../../runtime/json.ts";
import { sha256 } from "../../../runtime/values/index.ts";
import { memoize } from "../../../runtime/values/memoize.ts";
import type { Query } from "./query.ts";

/** `Json` stands for a whole value, and functions give its kind and its parts. A `Text` has a `String` as its spelling. */
type Sort = "Bool" | "Int" | "Real" | "String" | "RegLan" | "Kind" | "Json" | "Text";

/** An SMT-LIB term. */
export interface Term {
  /** Equal for terms of equal structure, which is how the rules that two policies share cancel out. */
  readonly key: string;
  readonly sort: Sort;
  readonly operator: string;
  readonly args: readonly Term[];
  readonly constant?: Exclude<Scalar, null>;
  /** The solver does not know the operator, so it has to be declared. */
  readonly uninterpreted?: true;
  /** It, or a part of it, is about the characters of a text. */
  readonly isSpelled?: boolean;
  /** It is a number that by its form cannot be below zero. */
  readonly isNeverNegative?: boolean;
  /** Tells a query that mentions the term what is known about it. */
  readonly define?: (query: Query, term: Term) => void;
}

const MAX_DIGESTS = 200_000;

/** The same terms are built again and again, for each version and each question. */
const digest = memoize((text) => sha256(text).slice(0, 32), MAX_DIGESTS);

export function apply(sort: Sort, operator: string, ...args: Term[]): Term {
  return applyTo(sort, operator, args);
}

function applyTo(sort: Sort, operator: string, args: readonly Term[]): Term {
  const isSpelled = sort === "String" || args.some((arg) => arg.isSpelled);
  return { key: digest(`${operator} ${args.map((arg) => arg.key)}`), sort, operator, args, isSpelled };
}

export function symbol(sort: Sort, name: string, args: readonly Term[], define?: Term["define"]): Term {
  return { ...applyTo(sort, name, args), uninterpreted: true, define };
}

/** A name that is the same whenever its description is. A policy's own text never becomes part of one. */
export function nameFor(prefix: string, ...description: (Term | string)[]): string {
  return `${prefix}_${digest(JSON.stringify(description.map((part) => (typeof part === "string" ? part : part.key))))}`;
}

export const TRUE: Term = { key: "true", sort: "Bool", operator: "true", args: [], constant: true };
export const FALSE: Term = { key: "false", sort: "Bool", operator: "false", args: [], constant: false };

export const bool = (value: boolean): Term => (value ? TRUE : FALSE);

export const text = (value: string): Term => ({ ...symbol("Text", nameFor("text", value), []), constant: value });

export function not(term: Term): Term {
  if (term.constant !== undefined) return bool(!term.constant);
  return term.operator === "not" ? (term.args[0] as Term) : apply("Bool", "not", term);
}

const distinctTerms = (terms: readonly Term[]): Term[] => [...new Map(terms.map((it) => [it.key, it])).values()];

function connect(operator: "and" | "or", neutral: Term, terms: readonly Term[]): Term {
  const open = distinctTerms(terms.filter((term) => term !== neutral));
  if (open.includes(not(neutral))) return not(neutral);
  return open.length > 1 ? applyTo("Bool", operator, open) : (open[0] ?? neutral);
}

export const allOf = (terms: readonly Term[]): Term => connect("and", TRUE, terms);
export const anyOf = (terms: readonly Term[]): Term => connect("or", FALSE, terms);
export const and = (...terms: Term[]): Term => allOf(terms);
export const or = (...terms: Term[]): Term => anyOf(terms);
export const implies = (condition: Term, consequence: Term): Term => or(not(condition), consequence);

/** For a term that is negative only if one of these is. */
export const signed = (term: Term, ...parts: Term[]): Term => ({
  ...term,
  isNeverNegative: parts.every((part) => part.isNeverNegative),
});

export function ite(condition: Term, ifTrue: Term, ifFalse: Term): Term {
  if (condition === TRUE || ifTrue.key === ifFalse.key) return ifTrue;
  if (condition === FALSE) return ifFalse;
  if (ifTrue.sort !== "Bool") return signed(apply(ifTrue.sort, "ite", condition, ifTrue, ifFalse), ifTrue, ifFalse);
  return or(and(condition, ifTrue), and(not(condition), ifFalse));
}

export function equal(a: Term, b: Term): Term {
  if (a.key === b.key) return TRUE;
  if (a.constant !== undefined && b.constant !== undefined) return FALSE;
  return a.key < b.key ? apply("Bool", "=", a, b) : apply("Bool", "=", b, a);
}

/** The terms and all that they are made of, each once, parts first. Leaves out what is in `seen`, and adds to it. */
export function subterms(roots: readonly Term[], seen = new Set<string>()): Term[] {
  const found: Term[] = [];
  const pending = roots.map((term) => ({ term, isOpened: false })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { term, isOpened } = next;
    if (isOpened) found.push(term);
    if (isOpened || seen.has(term.key)) continue;
    seen.add(term.key);
    pending.push({ term, isOpened: true });
    for (const arg of [...term.args].reverse()) pending.push({ term: arg, isOpened: false });
  }
  return found;
}
