import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";

interface Entry {
  readonly severity: Diagnostic["severity"];
  readonly summary: string;
}

const error = (summary: string): Entry => ({ severity: "error", summary });
const warning = (summary: string): Entry => ({ severity: "warning", summary });

/** Every code that the compiler reports. Codes are stable, and docs/diagnostics.md is generated from this. */
export const CATALOGUE = {
  syntax: error("The text does not follow the grammar."),
  unclosed: error("A string, a pattern, a block or a `{` in a message is never closed."),
  "invalid-escape": error("A backslash in a string starts no JSON escape."),
  "invalid-number": error("A number is too large, or has a suffix that is no unit of time."),
  "limit-exceeded": error("The source is past one of the compiler's limits."),
  "unresolved-import": error("An imported file cannot be read."),
  "import-cycle": error("Files import one another in a circle."),
  "unknown-name": error("Nothing with this name is declared, imported or built in."),
  "duplicate-name": error("Two declarations, parameters, fields, keys or rules have the same name."),
  "reserved-name": error("A declaration takes a name that the language or a compiled policy needs."),
  "misused-name": error("A name is used as what it is not, such as a function as a value."),
  recursion: error("A declaration depends on itself. Only types may, through a field or a list."),
  "test-only": error("A fixture is read, or a ruleset, contract or command policy is called, outside a test."),
  "type-mismatch": error("A value can never be of the kind that is needed."),
  "unknown-field": error("The contract has no such field."),
  "unknown-method": error("There is no such method."),
  "unguarded-read": error("A field that may be absent is read without `has`, `??` or a test of its union's tag."),
  "not-in-enum": error("A literal is none of the values that the contract allows."),
  "wrong-arguments": error("A call has too many or too few arguments, or a misplaced `x => …`."),
  "invalid-pattern": error("A regular expression is malformed or cannot run in linear time."),
  "invalid-time": error("The text given to `time` is no ISO 8601 date or time."),
  "invalid-argument": error("A constant text is not in the notation that a built-in reads."),
  "invalid-rule": error("A rule's parts are missing, repeated, out of order or do not go together."),
  "invalid-parameters": error("A ruleset, an agent or a `tool` block has the wrong number of parameters."),
  "invalid-annotation": error("An annotation is unknown, does not fit its type or has the wrong arguments."),
  "invalid-default": error("A default does not satisfy its own field."),
  "invalid-constant": error("A value that is needed at compile time cannot be computed."),
  "invalid-json": error("A fixture or a JSON Schema cannot be used."),
  unused: warning("An import, `let`, constant, function or type is never used."),
  "duplicate-rule": warning("Two rules check the same thing."),
  "constant-condition": warning("A condition is always true or always false, or a `require` only repeats its `when`."),
  "suspicious-comparison": warning("A constant is compared with something that it can never equal."),
  "suspicious-literal": warning("Braces outside a message, a `$` before them inside one, or `500m`, which is minutes."),
  "undeclared-field": warning("An open contract is read by a name that is very like one of its fields."),
  "invalid-commands": error("A prefix, a setting, a score or a `program` clause in a command policy cannot be used."),
  "invalid-agent": error("A part of an agent is misplaced or cannot be used, or `after` reads the state."),
  "conflicting-contracts": error("Two blocks of an agent give one tool different contracts."),
  "dead-pattern": error("A path pattern, a command pattern or a name in a command policy can never match."),
  "doubtful-pattern": warning("A pattern or a prefix in a command policy matches less than it seems to."),
  "hidden-allow": warning("An `allow` has no effect, because a `deny` or a `confirm` covers all that it does."),
} satisfies Record<string, Entry>;

export type Code = keyof typeof CATALOGUE;

/** Help that comes with a fix for the diagnostic's own place, if that can be rewritten. */
export interface Advice {
  readonly help: string;
  rewrite(span: Span): string | undefined;
}

export type Help = string | Advice;

export function diagnostic(code: Code, message: string, labels: Diagnostic["labels"], advice?: Help): Diagnostic {
  const { span } = labels[0];
  const [help, text] = typeof advice === "object" ? [advice.help, advice.rewrite(span)] : [advice];
  const { severity } = CATALOGUE[code];
  return { code, severity, message, labels, ...(help && { help }), ...(text !== undefined && { fix: { span, text } }) };
}
