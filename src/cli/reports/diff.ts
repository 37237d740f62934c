import type { Edits } from "../../../compiler/analyze/outline.ts";
import { quoteArgv } from "../../../runtime/command/quote.ts";
import type { Json } from "../../../runtime/json.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { type Change, type Example, RELATIONS, type ReplayCounts } from "../../author/diff/change.ts";
import { directionOf } from "../../author/diff/judge.ts";
import { plural } from "../../system/output.ts";

/** Beyond these a report is cut, and `--json` has the rest. */
const MAX_CODE = 600;
const MAX_LISTED = 20;

const NOW = { allow: "now allowed", confirm: "now needs confirmation", deny: "now denied" } as const;
const KINDS = { ruleset: "ruleset", contract: "contract", commands: "command policy", agent: "agent" } as const;

/** Marks up text that comes from a policy or an input. */
type Code = (text: string) => string;

const clipped = (text: string): string => escapeControls(text.length > MAX_CODE ? `${text.slice(0, MAX_CODE)}…` : text);

/** Inside a code span, Markdown, HTML and mentions are all plain text. */
function codeSpan(text: string): string {
  const content = clipped(text);
  const fence = "`".repeat(Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return /^[` ]|[` ]$|^$/.test(content) ? `${fence} ${content} ${fence}` : fence + content + fence;
}

/** As a test would write it. */
function literal(value: Json): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  const key = (name: string): string => (/^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name));
  const entries = Object.entries(value).map(([name, part]) => `${key(name)}: ${literal(part)}`);
  return `{${entries.join(", ")}}`;
}

const few = (items: readonly string[]): string[] =>
  items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED), `and ${items.length - MAX_LISTED} more`] : [...items];

function describeExample(example: Example, { kind }: Change, code: Code): string {
  const { proposal, state, options, before, after, rules, line } = example;
  const command = (): string => (typeof proposal === "string" ? proposal : quoteArgv(proposal as string[]));
  const context = [state, options].flatMap((it) => (it === undefined ? [] : [` with ${code(literal(it as Json))}`]));
  const cause = rules.length > 0 ? ` by ${few(rules.map(code)).join(", ")}` : "";
  const move = directionOf(example) === "looser" ? `${before}${cause} → ${after}` : `${before} → ${after}${cause}`;
  const input = code(kind === "commands" ? command() : literal(proposal)) + context.join("");
  return `${NOW[after]}: ${input} (${move}${line ? `; line ${line}` : ""})`;
}

const describeEdits = (what: string, edits: Edits | undefined, code: Code): string[] =>
  Object.entries<readonly string[]>({ ...edits }).flatMap(([verb, names]) =>
    names.length > 0 ? `${what} ${verb}: ${few(names.map(code)).join(", ")}` : [],
  );

function describeReplay({ inputs, looser, stricter, unknown, unknownLines }: ReplayCounts): string {
  const where = `${unknown === 1 ? "line" : "lines"} ${unknownLines.join(", ")}${unknown > unknownLines.length ? ", …" : ""}`;
  const doubt = unknown > 0 ? `, ${unknown} unknown (${where})` : "";
  return `replayed ${plural(inputs, "input")}: ${looser} looser, ${stricter} stricter${doubt}`;
}

function details(change: Change, code: Code): string[] {
  const { examples, reason, rules, repairs, replay } = change;
  const going = (direction: string): string[] =>
    few(examples.filter((it) => directionOf(it) === direction).map((it) => describeExample(it, change, code)));
  return [
    ...going("looser"),
    ...going("stricter"),
    ...(reason ? [reason] : []),
    ...describeEdits("rules", rules, code),
    ...describeEdits("repair hints", repairs, code),
    ...(replay ? [describeReplay(replay)] : []),
  ];
}

/** Those that a reviewer should read first come first. */
const byConcern = (changes: readonly Change[]): Change[] =>
  ["looser", "changed", "unknown", "stricter", "equivalent"].flatMap((relation) =>
    changes.filter((change) => change.relation === relation && change.status !== "unchanged"),
  );

function heading({ kind, name, file, status, relation }: Change, code: Code, strong: Code): string {
  const verdict = status === "edited" ? strong(relation) : `${strong(relation)} (${status})`;
  return `${KINDS[kind]} ${code(name)} in ${code(file)}: ${verdict}`;
}

function summary(changes: readonly Change[]): string {
  const counts = RELATIONS.map((relation) => [changes.filter((it) => it.relation === relation).length, relation]);
  return counts.flatMap((count) => (count[0] ? count.join(" ") : [])).join(", ") || "nothing to compare";
}

export function describeChanges(changes: readonly Change[]): string {
  const blocks = byConcern(changes).map((it) => [heading(it, clipped, String), ...details(it, clipped)].join("\n  "));
  return `${[...blocks, summary(changes)].join("\n\n")}\n`;
}

export function changesAsMarkdown(changes: readonly Change[]): string {
  const blocks = byConcern(changes).map((change) => {
    const title = heading(change, codeSpan, (text) => `**${text}**`);
    return [`- ${title}`, ...details(change, codeSpan)].join("\n  - ");
  });
  return `${[`### Policy diff: ${summary(changes)}\n`, ...blocks].join("\n")}\n`;
}
