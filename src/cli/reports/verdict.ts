import { quoted } from "../../../runtime/contract/path.ts";
import type { Repair } from "../../../runtime/contract/types.ts";
import type { GuardResult } from "../../../runtime/types.ts";
import { escapeControls } from "../../../runtime/values/index.ts";

function describeRepair({ path, strategy, from, to }: Repair): string {
  const change = [from, to].flatMap((value) => (value === undefined ? [] : [quoted(value)])).join(" → ");
  return `repaired ${path || "the text"}${change && `: ${change}`} (${strategy})`;
}

/** A verdict for a person: the decision, each rule that objected, and what was changed to get there. */
export function describeVerdict(
  ruleset: string,
  { decision, results, warnings, repair, value, details = [] }: GuardResult,
): string {
  const objections = results.flatMap(({ rule, messages }) =>
    messages.map((message) => `${warnings.includes(message) ? "warning " : ""}${rule}: ${message}`),
  );
  const reasons = results.flatMap(({ rule, held }) => (held ? [`${rule}: ${held.join(", ")} held`] : []));
  const notes = [
    ...objections,
    ...reasons,
    ...details.map((detail) => `detail: ${detail}`),
    ...repair.repairs.map(describeRepair),
  ];
  if (repair.status === "repaired" && value !== undefined) notes.push(`value ${JSON.stringify(value)}`);
  return `${[`${decision} (${ruleset})`, ...notes.map(escapeControls)].join("\n  ")}\n`;
}
