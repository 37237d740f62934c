import { quoted } from "../../../runtime/contract/path.ts";
import type { Repair, RepairReport } from "../../../runtime/contract/types.ts";
import { escapeControls } from "../../../runtime/values/show.ts";

const MAX_LINES = 60;

function section(title: string, lines: readonly string[], limit = Number.POSITIVE_INFINITY): string {
  if (lines.length === 0) return "";
  const shown = lines.length > limit ? [...lines.slice(0, limit), `… and ${lines.length - limit} more lines`] : lines;
  return `\n${title}\n${shown.map((line) => `  ${escapeControls(line)}\n`).join("")}`;
}

function describeChange({ path, strategy, from, to, confidence }: Repair): string {
  const side = (value: unknown): string => (value === undefined ? "(absent)" : quoted(value));
  const change = from === undefined && to === undefined ? "" : ` ${side(from)} → ${side(to)}`;
  return `${path && `${path}: `}${strategy}${change}${confidence < 1 ? ` (confidence ${confidence})` : ""}`;
}

/** The before and after of a repair, for a terminal. */
export function describeRepair(contract: string, text: string, report: RepairReport): string {
  const after = report.ok ? report.value : report.partial;
  return [
    `${escapeControls(contract)}: ${report.status}\n`,
    report.status === "valid" ? "" : section("Before", text.trimEnd().replaceAll("\t", "  ").split(/\r?\n/), MAX_LINES),
    section("Repairs", report.repairs.map(describeChange), MAX_LINES),
    report.status === "failed"
      ? ""
      : section(report.ok ? "After" : "After (not valid)", JSON.stringify(after, null, 2).split("\n")),
    section(
      "Violations",
      report.violations.map(({ message }) => message),
    ),
    section("Details", report.details ?? []),
  ].join("");
}
