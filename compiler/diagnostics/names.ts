import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import type { Name } from "../../grammar/syntax.ts";
import { diagnostic, type Help } from "./catalogue.ts";
import { didYouMean } from "./suggest.ts";
import { quote, series } from "./wording.ts";

export const unknownName = (name: Pick<Name, "text" | "span">, noun: string, help?: Help): Diagnostic =>
  diagnostic("unknown-name", `there is no ${noun} called ${quote(name.text)}`, [{ span: name.span }], help);

export const notDeclaredThere = (name: Name, file: string, declared: Iterable<string>): Diagnostic =>
  diagnostic(
    "unknown-name",
    `${quote(file)} declares nothing called ${quote(name.text)}`,
    [{ span: name.span }],
    didYouMean(name.text, declared),
  );

export const duplicateName = (name: Name, first: Span): Diagnostic =>
  diagnostic("duplicate-name", `the name ${quote(name.text)} is used twice`, [
    { span: name.span, text: "used again here" },
    { span: first, text: "first used here" },
  ]);

export const reservedName = (name: Name, reason: string): Diagnostic =>
  diagnostic("reserved-name", `the name ${quote(name.text)} is taken`, [{ span: name.span }], reason);

const one = (noun: string): string => `${/^[aeio]/.test(noun) ? "an" : "a"} ${noun}`;

export const misusedName = (
  name: Pick<Name, "text" | "span">,
  is: string,
  needed: string,
  declared: Span,
): Diagnostic =>
  diagnostic("misused-name", `${quote(name.text)} is ${one(is)}, not ${one(needed)}`, [
    { span: name.span, text: `expected ${one(needed)}` },
    { span: declared, text: "declared here" },
  ]);

export const recursion = (span: Span, cycle: readonly string[]): Diagnostic =>
  diagnostic(
    "recursion",
    `${quote(cycle[0] ?? "")} depends on itself`,
    [{ span, text: [...cycle, cycle[0]].join(" → ") }],
    "a policy always finishes, so there is no recursion; only a type may refer to itself, through a field or a list",
  );

export const tooDeep = (span: Span, limit: number): Diagnostic =>
  diagnostic("limit-exceeded", `this is built from more than ${limit} levels of other definitions`, [{ span }]);

export const testOnly = (name: Name, help?: string): Diagnostic =>
  diagnostic("test-only", `${quote(name.text)} can be called only in a test`, [{ span: name.span }], help);

export const unresolvedImport = (span: Span, specifier: string, reason: string): Diagnostic =>
  diagnostic("unresolved-import", `cannot read ${quote(specifier)}: ${reason}`, [{ span }]);

export const importCycle = (span: Span, files: readonly string[]): Diagnostic =>
  diagnostic(
    "import-cycle",
    files.length > 1 ? `${series(files.map(quote), "and")} import one another` : "this file imports itself",
    [{ span, text: "this import closes the circle" }],
    "move what is shared into a file of its own",
  );

export const invalidJson = (span: Span, file: string, reason: string): Diagnostic =>
  diagnostic("invalid-json", `cannot use ${quote(file)}: ${reason}`, [{ span }]);

export const unused = (name: string, noun: string, span: Span): Diagnostic =>
  diagnostic("unused", `the ${noun} ${quote(name)} is never used`, [{ span }], {
    help: "remove it, or start its name with `_`",
    rewrite: () => `_${name}`,
  });

/** `removal` is the text that goes with the name: its comma, or the whole import. */
export const unusedImport = ({ text, span }: Name, removal: Span): Diagnostic => ({
  ...diagnostic("unused", `the import ${quote(text)} is never used`, [{ span }], "remove it"),
  fix: { span: removal, text: "" },
});

export const importsTooDeep = (span: Span, limit: number): Diagnostic =>
  diagnostic("limit-exceeded", `imports are nested more than ${limit} files deep`, [{ span }]);

export const tooManyErrors = (span: Span, limit: number): Diagnostic =>
  diagnostic("limit-exceeded", `stopped after ${limit} errors`, [{ span }]);

export const unknownKind = (name: Name, kinds: readonly string[]): Diagnostic =>
  diagnostic(
    "unknown-name",
    `${quote(name.text)} is not a kind of value`,
    [{ span: name.span, text: `expected ${series(kinds.map(quote), "or")}` }],
    didYouMean(name.text, kinds),
  );
