import type { Edits } from "../../../compiler/analyze/outline.ts";
import { quoteArgv } from "../../../runtime/command/quote.ts";
import type { Json } from "../../../runtime/json.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { clip, plural } from "../../../runtime/values/show.ts";
import type { Change, Example, Finding, ReplayCounts, ToolChange } from "../../author/diff/change.ts";

/** Beyond these a report is cut, and `--json` has the rest. */
const MAX_CODE = 600;
const MAX_LISTED = 20;

const NOW = { allow: "now allowed", confirm: "now needs confirmation", deny: "now denied" } as const;
const KINDS = { ruleset: "ruleset", contract: "contract", commands: "command policy", agent: "agent" } as const;

/** Marks up text that comes from a policy or an input. */
type Code = (text: string) => string;

const clipped = (text: string): string => escapeControls(clip(text, MAX_CODE));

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

function describeExample(example: Example, kind: Change["kind"], code: Code): string {
  const { proposal, state, options, before, after, rules, line, direction, effect } = example;
  const command = (): string => (typeof proposal === "string" ? proposal : quoteArgv(proposal as string[]));
  const context = [state, options].flatMap((it) => (it === undefined ? [] : [` with ${code(literal(it as Json))}`]));
  const cause = rules.length > 0 ? ` by ${few(rules.map(code)).join(", ")}` : "";
  const move = direction === "looser" ? `${before}${cause} → ${after}` : `${before} → ${after}${cause}`;
  const input = code(kind === "commands" ? command() : literal(proposal)) + context.join("");
  if (effect) return `${effect}: ${input}`;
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

/** A line of the report, with those that stand below it. */
interface Item {
  readonly text: string;
  readonly below?: readonly Item[];
}

/** How text from a policy, and a relation, are marked up. */
interface Style {
  readonly code: Code;
  readonly strong: Code;
}

/** Those that a reviewer should read first come first. */
const HEADINGS = ["looser", "changed", "at least looser", "unknown", "no looser", "stricter", "equivalent"] as const;

/** Says what is known of an `unknown`, where that is what a reviewer asks first. */
function headingOf({ relation, examples, ruledOut }: Finding): (typeof HEADINGS)[number] {
  if (relation !== "unknown") return relation;
  if (examples.some(({ direction }) => direction === "looser")) return "at least looser";
  return ruledOut.includes("looser") ? "no looser" : relation;
}

const byConcern = <Each extends Finding>(findings: readonly Each[]): Each[] =>
  HEADINGS.flatMap((heading) => findings.filter((finding) => headingOf(finding) === heading));

function summary(findings: readonly Finding[]): string {
  const counts = HEADINGS.map((heading) => [findings.filter((it) => headingOf(it) === heading).length, heading]);
  return counts.flatMap((count) => (count[0] ? count.join(" ") : [])).join(", ") || "nothing to compare";
}

function details({ examples, reason, rules }: Finding, kind: Change["kind"], code: Code): string[] {
  const going = (direction: string): string[] =>
    few(examples.filter((it) => it.direction === direction).map((it) => describeExample(it, kind, code)));
  return [
    ...going("looser"),
    ...going("stricter"),
    ...(reason ? [reason] : []),
    ...describeEdits("rules", rules, code),
  ];
}

const asItems = (lines: readonly string[]): Item[] => lines.map((text) => ({ text }));

function describeTools(tools: readonly ToolChange[], { code, strong }: Style): Item[] {
  const isQuiet = ({ relation, status, rules }: ToolChange): boolean =>
    relation === "equivalent" && !status && describeEdits("", rules, code).length === 0;
  const items = byConcern(tools.filter((tool) => !isQuiet(tool))).map((tool) => {
    const listing = tool.status ? ` (${tool.status === "added" ? "newly" : "no longer"} listed)` : "";
    return {
      text: `tool ${code(tool.name)}: ${strong(headingOf(tool))}${listing}`,
      below: asItems(details(tool, "agent", code)),
    };
  });
  const quiet = tools.filter(isQuiet).map(({ name }) => code(name));
  return [...items, ...asItems(quiet.length > 0 ? [`equivalent: ${few(quiet).join(", ")}`] : [])];
}

function describeChange(change: Change, style: Style): Item {
  const { kind, name, file, status, renamedFrom, tools, rules, repairs, replay } = change;
  const { code, strong } = style;
  const note = renamedFrom ? ` (renamed from ${code(renamedFrom)})` : status === "edited" ? "" : ` (${status})`;
  const defaults = asItems(rules?.changed.includes("default") ? [`${code("default")} changed`] : []);
  return {
    text: `${KINDS[kind]} ${code(name)} in ${code(file)}: ${strong(headingOf(change))}${note}`,
    below: [
      ...(tools ? [...defaults, ...describeTools(tools, style)] : asItems(details(change, kind, code))),
      ...asItems([...describeEdits("repair hints", repairs, code), ...(replay ? [describeReplay(replay)] : [])]),
    ],
  };
}

function blocksOf(changes: readonly Change[], style: Style, bullet: string): string[] {
  const lines = ({ text, below = [] }: Item): string[] => [
    bullet + text,
    ...below.flatMap(lines).map((it) => `  ${it}`),
  ];
  const shown = byConcern(changes.filter(({ status }) => status !== "unchanged"));
  return shown.map((change) => lines(describeChange(change, style)).join("\n"));
}

export const describeChanges = (changes: readonly Change[]): string =>
  `${[...blocksOf(changes, { code: clipped, strong: String }, ""), summary(changes)].join("\n\n")}\n`;

export function changesAsMarkdown(changes: readonly Change[]): string {
  const blocks = blocksOf(changes, { code: codeSpan, strong: (text) => `**${text}**` }, "- ");
  return `${[`### Policy diff: ${summary(changes)}\n`, ...blocks].join("\n")}\n`;
}
