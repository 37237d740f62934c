import type { Json } from "../json.ts";
import { isSecretField, type SecretPattern, secretPatterns } from "./secret-patterns.ts";
import { valueEnds, withoutQuotedOperators } from "./words.ts";

type Range = readonly [start: number, end: number];

const MASK = "***";

let patterns: readonly SecretPattern[] | undefined;

/** Replaces the credentials in a command line or a message with `***`. */
export function maskSecrets(text: string): string {
  return hide(text, findSecrets(text));
}

/** Masks each word, and the words that an earlier one marks as a credential, as in `--password x`. */
export function maskArgv(argv: readonly string[]): string[] {
  const line = argv.map((word, index) => outline(word, argv[index - 1])).join(" ");
  const ranges = findSecrets(line).sort(([a], [b]) => b - a);
  let offset = 0;
  return argv.map((word) => {
    const secrets = findSecrets(word);
    while ((ranges.at(-1)?.[0] ?? Infinity) <= offset + word.length) {
      const [start, end] = ranges.pop() as Range;
      secrets.push([start - offset, end - offset]);
    }
    offset += word.length + 1;
    return hide(word, secrets);
  });
}

/** Masks every string, and the whole of each one that is anywhere under a name such as `password`. */
export function maskJson(value: Json, isSecret = false): Json {
  if (typeof value === "string") return isSecret ? MASK : maskSecrets(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const isArgv = !isSecret && value.every((item) => typeof item === "string");
    return isArgv ? maskArgv(value) : value.map((item) => maskJson(item, isSecret));
  }
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, maskJson(item, isSecret || isSecretField(name))]),
  );
}

/** A stand-in of the same length that reads as one bare shell word. A script or a header is left to be read by itself. */
function outline(word: string, previous = ""): string {
  const isScript = /^-[a-z]*c$/.test(previous) && /[\s;&|]/.test(word);
  const plain = isScript || /^[\w-]+: /.test(word) ? "" : word.replace(/[\s'"`$;&|<>()].*/s, "");
  return plain.padEnd(word.length, "_");
}

function findSecrets(written: string): Range[] {
  // Tabs and continued lines are only spaces to a shell.
  const text = written.replaceAll("\\\n", "  ").replaceAll("\t", " ");
  patterns ??= secretPatterns();
  const lowerCase = text.toLowerCase();
  const ranges: Range[] = [];
  let endOfValue: ((start: number) => number) | undefined;
  for (const pattern of patterns) {
    if (!pattern.hints.some((hint) => lowerCase.includes(hint))) continue;
    pattern.compiled ??= new RegExp(pattern.source, pattern.flags);
    const searched = pattern.withinCommand ? withoutQuotedOperators(text) : text;
    let end = 0;
    for (const { 0: whole, 1: lead = "", index } of searched.matchAll(pattern.compiled)) {
      const start = index + lead.length;
      if (start < end) continue;
      endOfValue ??= valueEnds(text);
      end = whole === lead ? endOfValue(start) : index + whole.length;
      if (end > start) ranges.push([start, end]);
    }
  }
  return ranges;
}

function hide(text: string, ranges: Range[]): string {
  let masked = "";
  let shownFrom = 0;
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    if (start > shownFrom || masked === "") masked += text.slice(shownFrom, start) + MASK;
    shownFrom = Math.max(shownFrom, end);
  }
  return masked + text.slice(shownFrom);
}
