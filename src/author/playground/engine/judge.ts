// Puts an input to one of a policy's exports.
import type { Program } from "../../../../compiler/ir/program.ts";
import { runTests } from "../../../../compiler/run-tests.ts";
import { Fault, messageOf } from "../../../../runtime/fault.ts";
import { type CommandPolicy, type DecideOptions, isObject, type Ruleset } from "../../../../runtime/index.ts";
import { parseStrict } from "../../../../runtime/repair/read/strict.ts";
import type { PolicyExport } from "../../../library/compile.ts";
import type { Input, Target } from "../sketch.ts";
import { converse } from "./conversation.ts";
import type { CommandView, RulesetView, RuleView, View } from "./outcome.ts";
import { repairReply, repairViews } from "./repairs.ts";
import { RuleFinder } from "./rules.ts";

function readContext(text: string, name: string): unknown {
  if (text.trim() === "") return undefined;
  try {
    JSON.parse(text);
  } catch (error) {
    throw new Error(`${name} must be JSON: ${messageOf(error)}`);
  }
  const value = parseStrict(text);
  if (value instanceof Fault) throw new Error(`${name} cannot be used: ${value.cause}`);
  return value;
}

function guardProposal(ruleset: Ruleset, text: string, state: unknown, finder: RuleFinder): RulesetView {
  const { decision, results, repair, feedback, details = [] } = ruleset.guard(text, state);
  const rules = results.map((result) => finder.view(result, decision));
  return { kind: "ruleset", decision, rules, repairs: repairViews(repair.repairs), feedback, details };
}

function decideLine(policy: CommandPolicy, line: string, options: unknown, finder: RuleFinder): CommandView {
  if (options !== undefined && !isObject(options))
    throw new Error('The options must be an object, such as { "mode": "strict" }');
  const { decision, score, level, mode, ...found } = policy.decide(line, options as DecideOptions);
  const reasons = found.reasons.map((reason) => ({ ...reason, at: finder.offsetOf(reason.rule) }));
  const rules = reasons.map(
    ({ rule, decision, message, at }): RuleView => ({
      name: rule,
      status: decision === "allow" ? "warn" : decision,
      messages: [message],
      at,
    }),
  );
  return { kind: "commands", decision, score, level, mode, line, reasons, rules };
}

/** Throws if the input cannot be used. */
export function judge(program: Program, target: PolicyExport, { text, context }: Input): View {
  const finder = new RuleFinder(program, target.name);
  switch (target.kind) {
    case "contract":
      return repairReply(target, text);
    case "ruleset":
      return guardProposal(target, text, readContext(context, "The state"), finder);
    case "commands":
      return decideLine(target, text, readContext(context, "The options"), finder);
    case "agent":
      return converse(target, text, readContext(context, "The state"), finder);
  }
}

export const printJson = (value: unknown): string => JSON.stringify(value, null, 2) ?? "";

/** One step on each line. */
export function printSteps(steps: readonly unknown[], state?: object): string {
  const lines = steps.map((step) => `  ${JSON.stringify(step)}`);
  return `{${state ? `"state": ${JSON.stringify(state)}, ` : ""}"steps": [\n${lines.join(",\n")}\n]}`;
}

/** Something to start from: what the policy's tests first give this export. */
export function sampleInput(program: Program, target: Target): Input {
  const calls: [unknown, unknown][] = [];
  runTests(program, { onRun: (name, input, context) => name === target.name && calls.push([input, context]) });
  const [input, context] = calls[0] ?? [];
  if (target.kind === "agent")
    return { ...target, text: printSteps(Array.isArray(input) ? input : []), context: printJson(context) };
  return { ...target, text: typeof input === "string" ? input : printJson(input), context: printJson(context) };
}
