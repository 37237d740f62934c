import type { Repair } from "../../../runtime/contract/types.ts";
import type { GuardResult } from "../../../runtime/types.ts";
import { escapeControls, show } from "../../../runtime/values/index.ts";

const quoted = (value: unknown): string => (typeof value === "string" ? `"${show(value)}"` : show(value));

function describeRepair({ path, strategy, from, to }: Repair): string {
  const change = [from, to].flatMap((value) => (value === undefined ? [] : [quoted(value)])).join(" → ");
  return `repaired ${path || "the text"}${change && `: ${change}`} (${strategy})`;
}

/** A verdict for a person: the decision, each rule that objected, and what was changed to get there. */
export function describeVerdict(ruleset: string, { decision, results, warnings, repair, value }: GuardResult): string {
  const objections = results.flatMap(({ rule, messages }) =>
    messages.map((message) => `${warnings.includes(message) ? "warning " : ""}${rule}: ${message}`),
  );
  const details = [...objections, ...repair.repairs.map(describeRepair)];
  if (repair.status === "repaired" && value !== undefined) details.push(`value ${JSON.stringify(value)}`);
  return `${[`${decision} (${ruleset})`, ...details.map(escapeControls)].join("\n  ")}\n`;
}
