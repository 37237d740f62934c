import type { Decision, Reason } from "../../../runtime/command/types.ts";

/** The configuration's `[safety]` table. */
export interface Safety {
  readonly deny_prefixes: readonly string[];
  readonly allow_prefixes: readonly string[];
  readonly high_risk_patterns: readonly string[];
}

const MEDIUM_RISK = 30;
/** A program and subcommands, of which the last may be cut short. */
const SUBCOMMAND = /^\w[\w.-]*( \w[\w.:-]*)+$/;
/** More than a program, with every quote closed. */
const SEVERAL_WORDS = /^\w[\w./-]* (?=\S)(?:[^"']|"[^"]*"|'[^']*')+$/;
const SHELL_SYNTAX = /^\w+=|[|&;<>()$`\\]/;

/** A line of policy, and the `[safety]` entry that it stands for. */
interface LoweredLine {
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

/**
 * A command's words are matched without their quotes, and also as `deny` matches them, past options such as
 * `git -C x`. Other shell syntax is in no command's words, only in a line.
 */
function denyRules(entry: string, number: number): string {
  const prefix = entry.trimStart();
  const words = prefix.replace(/\s+/g, " ");
  const spellings = [...new Set([words, words.replace(/["']/g, "") || words])].map(string);
  const why = message(`The configuration denies commands that begin with "${entry}"`);
  const begins = `cmd.begins(${spellings.join(", ")})`;
  const test = SUBCOMMAND.test(words) ? `${begins} or cmd.is(${string(`${words}*`)})` : begins;
  const rules = [`rule deny_prefix_${number} { when ${test} deny ${why} }`];
  if (SEVERAL_WORDS.test(words) && !SHELL_SYNTAX.test(words)) rules.push(`deny ${string(words.trim())} because ${why}`);
  if (SHELL_SYNTAX.test(prefix)) {
    rules.push(`rule deny_line_prefix_${number} { when cmd.line.trim().starts_with(${string(prefix)}) deny ${why} }`);
  }
  return rules.join(" ");
}

/** Several rules stand for one deny prefix, and it is enough that one of them speaks. */
export function withoutEchoes(decision: Decision): Decision {
  const { reasons } = decision;
  const isEcho = ({ rule, message, start }: Reason): boolean =>
    rule.startsWith('deny "') &&
    reasons.some((other) => /^deny_prefix_/.test(other.rule) && other.message === message && other.start === start);
  return decision.decision === "deny"
    ? { ...decision, reasons: reasons.filter((reason) => !isEcho(reason)) }
    : decision;
}

const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  punct: "!-/:-@\\[-`{-~",
  space: "\\s",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};

/** Reads a `high_risk_patterns` entry. LogicShell's are in Rust's dialect, so its common spellings are translated. */
export function toRegExp(pattern: string): RegExp {
  const [lead = "", flags = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(lead.length)
    .replace(/\\(.)|\[:(\w+):\]|\(\?P</gs, (whole, escaped?: string, name?: string) => {
      if (name) return Object.hasOwn(POSIX_CLASSES, name) ? (POSIX_CLASSES[name] as string) : whole;
      if (!escaped) return "(?<";
      if (escaped === "A") return "^";
      if (escaped === "z") return "$";
      return /[ !"#%&',:;=@`~-]/.test(escaped) ? `\\x${escaped.charCodeAt(0).toString(16)}` : whole;
    });
  return new RegExp(source, `${flags}u`);
}
