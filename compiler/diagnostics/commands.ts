import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import type { Name } from "../../grammar/syntax.ts";
import type { PrefixRule } from "../ir/commands.ts";
import { diagnostic, type Help } from "./catalogue.ts";
import { didYouMean } from "./suggest.ts";

const invalid = (message: string, span: Span, help?: Help): Diagnostic =>
  diagnostic("invalid-commands", message, [{ span }], help);

export const unknownChoice = (
  { text, span }: Pick<Name, "text" | "span">,
  noun: string,
  choices: readonly string[],
): Diagnostic =>
  invalid(`\`${text}\` is not ${noun}`, span, didYouMean(text, choices) ?? `use one of: ${choices.join(", ")}`);

export const unknownRule = ({ text, span }: Name, inherited: readonly string[]): Diagnostic =>
  diagnostic("unknown-name", `no rule named \`${text}\` is inherited`, [{ span }], didYouMean(text, inherited));

export const invalidPrefix = (span: Span): Diagnostic =>
  invalid(
    "a prefix is a program and its first words",
    span,
    "each command of a line is judged alone, so a prefix has no pipe, redirection, variable or assignment; write a `rule` for those",
  );

export const invalidScore = (span: Span): Diagnostic => invalid("a score is a whole number from 0 to 100", span);

export const invalidCommandRule = (span: Span): Diagnostic =>
  diagnostic(
    "invalid-rule",
    "this belongs in a ruleset, not in a command policy",
    [{ span }],
    'write `when …`, then `allow`, `confirm "why"`, `deny "why"` or `risk SCORE category "why"`',
  );

export const invalidOptionNames = (span: Span): Diagnostic =>
  invalid("options are named by strings that start with `-`", span, 'for example: `takes "-C", "-n|--namespace"`');

export const conditionalDeclaration = ({ text }: Name, span: Span): Diagnostic =>
  invalid(
    `\`${text}\` cannot have a \`when\``,
    span,
    'to declare it for one subcommand, name that: `program "git push" { … }`',
  );

export const invalidProgramName = (span: Span): Diagnostic =>
  invalid("a program is named without its folder", span, 'for example: `git` or `"git push"`');

export const hiddenAllow = (allow: PrefixRule, by: PrefixRule): Diagnostic =>
  diagnostic(
    "hidden-allow",
    `this \`allow\` has no effect, because \`${by.name}\` covers all that it does`,
    [{ span: allow.span }, { span: by.span, text: "the stricter result wins" }],
    `narrow the \`${by.decision}\`, or write it as a \`rule\` that leaves this command out`,
  );

export const deadPattern = (text: string, span: Span, help: string): Diagnostic =>
  diagnostic("dead-pattern", `${JSON.stringify(text)} can never match`, [{ span }], help);

export const doubtfulPattern = (text: string, span: Span, help: string): Diagnostic =>
  diagnostic("doubtful-pattern", `${JSON.stringify(text)} does not match what it seems to`, [{ span }], help);
