import { toRegExp } from "../config/pattern.ts";
import type { Safety } from "../config/schema.ts";

const MEDIUM_RISK = 30;
const SHELL_SYNTAX = /^\w+=|[|&;<>()$`\\]/;

/** A line of policy, and the `[safety]` entry that it stands for. */
export interface LoweredLine {
  readonly text: string;
  readonly list?: keyof Safety;
  readonly entry?: string;
}

const string = (text: string): string => JSON.stringify(text);
const message = (text: string): string => string(text.replaceAll("{", "{{"));

/** Writes `[safety]` as a command policy that extends the one called `name` in `file`. */
export function lowerSafety(safety: Safety, file: string, name: string): LoweredLine[] {
  const each = (list: keyof Safety, write: (entry: string, number: number) => string): LoweredLine[] =>
    [...new Set(safety[list])].map((entry, index) => ({ text: write(entry, index + 1), list, entry }));
  return [
    { text: `import { ${name} as base } from ${string(file)}` },
    { text: "commands configured extends base {" },
    ...each("allow_prefixes", (prefix) => `allow ${string(prefix.trim())}`),
    ...each("deny_prefixes", denyRules),
    ...each("high_risk_patterns", (pattern, number) => {
      const { source, flags } = toRegExp(pattern);
      const why = message(`The configuration marks lines that match ${pattern} as risky`);
      return `rule high_risk_pattern_${number} { when cmd.line matches /${source}/${flags.replace("u", "")} risk ${MEDIUM_RISK} configured ${why} }`;
    }),
    { text: "}" },
  ];
}

/** A command's words are matched without their quotes. Other shell syntax is in no command's words, only in a line. */
function denyRules(entry: string, number: number): string {
  const prefix = entry.trimStart();
  const words = prefix.replace(/\s+/g, " ");
  const spellings = [...new Set([words, words.replace(/["']/g, "") || words])].map(string);
  const why = message(`The configuration denies commands that begin with "${entry}"`);
  const ofCommands = `rule deny_prefix_${number} { when cmd.begins(${spellings.join(", ")}) deny ${why} }`;
  if (!SHELL_SYNTAX.test(prefix)) return ofCommands;
  return `${ofCommands} rule deny_line_prefix_${number} { when cmd.line.trim().starts_with(${string(prefix)}) deny ${why} }`;
}
