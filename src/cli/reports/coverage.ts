import type { Location } from "../../author/findings.ts";
import { isShipped } from "../../system/resolver.ts";

/** Which outcomes of one rule the tests have seen. */
export interface RuleCoverage extends Location {
  readonly ruleset: string;
  readonly rule: string;
  readonly passed: boolean;
  readonly failed: boolean;
}

export interface Coverage {
  readonly covered: number;
  readonly total: number;
  /** Rounded down, so that 100 means every rule. */
  readonly percent: number;
  readonly rules: readonly RuleCoverage[];
}

/** Merges the runs of several files. Shipped rules count only if their own file was `tested`. */
export function mergeCoverage(seen: readonly RuleCoverage[], tested: readonly string[]): Coverage {
  const merged = new Map<string, RuleCoverage>();
  for (const rule of seen) {
    if (isShipped(rule.file) && !tested.includes(rule.file)) continue;
    const key = `${rule.file}:${rule.line}:${rule.column}`;
    const first = merged.get(key) ?? rule;
    merged.set(key, { ...first, passed: first.passed || rule.passed, failed: first.failed || rule.failed });
  }
  const rules = [...merged.values()];
  const covered = rules.filter(({ passed, failed }) => passed && failed).length;
  const percent = rules.length === 0 ? 100 : Math.floor((covered * 1000) / rules.length) / 10;
  return { covered, total: rules.length, percent, rules };
}

export function describeCoverage({ covered, total, percent, rules }: Coverage): string {
  const gaps = rules
    .filter(({ passed, failed }) => !(passed && failed))
    .map(({ ruleset, rule, file, line, passed, failed }) => {
      const missing = passed ? "failed" : failed ? "passed" : "ran";
      return `  ${ruleset}.${rule} never ${missing} (${file}:${line})\n`;
    });
  return `Coverage: ${percent}% (${covered} of ${total} rules seen to both pass and fail)\n${gaps.join("")}`;
}
