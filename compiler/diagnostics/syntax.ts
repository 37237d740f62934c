import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import { MAX_HEIGHT, MAX_NESTING, MAX_SOURCE_LENGTH, MAX_SYNTAX_ERRORS } from "../../grammar/limits.ts";
import { TOP_LEVEL_ONLY } from "../../grammar/parser/base.ts";
import type { SyntaxProblem } from "../../grammar/problem.ts";
import { diagnostic } from "./catalogue.ts";
import { didYouMean } from "./suggest.ts";
import { quote } from "./wording.ts";

const OPENING_WORDS = [
  ...TOP_LEVEL_ONLY,
  ...["program", "tool", "marks", "after", "fails", "trusts", "redact"],
  ...["rule", "gate", "include", "let", "for", "when", "require", "else", "expect"],
  ...["allow", "confirm", "deny", "warn", "risk", "because", "extends", "disable", "matches"],
];

const LIMITS = {
  length: [`the file has more than ${MAX_SOURCE_LENGTH} characters`, "split it, and `import` the parts"],
  nesting: [`this is nested more than ${MAX_NESTING} levels deep`, "name its inner parts with `let` or `type`"],
  height: [`this chain is more than ${MAX_HEIGHT} steps long`, "use a list, as in `[a, b, c].sum()`"],
  errors: [`stopped after ${MAX_SYNTAX_ERRORS} syntax errors`, undefined],
} as const;

export function syntaxError(problem: SyntaxProblem): Diagnostic {
  const { span } = problem;
  switch (problem.kind) {
    case "unexpected":
      return unexpected(problem);
    case "unclosed":
      return unclosed(problem.opener, span, problem.noticed);
    case "escape": {
      const help = "write `\\\\` for a backslash, or use a raw string in backticks";
      return diagnostic("invalid-escape", `${quote(problem.text)} is not an escape`, [{ span }], help);
    }
    case "number": {
      const help =
        "a number stays below 1.8e308, and its only suffixes are the durations `ms`, `s`, `min` (or `m`), `h` and `d`";
      return diagnostic("invalid-number", `${quote(problem.text)} is not a number`, [{ span }], help);
    }
    case "limit": {
      const [message, help] = LIMITS[problem.limit];
      return diagnostic("limit-exceeded", message, [{ span }], help);
    }
  }
}

function unexpected({ span, expected, found, reserved }: SyntaxProblem & { kind: "unexpected" }): Diagnostic {
  if (found === undefined) return diagnostic("syntax", `expected ${expected}, but the file ends`, [{ span }]);
  const shown = /^["`]/.test(found) ? "a string" : quote(found);
  const mayBeSlip = /^\w{3,}$/.test(found) && !OPENING_WORDS.includes(found);
  const slip = mayBeSlip ? didYouMean(found, OPENING_WORDS) : undefined;
  const help = reserved ? `${shown} is a reserved word; choose another name` : slip;
  return diagnostic("syntax", `expected ${expected}, found ${shown}`, [{ span, text: `expected ${expected}` }], help);
}

function unclosed(opener: string, span: Span, noticed?: Span): Diagnostic {
  const opened = { span, text: "opened here" };
  if (noticed) {
    return diagnostic("unclosed", "this `{` is never closed", [
      opened,
      { span: noticed, text: "expected `}` by here" },
    ]);
  }
  if (opener === "{") {
    const help = "write `{{` for a brace; strings inside `{…}` take backticks";
    return diagnostic("unclosed", "this `{` in a message is never closed", [opened], help);
  }
  if (opener === "/")
    return diagnostic("unclosed", "this pattern is never closed", [opened], "end it with `/`, and close every `[`");
  const help = opener === '"' ? "a string in double quotes ends on the line where it starts" : undefined;
  return diagnostic("unclosed", "this string is never closed", [opened], help);
}
