import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import type { Name } from "../../grammar/syntax.ts";
import { diagnostic } from "./catalogue.ts";
import { didYouMean } from "./suggest.ts";
import { quote } from "./wording.ts";

const invalid = (message: string, span: Span, help?: string): Diagnostic =>
  diagnostic("invalid-agent", message, [{ span }], help);

export const misplacedMember = (word: string, span: Span, place: string): Diagnostic =>
  invalid(`${quote(word)} belongs ${place}`, span);

export const agentParameters = (span: Span): Diagnostic =>
  diagnostic(
    "invalid-parameters",
    "an agent takes only the state",
    [{ span }],
    "a call's arguments are the parameter of its block, as in `tool refund(call: Refund) { … }`",
  );

export const toolParameters = (span: Span): Diagnostic =>
  diagnostic(
    "invalid-parameters",
    "a `tool` block takes only the call's arguments",
    [{ span }],
    "the state is the agent's parameter, as in `agent support(state) { … }`",
  );

export const invalidDefault = ({ text, span }: Name): Diagnostic =>
  invalid(`${quote(text)} is not a decision`, span, "write `default deny`, `default confirm` or `default allow`");

export const secondDefault = (span: Span, first: Span): Diagnostic =>
  diagnostic("invalid-agent", "an agent has only one `default`", [
    { span },
    { span: first, text: "the first is here" },
  ]);

export const conflictingContracts = (tool: Name, other: string, first: Span): Diagnostic =>
  diagnostic(
    "conflicting-contracts",
    tool.text === other
      ? `the tool ${quote(other)} has two different contracts`
      : `a tool that fits both ${quote(tool.text)} and ${quote(other)} would have two different contracts`,
    [{ span: tool.span }, { span: first, text: "the other is in this block" }],
    "arguments are repaired only once; give both blocks one contract, or leave it out of one",
  );

export const unknownTool = (text: string, span: Span, declared: readonly string[]): Diagnostic =>
  diagnostic(
    "unknown-name",
    `no \`tool\` block names ${quote(text)}`,
    [{ span }],
    didYouMean(text, declared) ?? `declare it: \`tool ${JSON.stringify(text)} {}\``,
  );

export const unknownLabel = (text: string, span: Span, declared: readonly string[]): Diagnostic =>
  diagnostic(
    "unknown-name",
    `nothing sets the mark ${quote(text)}`,
    [{ span }],
    didYouMean(text, declared) ?? "write `marks` and the label in the block of each tool that sets it",
  );

export const nameNotConstant = (span: Span, noun: string): Diagnostic =>
  diagnostic(
    "invalid-constant",
    `${noun} must be known at compile time`,
    [{ span }],
    "write it as a string or a `const`; to choose at run time, filter `session.calls()` by `c.tool`",
  );

export const stateAfterCall = (name: string, span: Span): Diagnostic =>
  invalid(
    `${quote(name)} needs the state, which \`after\` cannot read`,
    span,
    "the call may have changed the state; compare the result with it in a later rule, through `session.succeeded(…)`",
  );

export const confirmAfterCall = (span: Span): Diagnostic =>
  diagnostic(
    "invalid-rule",
    "a rule in `after` cannot ask for confirmation",
    [{ span }],
    "the call has already run; `deny` withholds its result, and `warn` lets it through",
  );

export const invalidRedaction = (span: Span): Diagnostic =>
  invalid("`redact` takes `secrets` and patterns", span, "for example: `redact secrets, /\\d{3}-\\d{2}-\\d{4}/`");

export const bareAllow = (span: Span): Diagnostic =>
  diagnostic("invalid-rule", "`allow` is not needed here", [{ span }], "a block allows whatever no rule refuses");

export const noSessionHere = ({ text, span }: Name): Diagnostic =>
  invalid(
    `${quote(text)} reads \`session\`, so only an agent can call it`,
    span,
    "a ruleset can take what it needs of the session as an argument",
  );
