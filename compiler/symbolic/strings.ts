import type { Pattern } from "../../runtime/shape.ts";
import { length } from "../../runtime/values/collections.ts";
import { compilePattern } from "../regex/index.ts";
import { matchesWithin } from "./inclusion.ts";
import { callOpaque } from "./opaque.ts";
import { Language, specimenOf } from "./regex.ts";
import { textsOfLength } from "./samples.ts";
import { atMost, fromInt, isInteger, real, times, ZERO } from "./smt/numbers.ts";
import type { Query } from "./smt/query.ts";
import { spelling } from "./smt/spelling.ts";
import { and, anyOf, apply, bool, equal, implies, nameFor, not, or, symbol, type Term, text } from "./smt/term.ts";
import type { Value } from "./value.ts";

/** The solver slows down steeply with the number of texts that it spells. Those of the changed rules come first. */
const roomForSpellings = (query: Query): number => (query.roughness || query.bounds?.effort === "light" ? 0 : 8);

/** So many tests of one text are compared with each other. */
const MAX_COMPARED = 12;

/** A test of one text's characters. */
interface TextTest {
  readonly name: string;
  /** Matches just the texts that pass. */
  readonly pattern: Pattern;
  readonly compute: (text: string) => boolean;
  /** A text that is likely to pass. */
  readonly specimen: () => string;
  /** Tells the solver what the result means for the text's spelling. */
  readonly spellOut: (query: Query, passes: Term) => void;
}

const isSpelledOut = (query: Query, subject: Term): boolean => query.mentions(spelling(subject));

/** Gives the results for a few likely texts, and has an example choose among them. */
function tabulate(query: Query, subject: Term): void {
  const tests = query.group<[TextTest, Term]>(`tests of ${subject.key}`);
  const specimens = tests.map(([test]) => test.specimen());
  const padded = tests.length > 1 ? specimens.slice(0, 4).flatMap((it) => [`${it} `, ` ${it}`]) : [];
  const compared = query
    .comparedWith(subject)
    .flatMap(({ constant }) => (typeof constant === "string" ? constant : []));
  const candidates = [
    ...new Set([
      ...specimens,
      specimens.join(""),
      ...padded,
      ...compared,
      ...(query.bounds?.texts.slice(0, 4) ?? []),
      "a",
    ]),
  ];
  for (const candidate of candidates) {
    const results = tests.map(([test, passes]) => (test.compute(candidate) ? passes : not(passes)));
    query.know(implies(equal(subject, text(candidate)), and(...results)));
  }
  query.assume(anyOf(candidates.map((candidate) => equal(subject, text(candidate)))));
}

function testText(subject: Term, test: TextTest): Term {
  if (typeof subject.constant === "string") return bool(test.compute(subject.constant));
  return symbol("Bool", nameFor("passes", test.name), [subject], (query, passes) => {
    query.join("specimens", test.specimen);
    const earlier = query.join<[TextTest, Term]>(`tests of ${subject.key}`, [test, passes]);
    for (const [other, passesOther] of earlier.length < MAX_COMPARED ? earlier : []) {
      if (matchesWithin(test.pattern, other.pattern)) query.know(implies(passes, passesOther));
      if (matchesWithin(other.pattern, test.pattern)) query.know(implies(passesOther, passes));
    }
    const isFirst = earlier.length === 0;
    const hasRoom = isFirst && query.join("tested texts", subject).length < roomForSpellings(query);
    if (hasRoom || query.bounds?.effort === "thorough" || isSpelledOut(query, subject)) test.spellOut(query, passes);
    else if (isFirst) query.later(() => tabulate(query, subject), "first");
  });
}

/** Whether some character of the text takes two code units. */
const hasPairs = (subject: Term): Term => symbol("Bool", "has_pairs", [subject]);

export function matches(subject: Term, pattern: Pattern): Term {
  return testText(subject, {
    name: JSON.stringify(pattern),
    pattern,
    compute: (it) => compilePattern(pattern).test(it),
    specimen: () => specimenOf(pattern),
    spellOut(query, passes) {
      const { term, isExact, allowsPairs } = new Language(pattern);
      const meaning = equal(passes, apply("Bool", "str.in_re", spelling(subject), term));
      if (isExact) query.know(allowsPairs ? meaning : and(meaning, implies(passes, not(hasPairs(subject)))));
      else query.assume(meaning);
    },
  });
}

const SEARCHES = {
  contains: [(whole: string, part: string) => whole.includes(part), "str.contains"],
  starts_with: [(whole: string, part: string) => whole.startsWith(part), "str.prefixof"],
  ends_with: [(whole: string, part: string) => whole.endsWith(part), "str.suffixof"],
} as const;

const escaped = (part: string): string =>
  part.replace(/\W/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function hasPart(name: keyof typeof SEARCHES, whole: Term, part: Term): Term {
  const [compute, operator] = SEARCHES[name];
  const spelled = apply("Bool", operator, ...(name === "contains" ? [whole, part] : [part, whole]).map(spelling));
  const { constant } = part;
  if (typeof constant !== "string")
    return symbol("Bool", `text_${name}`, [whole, part], (query, passes) => {
      query.know(and(implies(equal(whole, part), passes), implies(passes, hasPart("contains", whole, part))));
      const [start, end] = part.operator === "joined" ? part.args : [];
      const kept = { starts_with: [start], ends_with: [end], contains: [start, end] }[name];
      for (const piece of kept) if (piece) query.know(implies(passes, hasPart(name, whole, piece)));
      query.know(equal(passes, spelled));
    });
  return testText(whole, {
    name: `${name} ${constant}`,
    pattern: {
      source: (name === "starts_with" ? "^" : "") + escaped(constant) + (name === "ends_with" ? "$" : ""),
      flags: "",
    },
    compute: (it) => compute(it, constant),
    specimen: () => constant,
    spellOut: (query, passes) => query.know(equal(passes, spelled)),
  });
}

/** Code points in a text. The solver is slow to build a long text, so it is spared that where it can be. */
export function lengthOfText(subject: Term): Term {
  const describe = (query: Query, result: Value): boolean => {
    const points = result.number();
    query.know(and(isInteger(points), atMost(ZERO, points), equal(equal(points, ZERO), equal(subject, text("")))));
    if (!isSpelledOut(query, subject)) return false;
    const units = fromInt(apply("Int", "str.len", spelling(subject)));
    query.know(and(atMost(points, units), atMost(units, times(real(2), points))));
    query.know(or(hasPairs(subject), equal(points, units)));
    query.assume(equal(points, units));
    return true;
  };
  return callOpaque({ name: "len", compute: length, describe, likely: (_, numbers) => textsOfLength(numbers) }, [
    subject,
  ]).number();
}
