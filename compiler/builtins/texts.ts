import { BOOL, INT, listOf, STRING } from "../shapes.ts";
import { lengthsNear, textsOfWords } from "../symbolic/samples.ts";
import { atMost, isInteger, ZERO } from "../symbolic/smt/numbers.ts";
import type { Query } from "../symbolic/smt/query.ts";
import { and } from "../symbolic/smt/term.ts";
import { hasPart } from "../symbolic/strings.ts";
import { test, type Value } from "../symbolic/value.ts";
import { type Builtin, type Builtins, text } from "./entry.ts";

const normalizer = (code: "lower" | "upper" | "trim", doc: string): Builtin => ({
  form: "method",
  params: [text("text")],
  result: STRING,
  doc,
  code,
  model: (_, opaque) => opaque({ isIdempotent: true }),
});

const search =
  (name: Parameters<typeof hasPart>[0]): Builtin["model"] =>
  ([whole, part]) =>
    test(hasPart(name, whole.text(), (part as Value).text()));

function describeCount(query: Query, result: Value): boolean {
  query.know(and(isInteger(result.number()), atMost(ZERO, result.number())));
  return false;
}

export const TEXTS = {
  lower: normalizer("lower", "The text in lower case."),
  upper: normalizer("upper", "The text in upper case."),
  trim: normalizer("trim", "The text without white space at either end."),
  contains: {
    form: "method",
    params: [{ ...text("text"), help: "to look in a list or an object, write `item in list`" }, text("part")],
    result: BOOL,
    doc: "Whether the part occurs in the text.",
    code: "contains",
    shortcut: { kind: "search" },
    model: search("contains"),
  },
  starts_with: {
    form: "method",
    params: [text("text"), text("prefix")],
    result: BOOL,
    doc: "Whether the text starts with the prefix.",
    code: "startsWith",
    model: search("starts_with"),
  },
  ends_with: {
    form: "method",
    params: [text("text"), text("suffix")],
    result: BOOL,
    doc: "Whether the text ends with the suffix.",
    code: "endsWith",
    model: search("ends_with"),
  },
  split: {
    form: "method",
    params: [text("text"), text("separator")],
    result: listOf(STRING),
    doc: "The pieces between the separators.",
    code: "split",
    model: (_, opaque) =>
      opaque({
        likely: (texts, numbers) =>
          texts.flatMap((it) => lengthsNear(numbers.slice(0, 3)).map((x) => `a${`${it}a`.repeat(x)}`)),
      }),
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
} satisfies Builtins;
