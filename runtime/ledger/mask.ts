import type { Json } from "../json.ts";
import { type SecretPattern, secretField, secretPatterns } from "./secret-patterns.ts";

type Range = readonly [start: number, end: number];

const MASK = "***";

let patterns: readonly SecretPattern[] | undefined;
let fieldPatterns: readonly SecretPattern[] | undefined;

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

/** Masks every string, and the whole of one that is under a name such as `password`. */
export function maskJson(value: Json, name = ""): Json {
  fieldPatterns ??= [secretField()];
  if (typeof value === "string") return search(name, fieldPatterns).length > 0 ? MASK : maskSecrets(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskJson(item, name));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskJson(item, key)]));
}

/** A stand-in of the same length that reads as one bare shell word. A script or a header is left to be read by itself. */
function outline(word: string, previous = ""): string {
  const isScript = /^-[a-z]*c$/.test(previous) && /[\s;&|]/.test(word);
  const plain = isScript || /^[\w-]+: /.test(word) ? "" : word.replace(/[\s'"`$;&|<>()].*/s, "");
  return plain.padEnd(word.length, "_");
}

function findSecrets(text: string): Range[] {
  patterns ??= secretPatterns();
  return search(text, patterns);
}

function search(text: string, among: readonly SecretPattern[]): Range[] {
  const lowerCase = text.toLowerCase();
  const ranges: Range[] = [];
  for (const pattern of among) {
    if (!pattern.hints.some((hint) => lowerCase.includes(hint))) continue;
    pattern.compiled ??= new RegExp(pattern.source, pattern.flags);
    for (const { 0: whole, 1: lead = "", index } of text.matchAll(pattern.compiled)) {
      ranges.push([index + lead.length, index + whole.length]);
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
