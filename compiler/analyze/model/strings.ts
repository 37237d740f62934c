import type { Pattern } from "../../../runtime/shape.ts";
import { length } from "../../../runtime/values/collections.ts";
import { compilePattern } from "../../regex/index.ts";
import { atMost, fromInt, isInteger, real, times, ZERO } from "../smt/numbers.ts";
import type { Query } from "../smt/query.ts";
import { spelling } from "../smt/spelling.ts";
import { and, apply, bool, equal, implies, not, or, symbol, type Term, text } from "../smt/term.ts";
import { callOpaque } from "./opaque.ts";
import { Language } from "./regex.ts";
import type { Value } from "./value.ts";

const isIn = (subject: Term, language: Term): Term => apply("Bool", "str.in_re", spelling(subject), language);

/** Whether some character of the text takes two code units. */
const hasPairs = (subject: Term): Term => symbol("Bool", "has_pairs", [subject]);

export function matches(subject: Term, pattern: Pattern): Term {
  const compute = (it: string): boolean => compilePattern(pattern).test(it);
  if (typeof subject.constant === "string") return bool(compute(subject.constant));
  const { term, isExact, allowsPairs } = new Language(pattern);
  const define: Term["define"] = (query, match) => query.know(implies(match, not(hasPairs(subject))));
  if (isExact) return allowsPairs ? isIn(subject, term) : { ...isIn(subject, term), define };
  const describe = (query: Query, result: Value): boolean => {
    query.assume(equal(result.truth(), isIn(subject, term)));
    return true;
  };
  return callOpaque({ name: JSON.stringify(pattern), compute, describe }, [subject]).truth();
}

/** Whether the query looks at the characters of the text, and does not only compare it. */
const isSpelledOut = (query: Query, subject: Term): boolean =>
  query.terms.some(({ operator, args }) => operator === "spelling" && args[0]?.key === subject.key);

/** Code points in a text. The solver is slow to build a long text, so it is spared that where it can be. */
export function lengthOfText(subject: Term): Term {
  const describe = (query: Query, result: Value): boolean => {
    const points = result.number();
    query.know(and(isInteger(points), atMost(ZERO, points), equal(equal(points, ZERO), equal(subject, text("")))));
    if (!isSpelledOut(query, subject)) return false;
    const units = fromInt(apply("Int", "str.len", spelling(subject)));
    query.know(and(atMost(points, units), atMost(units, times(real(2), points))));
    query.assume(equal(points, units));
    query.know(or(hasPairs(subject), equal(points, units)));
    return true;
  };
  return callOpaque({ name: "len", compute: length, describe }, [subject]).number();
}
