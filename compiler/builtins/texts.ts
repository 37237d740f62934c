import * as runtime from "../../runtime/values/index.ts";
import { readPatternText } from "../regex/index.ts";
import { searchFor } from "../regex/search.ts";
import { BOOL, INT, listOf, STRING } from "../shapes.ts";
import { specimenOf } from "../symbolic/regex.ts";
import { lengthsNear, spellings, textsOfLength, textsOfWords } from "../symbolic/samples.ts";
import { atMost, below, isInteger, ONE, real, ZERO } from "../symbolic/smt/numbers.ts";
import type { Query } from "../symbolic/smt/query.ts";
import { join, spelling } from "../symbolic/smt/spelling.ts";
import { and, text as constant, equal, implies, ite, or, symbol, type Term } from "../symbolic/smt/term.ts";
import { hasPart, matches } from "../symbolic/strings.ts";
import { ofText, safe, test, type Value } from "../symbolic/value.ts";
import { type Builtin, type Builtins, text } from "./entry.ts";

const normalizer = (code: "lower" | "upper" | "trim", doc: string): Builtin => ({
  form: "method",
  params: [text("text")],
  result: STRING,
  doc,
  code,
  model: (_, opaque) => opaque({ isIdempotent: true, likely: (texts) => texts.flatMap(spellings) }),
});

const search =
  (name: Parameters<typeof hasPart>[0]): Builtin["model"] =>
  ([whole, part]) =>
    test(hasPart(name, whole.text(), (part as Value).text()));

function describeCount(query: Query, result: Value): boolean {
  query.know(and(isInteger(result.number()), atMost(ZERO, result.number())));
  return false;
}

/** For a separator that is not empty. */
function describePieces(query: Query, result: Value, whole: Term, separator: Term): boolean {
  const { span, at } = result.items();
  const [first, isCut] = [at(ZERO).text(), hasPart("contains", whole, separator)];
  query.know(and(atMost(ONE, span), equal(below(ONE, span), isCut), or(isCut, equal(first, whole))));
  query.know(hasPart("starts_with", whole, first));
  return false;
}

/** Takes the part off the text's start or end, if it is there. */
const trimmer = (side: "prefix" | "suffix"): Builtin => ({
  form: "method",
  params: [text("text"), text(side)],
  result: STRING,
  doc: `The text without the ${side}, if it has it.`,
  code: side === "prefix" ? "trimPrefix" : "trimSuffix",
  model(args) {
    const [whole, part] = args.map((arg) => arg.text()) as [Term, Term];
    const isThere = hasPart(side === "prefix" ? "starts_with" : "ends_with", whole, part);
    const rest = symbol("Text", `without_${side}`, [whole, part], (query, rest) =>
      query.know(
        implies(isThere, equal(spelling(whole), spelling(side === "prefix" ? join(part, rest) : join(rest, part)))),
      ),
    );
    return safe(ofText(ite(isThere, rest, whole)));
  },
});

/** Globs whose only wildcard is a single `*`, in any number of places, which the solver can reason about. */
function simpleGlob(subject: Term, { constant: glob }: Term): Term | undefined {
  if (typeof glob !== "string" || !/^[\w ./:@=*-]{0,200}$/.test(glob) || glob.includes("**")) return undefined;
  if (!glob.includes("*")) return equal(subject, constant(glob));
  const source = `^${glob.replace(/[./]/g, "\\$&").replaceAll("*", ".*")}$`.replace(/^\^\.\*|(?<!\\)\.\*\$$/g, "");
  return matches(subject, { source, flags: "s" });
}

const filledIn = (glob: string): string => glob.replace(/\{([^{},]*),[^{}]*\}/g, "$1").replace(/\*+|\?/g, "a");

export const TEXTS = {
  lower: { ...normalizer("lower", "The text in lower case."), neverGives: /\p{Changes_When_Lowercased}/u },
  upper: { ...normalizer("upper", "The text in upper case."), neverGives: /\p{Changes_When_Uppercased}/u },
  trim: normalizer("trim", "The text without white space at either end."),
  contains: {
    form: "method",
    params: [{ ...text("text"), help: "to look in a list or an object, write `item in list`" }, text("part")],
    result: BOOL,
    doc: "Whether the part occurs in the text.",
    searches: true,
    code: "contains",
    shortcut: { kind: "search" },
    model: search("contains"),
  },
  starts_with: {
    form: "method",
    params: [text("text"), text("prefix")],
    result: BOOL,
    doc: "Whether the text starts with the prefix.",
    searches: true,
    code: "startsWith",
    model: search("starts_with"),
  },
  ends_with: {
    form: "method",
    params: [text("text"), text("suffix")],
    result: BOOL,
    doc: "Whether the text ends with the suffix.",
    searches: true,
    code: "endsWith",
    model: search("ends_with"),
  },
  split: {
    form: "method",
    params: [text("text"), text("separator")],
    result: listOf(STRING),
    doc: "The pieces between the separators.",
    code: "split",
    model(args, opaque) {
      const [whole, separator] = args.map((arg) => arg.text()) as [Term, Term];
      const { value } = opaque({
        describe: separator.constant ? (query, result) => describePieces(query, result, whole, separator) : undefined,
        likely: (texts, numbers) =>
          texts.flatMap((it) => lengthsNear(numbers.slice(0, 3)).map((x) => `a${`${it}a`.repeat(Math.min(x, 200))}`)),
      });
      return safe(separator.constant ? { ...value, items: () => ({ ...value.items(), hasFirst: true }) } : value);
    },
  },
  word_count: {
    form: "method",
    params: [text("text")],
    result: INT,
    doc: "How many runs of characters other than white space it has.",
    code: "wordCount",
    shortcut: { kind: "count", compare: "compareWordCount" },
    model: (_, opaque) => opaque({ describe: describeCount, likely: (_, numbers) => textsOfWords(numbers) }),
  },
  replace: {
    form: "method",
    params: [text("text"), text("part"), text("replacement")],
    result: STRING,
    doc: "The text with every occurrence of the part replaced.",
    code: "replace",
    fallible: true,
    model: (_, opaque) => opaque({ likely: (texts) => texts.flatMap((it) => [`a${it}`, `${it}${it}`]) }),
  },
  trim_prefix: trimmer("prefix"),
  trim_suffix: trimmer("suffix"),
  index_of: {
    form: "method",
    params: [text("text"), text("part")],
    result: INT,
    doc: "How many code points come before the part's first occurrence; -1 if there is none.",
    code: "indexOf",
    model(args, opaque) {
      const describe = (query: Query, result: Value): boolean => {
        const [whole, part] = args.map((arg) => arg.text()) as [Term, Term];
        const at = result.number();
        query.know(and(isInteger(at), ite(hasPart("contains", whole, part), atMost(ZERO, at), equal(at, real(-1)))));
        return false;
      };
      return opaque({
        describe,
        likely: (texts, numbers) =>
          textsOfLength(numbers.slice(0, 3)).flatMap((start) => texts.map((it) => start + it)),
      });
    },
  },
  glob: {
    form: "method",
    params: [
      text("text"),
      text("pattern", {
        noun: "a glob",
        help: "a glob has `*`, `?` and up to 64 choices `{a,b}`; for more, use `matches`",
        read: (it) => runtime.glob("", it),
      }),
    ],
    result: BOOL,
    doc: "Whether the whole text fits: `*` is any text, `/` included; `?` is one character; `{a,b}` is a choice; `**/` may be nothing.",
    code: "glob",
    fallible: true,
    model([subject, pattern], opaque) {
      const glob = (pattern as Value).text();
      if (glob.constant === undefined) return opaque({ likeliest: () => ["a", "b", "a*", "*"], rows: 36 });
      const fits = simpleGlob(subject.text(), glob);
      return fits ? test(fits) : opaque({ likely: (texts) => texts.map(filledIn) });
    },
  },
  find_all: {
    form: "method",
    params: [text("text"), { ...text("pattern"), pattern: searchFor }],
    result: listOf(STRING),
    doc: "Each match of a `/pattern/`, from left to right, without overlaps.",
    code: "findAll",
    fallible: true,
    model([, pattern], opaque) {
      const specimen = specimenOf(readPatternText(String(pattern?.text().constant)));
      return opaque({
        likely: (_, numbers) =>
          lengthsNear(numbers.slice(0, 3))
            .filter((x) => x < 200)
            .map((x) => `${specimen} `.repeat(x).trim()),
      });
    },
  },
  matches: {
    form: "operator",
    params: [
      text("text"),
      text("pattern", {
        code: "invalid-pattern",
        noun: "a pattern that RE2 can run",
        help: "a pattern that is known beforehand is best written `/pattern/`",
        read: (it) => runtime.matchesPattern("", it),
      }),
    ],
    result: BOOL,
    doc: "Whether a pattern in RE2's syntax occurs in the text.",
    code: "matchesPattern",
    fallible: true,
  },
} satisfies Builtins;
