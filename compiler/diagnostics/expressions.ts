import type { Diagnostic, Label, Span } from "../../grammar/diagnostic.ts";
import type { Name } from "../../grammar/syntax.ts";
import type { Scalar } from "../../runtime/json.ts";
import { plural } from "../../runtime/values/show.ts";
import { type Code, diagnostic, type Help } from "./catalogue.ts";
import { didYouMean } from "./suggest.ts";
import { quote, series } from "./wording.ts";

export const typeMismatch = (span: Span, expected: string, found: string, help?: string): Diagnostic =>
  diagnostic("type-mismatch", `expected ${expected}, found ${found}`, [{ span, text: `this is ${found}` }], help);

interface Side {
  readonly span: Span;
  readonly type: string;
}

export const incomparable = (left: Side, right: Side, bothConstant: boolean): Diagnostic =>
  diagnostic(
    bothConstant ? "suspicious-comparison" : "type-mismatch",
    `cannot compare ${left.type} with ${right.type}`,
    [
      { span: left.span, text: left.type },
      { span: right.span, text: right.type },
    ],
    "values of different kinds are never converted, so this would fail whenever it ran",
  );

export function notInEnum(span: Span, value: Scalar, allowed: readonly Scalar[], written: boolean): Diagnostic {
  const shown = allowed.map((option) => JSON.stringify(option));
  const strings = allowed.filter((option) => typeof option === "string");
  const help = typeof value === "string" ? didYouMean(value, strings) : undefined;
  return diagnostic(
    written ? "not-in-enum" : "suspicious-comparison",
    `${quote(JSON.stringify(value))} is not one of the allowed values`,
    [{ span, text: `expected ${series(shown, "or")}` }],
    written ? help : help?.help,
  );
}

export function unknownField(name: Name, owner: string, fields: readonly string[]): Diagnostic {
  const listing = fields.length > 0 ? `it has ${series(fields.map(quote), "and")}` : undefined;
  const message = `${quote(owner)} has no field ${quote(name.text)}`;
  return diagnostic("unknown-field", message, [{ span: name.span }], didYouMean(name.text, fields) ?? listing);
}

export const undeclaredField = (name: Name, owner: string, meant: string): Diagnostic =>
  diagnostic(
    "undeclared-field",
    `${quote(owner)} declares no field ${quote(name.text)}`,
    [{ span: name.span }],
    didYouMean(name.text, [meant]),
  );

export const noFields = (name: Name, type: string, methods: readonly string[]): Diagnostic =>
  diagnostic(
    "unknown-field",
    `${type} has no field ${quote(name.text)}`,
    [{ span: name.span }],
    methods.includes(name.text) ? `it is a method: write \`.${name.text}(…)\`` : undefined,
  );

export const unknownMethod = (name: Name, help?: Help): Diagnostic =>
  diagnostic("unknown-method", `there is no method ${quote(name.text)}`, [{ span: name.span }], help);

export function unguardedRead(path: string, read: Span, cause: "optional" | "union", declared?: Span): Diagnostic {
  const note = cause === "optional" ? "declared optional here" : "only some of the union's options have it";
  const context: Label[] = declared ? [{ span: declared, text: note }] : [];
  const guard = `check ${quote(`has(${path})`)} first`;
  return diagnostic(
    "unguarded-read",
    `${quote(path)} may be absent here`,
    [{ span: read, text: "read here" }, ...context],
    cause === "optional" ? `${guard}, or give a fallback with \`??\`` : `test the union's tag, or ${guard}`,
  );
}

export function wrongCount(name: Name, least: number, most: number, given: number): Diagnostic {
  const bounded = least === most ? plural(most, "argument") : `${least} to ${plural(most, "argument")}`;
  const takes = most === Infinity ? `at least ${plural(least, "argument")}` : bounded;
  const label = { span: name.span, text: `given ${given}` };
  return diagnostic("wrong-arguments", `${quote(name.text)} takes ${takes}`, [label]);
}

export const lambdaNeeded = (name: Name): Diagnostic =>
  diagnostic(
    "wrong-arguments",
    `${quote(name.text)} takes one function of an item`,
    [{ span: name.span }],
    `write \`.${name.text}(x => …)\` or \`.${name.text}((x, i) => …)\`${name.text === "count" ? "; `len(list)` counts every item" : ""}`,
  );

export const lambdaMisplaced = (span: Span, methods: readonly string[]): Diagnostic =>
  diagnostic(
    "wrong-arguments",
    "expected a value, found a function",
    [{ span }],
    `only ${series(methods.map(quote), "and")} take \`x => …\``,
  );

export const invalidPattern = (span: Span, reason: string): Diagnostic =>
  diagnostic("invalid-pattern", `cannot use this pattern: ${reason}`, [{ span }]);

export const invalidText = (
  span: Span,
  text: string,
  format: { noun: string; help: string; code?: Code },
): Diagnostic =>
  diagnostic(format.code ?? "invalid-argument", `${quote(text)} is not ${format.noun}`, [{ span }], format.help);

export const invalidConstant = (span: Span, reason: string): Diagnostic =>
  diagnostic("invalid-constant", `cannot compute this at compile time: ${reason}`, [{ span }]);

export const patternAsValue = (span: Span): Diagnostic =>
  diagnostic(
    "type-mismatch",
    "a pattern is not a value",
    [{ span }],
    "name it with `const`, and use it after `matches`, in `find_all(…)` or in `@pattern(…)`",
  );

const CONFUSIONS: Readonly<Record<string, string>> = {
  "and false": "no value passes all of its parts; was `or` meant, or is a bound the wrong way round?",
  "or true": "every value passes one of its parts; was `and` meant, or `not in […]`?",
};

/** `joiner` is the word between its parts, if it has any. */
export const constantCondition = (span: Span, truth: boolean, joiner: string): Diagnostic =>
  diagnostic("constant-condition", `this condition is always ${truth}`, [{ span }], CONFUSIONS[`${joiner} ${truth}`]);

export const impliedByWhen = (required: Span, when: Span): Diagnostic =>
  diagnostic("constant-condition", "this condition is always true where the rule applies", [
    { span: required },
    { span: when, text: "it follows from this" },
  ]);
