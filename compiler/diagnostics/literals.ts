import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import { diagnostic } from "./catalogue.ts";

export const plainBraces = (span: Span, name: string): Diagnostic =>
  diagnostic(
    "suspicious-literal",
    `only a message fills in braces, so this text does not hold the value of \`${name}\``,
    [{ span }],
    'join the parts with `+`, as in `"team-" + name`; if the braces are meant, write the text in backticks',
  );

export const dollarBrace = (span: Span): Diagnostic =>
  diagnostic("suspicious-literal", "this `$` is printed before the value", [{ span }], {
    help: "braces alone print a value; for a dollar sign, write `\\u0024`, or name the currency after the amount",
    rewrite: () => "",
  });

export const manyMinutes = (span: Span, digits: string): Diagnostic =>
  diagnostic("suspicious-literal", `\`${digits}m\` is ${digits} minutes, in milliseconds`, [{ span }], {
    help: `write \`${digits}min\` if that is meant; thousandths, metres and millions have no suffix`,
    rewrite: () => `${digits}min`,
  });

export const quotedPattern = (span: Span): Diagnostic =>
  diagnostic(
    "suspicious-literal",
    "in quotes, a pattern's slashes match themselves and `\\b` is a backspace",
    [{ span }],
    "write the pattern without quotes, as in `/\\bword\\b/i`",
  );

export const neverGiven = (span: Span, call: string, part: string, doc: string): Diagnostic =>
  diagnostic(
    "suspicious-comparison",
    `this never matches, because \`${call}\` never gives ${JSON.stringify(part)}`,
    [{ span }],
    `it gives ${doc.charAt(0).toLowerCase()}${doc.slice(1, -1)}`,
  );
