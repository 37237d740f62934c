import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import type { Name } from "../../grammar/syntax.ts";
import { diagnostic } from "./catalogue.ts";
import { didYouMean } from "./suggest.ts";
import { quote, series } from "./wording.ts";

export const missingOutcome = (rule: Name): Diagnostic =>
  diagnostic(
    "invalid-rule",
    `the rule ${quote(rule.text)} decides nothing`,
    [{ span: rule.span }],
    'end it with `require condition`, `deny "why"` or `confirm "why"`',
  );

export const misplacedClause = (span: Span, previous: Span, repeated: boolean): Diagnostic =>
  diagnostic(
    "invalid-rule",
    repeated ? "a rule has only one of these" : "this part of the rule comes too late",
    [{ span }, { span: previous, text: repeated ? "the first is here" : "it belongs before this" }],
    repeated
      ? "join conditions with `and`, or write a second rule"
      : "the order is `for`, `let`, `when`, and last what the rule decides",
  );

export const commandOutcome = (span: Span, word: string): Diagnostic =>
  diagnostic(
    "invalid-rule",
    `${quote(word)} belongs in a command policy`,
    [{ span }],
    "a ruleset allows whatever no rule refuses; use `require`, `deny` or `confirm`",
  );

export const gateThatWarns = (span: Span): Diagnostic =>
  diagnostic(
    "invalid-rule",
    "a `gate` rule cannot `warn`",
    [{ span }],
    "it would skip the later rules and still allow the proposal; remove `gate` or `warn`",
  );

export const duplicateRule = (rule: Name, first: Name): Diagnostic =>
  diagnostic("duplicate-rule", `the rule ${quote(rule.text)} repeats ${quote(first.text)}`, [
    { span: rule.span },
    { span: first.span, text: "this checks the same thing" },
  ]);

export const invalidParameters = (ruleset: Name): Diagnostic =>
  diagnostic(
    "invalid-parameters",
    "a ruleset takes a proposal and, optionally, a state",
    [{ span: ruleset.span }],
    `write ${quote(`ruleset ${ruleset.text}(proposal, state)`)}`,
  );

export const unknownAnnotation = (name: Name, known: readonly string[]): Diagnostic =>
  diagnostic(
    "invalid-annotation",
    `there is no annotation ${quote(`@${name.text}`)}`,
    [{ span: name.span }],
    didYouMean(name.text, known) ?? `the annotations are ${series(known.map(quote), "and")}`,
  );

export const annotationArguments = (span: Span, example: string): Diagnostic =>
  diagnostic("invalid-annotation", "these arguments do not fit the annotation", [{ span }], `write it like ${example}`);

export const annotationMisfit = (name: Name, fits: string, found: string, help?: string): Diagnostic =>
  diagnostic("invalid-annotation", `\`@${name.text}\` is for ${fits}, not ${found}`, [{ span: name.span }], help);

export const annotationConflict = (span: Span, reason: string): Diagnostic =>
  diagnostic("invalid-annotation", reason, [{ span }]);

export const unknownFormat = (span: Span, format: string, known: readonly string[]): Diagnostic =>
  diagnostic(
    "invalid-annotation",
    `there is no format ${quote(format)}`,
    [{ span }],
    didYouMean(format, known) ?? `the formats are ${series(known.map(quote), "and")}`,
  );

export const invalidDefault = (span: Span, field: string, reason: string): Diagnostic =>
  diagnostic("invalid-default", `the default does not satisfy ${quote(field)}`, [{ span, text: reason }]);
