import { repairEdits, ruleEdits } from "../../../compiler/analyze/outline.ts";
import { policyHash } from "../../../compiler/ir/hash.ts";
import type { Change, Direction, Relation } from "./change.ts";
import { commandEvidence, type Evidence, ruleEvidence, type SolverOptions } from "./evidence.ts";
import { directionOf, type Judge } from "./judge.ts";
import type { Pair } from "./pairs.ts";
import type { Replayed } from "./replay.ts";

type Finding = "shown" | "ruled out" | "open";

function findingFor(direction: Direction, { examples, ruledOut }: Evidence): Finding {
  if (examples.some((example) => directionOf(example) === direction)) return "shown";
  return ruledOut.includes(direction) ? "ruled out" : "open";
}

function relationOf(looser: Finding, stricter: Finding): Relation {
  if (looser === "open" || stricter === "open") return "unknown";
  if (looser === "shown") return stricter === "shown" ? "changed" : "looser";
  return stricter === "shown" ? "stricter" : "equivalent";
}

function whyUnknown(looser: Finding, stricter: Finding, judges: readonly Judge[]): string {
  const clause = (finding: Finding, what: string): string[] =>
    ({
      shown: [],
      "ruled out": [`It is proved that nothing is newly ${what}.`],
      open: [`There is neither an example nor a proof of whether anything is newly ${what}.`],
    })[finding];
  const lacking = [...new Set(judges.flatMap((judge) => [...judge.lacking]))];
  const advice = lacking.length > 0 ? [`An example needs --externs, for ${lacking.join(", ")}.`] : [];
  return [...clause(looser, "let through"), ...clause(stricter, "held back"), ...advice].join(" ");
}

const hashOf = ({ declarations, declaration }: Judge): string => policyHash(declarations, declaration.id);

export const isEdited = ({ old, current }: Pair): boolean => !!old && !!current && hashOf(old) !== hashOf(current);

export async function compare(pair: Pair, options: SolverOptions, replayed?: Replayed): Promise<Change> {
  const { file, old, current } = pair;
  const { name, kind } = ((current ?? old) as Judge).declaration;
  // What a host does without the declaration is not written in the policy.
  if (!old || !current)
    return { name, kind, file, status: old ? "removed" : "added", relation: "unknown", examples: [] };
  if (!isEdited(pair)) return { name, kind, file, status: "unchanged", relation: "equivalent", examples: [] };

  if ((kind as Change["kind"]) === "agent")
    return {
      name,
      kind,
      file,
      status: "edited",
      relation: "unknown",
      examples: [],
      reason: "Agents are not compared.",
    };

  const found = kind === "commands" ? commandEvidence(old, current) : await ruleEvidence(old, current, options);
  const evidence = { ...found, examples: [...found.examples, ...(replayed?.examples ?? [])] };
  const [looser, stricter] = [findingFor("looser", evidence), findingFor("stricter", evidence)];
  const relation = relationOf(looser, stricter);
  return {
    name,
    kind,
    file,
    status: "edited",
    relation,
    examples: evidence.examples,
    reason: relation === "unknown" ? whyUnknown(looser, stricter, [old, current]) : undefined,
    rules: ruleEdits(old, current),
    repairs: repairEdits(old, current),
    replay: replayed?.counts,
  };
}
