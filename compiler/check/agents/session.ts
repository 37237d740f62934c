import { fits } from "../../../runtime/agent/patterns.ts";
import type { Shape } from "../../../runtime/shape.ts";
import type { BuiltinParameter } from "../../builtins/index.ts";
import { nameNotConstant, unknownLabel, unknownTool } from "../../diagnostics/agents.ts";
import { overlap } from "../../ir/agent.ts";
import type { HostMethod, HostObject } from "../../ir/expression.ts";
import { ANY, BOOL, field, listOf, NUMBER, PLAIN, STRING, unionOf } from "../../shapes.ts";
import type { CheckedMethod } from "../methods.ts";
import type { Scope, SessionListener, SessionName } from "../scope.ts";
import { literal, type Typed } from "../typed.ts";

/** What an agent and its parents declare, which its rules may ask the session about. */
export interface Vocabulary {
  readonly tools: readonly { readonly pattern: string; readonly contract?: Shape }[];
  readonly labels: readonly string[];
}

const OUTCOME = unionOf(["running", "succeeded", "failed", "refused"].map((value) => ({ kind: "literal", value })));

const callOf = (tool: Shape, args: Shape): Shape => ({
  kind: "object",
  fields: [
    field("tool", tool, "The tool's name."),
    field("arguments", args, "The arguments, after repair."),
    field("outcome", OUTCOME, "How the call ended, or that it has not."),
    field("at", NUMBER, "When it was admitted or refused, in milliseconds since 1970."),
    field("result", ANY, "What it returned, after redaction. Missing until then, and if it threw."),
  ],
});

const ANY_CALLS = listOf(callOf(STRING, ANY));

/** The strings that the arguments spell out, each as a literal. */
function constantTexts(args: readonly Typed[], noun: string, scope: Scope): (Typed & { scalar: string })[] {
  return args.flatMap(({ items, scalar, expr: { span } }) =>
    (items?.length ? items : [{ scalar }]).flatMap((item) => {
      if (typeof item.scalar === "string") return { ...literal(item.scalar, span), scalar: item.scalar };
      scope.report(nameNotConstant(span, noun));
      return [];
    }),
  );
}

const method = (name: string, params: BuiltinParameter[], result: Shape, doc: string): HostMethod => ({
  doc,
  params,
  result,
  // The types are the checker's alone: a log may hold calls that another policy admitted.
  lower: (of, args, span) => ({ kind: "method", of, name, args, returns: PLAIN[kindOfResult(result)], span }),
});

const kindOfResult = ({ kind }: Shape) => (kind === "list" || kind === "bool" ? kind : "object");

function callsMethod(name: string, doc: string, { tools }: Vocabulary): CheckedMethod {
  const declared = tools.map(({ pattern }) => pattern);
  const typeOf = (wanted: string): Shape => {
    // A call may have been refused for not fitting its contract.
    const typed = name === "refused" ? undefined : tools.find((it) => it.contract && fits(wanted, it.pattern));
    return callOf(wanted.includes("*") ? STRING : { kind: "literal", value: wanted }, typed?.contract ?? ANY);
  };
  const params: BuiltinParameter[] = [{ name: "tools", kinds: ["string", "list"], optional: true, repeats: true }];
  return {
    ...method(name, params, ANY_CALLS, doc),
    choices: [...new Set(declared)],
    check(given, scope) {
      const args = constantTexts(given, "a tool's name", scope);
      scope.onSession?.(args.map(({ scalar, expr }) => ({ kind: "tool", text: scalar, span: expr.span })));
      return { args, type: args.length > 0 ? listOf(unionOf(args.map(({ scalar }) => typeOf(scalar)))) : ANY_CALLS };
    },
  };
}

function markedMethod({ labels }: Vocabulary): CheckedMethod {
  return {
    ...method("marked", [{ name: "label", kinds: ["string"] }], BOOL, "Whether an admitted call set the mark."),
    choices: [...new Set(labels)],
    check(given, scope) {
      const args = constantTexts(given, "a label", scope);
      scope.onSession?.(args.map(({ scalar, expr }) => ({ kind: "label", text: scalar, span: expr.span })));
      return { args, type: BOOL };
    },
  };
}

/** Reports, once, each name that the agent does not declare. */
export function nameChecker({ tools, labels }: Vocabulary, scope: Scope): SessionListener {
  const declared = tools.map(({ pattern }) => pattern);
  const checked = new Set<SessionName>();
  return (names) => {
    for (const name of names.filter((each) => !checked.has(each))) {
      checked.add(name);
      const { kind, text, span } = name;
      if (kind === "label" && !labels.includes(text)) scope.report(unknownLabel(text, span, labels));
      if (kind === "tool" && !declared.some((pattern) => overlap(text, pattern)))
        scope.report(unknownTool(text, span, declared));
    }
  };
}

/** The type of `session` in one agent, or else in a function, which any agent may call. */
export function sessionShape(vocabulary: Vocabulary = { tools: [], labels: [] }): HostObject {
  const methods: Record<string, HostMethod> = {
    calls: callsMethod("calls", "Earlier calls that may have had an effect: running, succeeded or failed.", vocabulary),
    succeeded: callsMethod("succeeded", "Earlier calls that succeeded.", vocabulary),
    refused: callsMethod("refused", "Earlier calls that were refused.", vocabulary),
    marked: markedMethod(vocabulary),
    trusts: method(
      "trusts",
      [{ name: "value", kinds: ["string", "number"], help: "for a list, write `list.all(x => session.trusts(x))`" }],
      BOOL,
      "Whether the user wrote the value as whole words, or a `trusts` clause gave it.",
    ),
  };
  const session: HostObject = {
    kind: "object",
    fields: [
      field("now", NUMBER, "The time, in milliseconds since 1970."),
      field("tool", STRING, "The name of the tool that is being called."),
      field("messages", listOf(STRING), "The user's messages, oldest first."),
    ],
    methods,
  };
  const duration: BuiltinParameter = { name: "duration", kinds: ["number"] };
  methods.recent = method("recent", [duration], session, "The same session, seen through a window that ends now.");
  return session;
}
