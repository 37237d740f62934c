import { quote } from "../../../compiler/diagnostics/wording.ts";
import { escapeControls } from "../../../runtime/values/show.ts";
import type { Location } from "../../author/findings.ts";

/** Which outcomes of one rule the tests have seen. */
export interface RuleCoverage extends Location {
  readonly ruleset: string;
  readonly rule: string;
  readonly passed: boolean;
  readonly failed: boolean;
}

export interface ConditionCoverage extends Location {
  readonly source: string;
  readonly wasTrue: boolean;
  readonly wasFalse: boolean;
}

export interface Seen {
  readonly rules: readonly RuleCoverage[];
  readonly conditions: readonly ConditionCoverage[];
}

/** The counts are of rules and conditions together. */
export interface Coverage extends Seen {
  readonly covered: number;
  readonly total: number;
  /** Rounded down, so that 100 means all of them. */
  readonly percent: number;
}

type Item = RuleCoverage | ConditionCoverage;

const waysOf = (item: Item): [boolean, boolean] =>
  "rule" in item ? [item.passed, item.failed] : [item.wasTrue, item.wasFalse];

const countCovered = (items: readonly Item[]): number => items.filter((item) => waysOf(item).every(Boolean)).length;

function mergeByPlace<Each extends Item>(items: readonly Each[], join: (a: Each, b: Each) => Each): Each[] {
  const merged = new Map<string, Each>();
  for (const item of items) {
    const key = [item.file, item.line, item.column, item.endLine, item.endColumn].join(":");
    merged.set(key, join(merged.get(key) ?? item, item));
  }
  return [...merged.values()];
}

/** Merges the runs of several files. */
export function mergeCoverage(runs: readonly Seen[]): Coverage {
  const rules = mergeByPlace(
    runs.flatMap((run) => run.rules),
    (a, b) => ({ ...a, passed: a.passed || b.passed, failed: a.failed || b.failed }),
  );
  const conditions = mergeByPlace(
    runs.flatMap((run) => run.conditions),
    (a, b) => ({ ...a, wasTrue: a.wasTrue || b.wasTrue, wasFalse: a.wasFalse || b.wasFalse }),
  );
  const covered = countCovered([...rules, ...conditions]);
  const total = rules.length + conditions.length;
  return { covered, total, percent: total === 0 ? 100 : Math.floor((covered * 1000) / total) / 10, rules, conditions };
}

/** File by file, each from its top. */
function byFile({ rules, conditions }: Seen): [string, Item[]][] {
  const items = [...rules, ...conditions];
  return [...new Set(items.map(({ file }) => file))].map((file) => [
    file,
    items.filter((item) => item.file === file).sort((a, b) => a.line - b.line || a.column - b.column),
  ]);
}

function gapIn(item: Item): string | undefined {
  const [first, second] = waysOf(item);
  if (first && second) return undefined;
  if ("rule" in item) return `${item.ruleset}.${item.rule} never ${first ? "failed" : second ? "passed" : "ran"}`;
  return `${quote(item.source)} was never ${first ? "false" : second ? "true" : "reached"}`;
}

export function describeCoverage(coverage: Coverage): string {
  const { percent, rules, conditions } = coverage;
  const gaps = byFile(coverage).flatMap(([file, items]) =>
    items.flatMap((item) => (gapIn(item) ? `  ${escapeControls(`${gapIn(item)} (${file}:${item.line})`)}\n` : [])),
  );
  const counts = [`${countCovered(rules)} of ${rules.length} rules seen to both pass and fail`];
  if (conditions.length > 0)
    counts.push(`${countCovered(conditions)} of ${conditions.length} conditions both true and false`);
  return `Coverage: ${percent}% (${counts.join(", ")})\n${gaps.join("")}`;
}

/** Each rule and condition is a pair of branches. A line is hit if one on it was reached. */
export function toLcov(coverage: Seen): string {
  const records = byFile(coverage).flatMap(([file, items]) => {
    const hits = new Map<number, boolean>();
    const branches = items.flatMap((item, block) => {
      const ways = waysOf(item);
      const isReached = ways.includes(true);
      hits.set(item.line, hits.get(item.line) || isReached);
      return ways.map((taken, branch) => `BRDA:${item.line},${block},${branch},${isReached ? Number(taken) : "-"}`);
    });
    return [
      `SF:${escapeControls(file)}`,
      ...branches,
      `BRF:${branches.length}`,
      `BRH:${items.flatMap(waysOf).filter(Boolean).length}`,
      ...[...hits].map(([line, isHit]) => `DA:${line},${Number(isHit)}`),
      `LF:${hits.size}`,
      `LH:${[...hits.values()].filter(Boolean).length}`,
      "end_of_record",
    ];
  });
  return records.map((line) => `${line}\n`).join("");
}
