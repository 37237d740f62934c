import { repairEdits, ruleEdits } from "../../../compiler/analyze/outline.ts";
import type { Solver } from "../../../compiler/symbolic/smt/solver.ts";
import { agentEvidence } from "./agents.ts";
import type { Budget } from "./budget.ts";
import { type Change, DIRECTIONS, type ToolChange } from "./change.ts";
import { type Case, commandEvidence, type Evidence, NO_EVIDENCE, ruleEvidence } from "./evidence.ts";
import { findingOf } from "./finding.ts";
import type { Judge } from "./judge.ts";
import { isEdited, type Pair } from "./pairs.ts";
import type { Replayed } from "./replay.ts";
import type { Tests } from "./tests.ts";

interface Means {
  readonly solver: Solver;
  readonly budget: Budget;
  readonly tests: Tests;
  readonly replayed?: ReadonlyMap<Pair, Replayed> | undefined;
}

const EVIDENCE: Record<Change["kind"], (given: Case) => Promise<Evidence & { tools?: ToolChange[] }> | Evidence> = {
  ruleset: ruleEvidence,
  contract: ruleEvidence,
  commands: commandEvidence,
  agent: agentEvidence,
};

async function compare(pair: Pair, { solver, budget, tests, replayed }: Means): Promise<Change> {
  const { file, old, current } = pair;
  const { name, kind } = ((current ?? old) as Judge).declaration;
  // What a host does without the declaration is not written in the policy.
  if (!old || !current)
    return { name, kind, file, status: old ? "removed" : "added", relation: "unknown", ...NO_EVIDENCE };
  const renamedFrom = old.declaration.name === name ? undefined : old.declaration.name;
  const head = { name, kind, file, renamedFrom };
  if (!isEdited(pair))
    return {
      ...head,
      status: renamedFrom ? "renamed" : "unchanged",
      ...findingOf({ examples: [], ruledOut: DIRECTIONS }),
    };

  budget.report("running the tests");
  const seeds = budget.within(() => tests.inputsFor(old, current, budget)) ?? [];
  const found = await EVIDENCE[kind]({ old, current, seeds, solver, budget });
  const { counts, examples = [] } = replayed?.get(pair) ?? {};
  const lacking = [...new Set([...old.lacking, ...current.lacking])];
  const advice = lacking.length > 0 ? [`An example needs --externs, for ${lacking.join(", ")}.`] : [];
  return {
    ...head,
    status: "edited",
    ...findingOf({ ...found, examples: [...found.examples, ...examples] }, advice),
    tools: "tools" in found ? found.tools : undefined,
    rules: ruleEdits(old, current),
    repairs: repairEdits(old, current),
    replay: counts,
  };
}

/** Shares the time out among the declarations that were edited. */
export async function compareAll(pairs: readonly Pair[], means: Means): Promise<Change[]> {
  const changes: Change[] = [];
  let waiting = pairs.filter(isEdited).length;
  for (const pair of pairs) {
    const budget = isEdited(pair) ? means.budget.share(waiting--, pair.current?.declaration.name ?? "") : means.budget;
    changes.push(await compare(pair, { ...means, budget }));
  }
  return changes;
}
