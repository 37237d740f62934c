import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import { Conversations } from "../../../compiler/analyze/inputs/sketch.ts";
import { AgentModel, compareAgents } from "../../../compiler/analyze/model/agent.ts";
import { blockEdits, type Version } from "../../../compiler/analyze/outline.ts";
import { type Tool, toolsOf } from "../../../compiler/analyze/tools.ts";
import type { Agent } from "../../../compiler/ir/agent.ts";
import { fits } from "../../../runtime/agent/patterns.ts";
import { isObject, type Json } from "../../../runtime/json.ts";
import { DIRECTIONS, type ToolChange } from "./change.ts";
import { type Case, type Evidence, goalsFor, inquire, NO_EVIDENCE } from "./evidence.ts";
import { findingOf } from "./finding.ts";

const UNCHANGED: Evidence = { examples: [], ruledOut: DIRECTIONS };

/** The tests' conversations, each up to a call of the tool. */
function seedsFor(tool: Tool, tools: readonly Tool[], seeds: readonly Input[]): Input[] {
  const patterns = [...new Set(tools.flatMap((it) => it.patterns))];
  const isCall = (step: Json): boolean =>
    isObject(step) &&
    patterns.every((it) => fits(String(step.tool), it) === tool.patterns.includes(it)) &&
    "tool" in step;
  return seeds.flatMap(({ proposal, state }) => {
    const steps = Array.isArray(proposal) ? proposal : [];
    return steps.flatMap((step, at) => (isCall(step) ? { proposal: steps.slice(0, at + 1), state } : []));
  });
}

/** A relation for each tool, given the same conversation so far, and what they come to together. */
export async function agentEvidence(given: Case): Promise<Evidence & { readonly tools?: ToolChange[] }> {
  const { budget, seeds } = given;
  const versions = [given.old, given.current] as Version[] as Version<Agent>[];
  const agents = versions.map(({ declaration }) => declaration) as [Agent, Agent];
  const tools = toolsOf(...agents);
  const models = budget.within(() => versions.map((version) => new AgentModel(version)));
  const [old, current] = models ?? [];
  if (!tools || !old || !current) return NO_EVIDENCE;
  budget.report("writing out the rules");
  const comparisons = budget.within(() => compareAgents(old, current, tools), budget.left / 3);
  const isOpen = (tool: Tool): boolean => {
    const own = comparisons?.get(tool);
    return !own || DIRECTIONS.some((direction) => goalsFor(direction, own).length > 0);
  };
  const open = tools.filter(isOpen);
  let conversations: Conversations | undefined;

  const changes: ToolChange[] = [];
  for (const tool of tools) {
    const position = open.indexOf(tool);
    const own = {
      ...given,
      seeds: seedsFor(tool, tools, seeds),
      budget: budget.share(open.length - position, tool.name),
    };
    const evidence =
      position < 0
        ? UNCHANGED
        : await inquire(own, {
            sketch() {
              conversations ??= new Conversations([old, current], tools);
              return conversations.endingWith(tool);
            },
            comparisons: () => comparisons?.get(tool),
            inputOf: ({ proposal, state }) => ({ proposal: [{ tool: tool.specimen, arguments: proposal }], state }),
          });
    const [wasListed, isListed] = [old.lists(tool), current.lists(tool)];
    const status = wasListed === isListed ? undefined : isListed ? "added" : "removed";
    const blocks = [old, current].map(
      (it) => [it.blocksOf(tool).flatMap(({ block }) => block ?? []), it.version.declarations] as const,
    );
    let finding = findingOf(evidence);
    if (status === "added" && finding.relation === "equivalent") {
      const reason = "Its calls get the same decisions here, but `default` no longer applies to it, in an heir either.";
      finding = { relation: "unknown", examples: [], ruledOut: ["stricter"], reason };
    }
    changes.push({ name: tool.name, status, ...finding, rules: blockEdits(...blocks) });
  }
  const ruledOut = DIRECTIONS.filter((direction) => changes.every((it) => it.ruledOut.includes(direction)));
  return { tools: changes, examples: changes.flatMap(({ examples }) => examples), ruledOut };
}
