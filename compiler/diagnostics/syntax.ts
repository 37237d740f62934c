import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import { MAX_HEIGHT, MAX_NESTING, MAX_SOURCE_LENGTH, MAX_SYNTAX_ERRORS } from "../../grammar/limits.ts";
import { TOP_LEVEL_ONLY } from "../../grammar/parser/base.ts";
import type { SyntaxProblem } from "../../grammar/problem.ts";
import { diagnostic } from "./catalogue.ts";
import { didYouMean } from "./suggest.ts";
import { quote } from "./wording.ts";

/** What to write in place of a habit from another language. */
const HINTS = new Map([
  ["&&", "write `and`"],
  ["||", "write `or`, or `??` for a fallback"],
  ["!", "write `not`"],
  ["=", "to compare, write `==`"],
  ["===", "write `==`"],
  ["!==", "write `!=`"],
  ["?.", "write `a.b ?? fallback` or `has(a.b)`; both cover every step of the path"],
  [";", "nothing ends a line here; remove the `;`"],
  ["'", "strings take double quotes or backticks"],
  ["“", "strings take straight double quotes"],
  ["#", "comments start with `//`"],
  ["/*", "comments start with `//` and run to the end of the line"],
  ["\\", "inside a message's `{…}`, write strings in backticks"],
  ["if", "write `when condition` in a rule, or `condition ? a : b` in an expression"],
  ["not", "`not` goes before the whole test, as in `not x is string`"],
  ["matches", "write `x matches /pattern/`, or `not x matches /pattern/`"],
  ["=>", "`x => …` goes only inside a list method, as in `items.all(x => x > 0)`"],
  ["/", "a pattern goes after `matches`, in a `const`, or in the brackets of `find_all` or `@pattern`"],
]);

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
  const help = reserved ? `${shown} is a reserved word; choose another name` : hintFor(found, expected);
  return diagnostic("syntax", `expected ${expected}, found ${shown}`, [{ span, text: `expected ${expected}` }], help);
}

function hintFor(found: string, expected: string): string | undefined {
  if (found === ":" && expected === "`=`") return "remove this type; that of a value or of a result is inferred";
  if (/^(?![a-z])\p{L}/iu.test(found)) return 'names are ASCII; quote any other field, as in `a["größe"]`';
  const mayBeSlip = /^\w{3,}$/.test(found) && !OPENING_WORDS.includes(found);
  return HINTS.get(found) ?? (mayBeSlip ? didYouMean(found, OPENING_WORDS) : undefined);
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
