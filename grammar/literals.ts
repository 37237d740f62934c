import type { Span } from "./diagnostic.ts";
import type { Report } from "./problem.ts";

const MILLISECONDS = new Map([
  ["ms", 1],
  ["s", 1000],
  ["min", 60_000],
  ["m", 60_000],
  ["h", 3_600_000],
  ["d", 86_400_000],
]);

/** In the largest unit that leaves a whole number. */
export function writeDuration(milliseconds: number): string {
  const [unit, size] = [...MILLISECONDS].findLast(([, each]) => milliseconds % each === 0) ?? ["ms", 1];
  return `${milliseconds / size}${unit}`;
}

/** A number, or a duration in milliseconds. */
export function readNumber(image: string, span: Span, report: Report): number {
  const [, digits = "", unit = ""] = /^([\d.]+(?:[eE][+-]?\d+)?)(.*)$/.exec(image.replaceAll("_", "")) ?? [];
  // Rounding undoes the binary error of the product: 1.1h is 3960000.
  const value = unit ? Number((Number(digits) * (MILLISECONDS.get(unit) ?? NaN)).toPrecision(15)) : Number(digits);
  if (Number.isFinite(value)) return value;
  report({ kind: "number", span, text: image });
  return 0;
}

/** The text between a string's quotes, still escaped. */
export interface Quoted {
  readonly text: string;
  readonly raw: boolean;
  readonly span: Span;
}

export function unquote(image: string, span: Span, report: Report): Quoted {
  const quote = image.charAt(0);
  const raw = quote === "`";
  const closed = image.length > 1 && image.endsWith(quote) && (raw || !endsEscaped(image));
  if (!closed) report({ kind: "unclosed", span: { ...span, end: span.start + 1 }, opener: quote });
  const text = image.slice(1, closed ? -1 : undefined);
  return { text, raw, span: { file: span.file, start: span.start + 1, end: span.start + 1 + text.length } };
}

function endsEscaped(image: string): boolean {
  let backslashes = 0;
  while (image.at(-2 - backslashes) === "\\") backslashes++;
  return backslashes % 2 === 1;
}

/** Decodes the text from `from` up to `to`. */
export function decode({ text, raw, span }: Quoted, report: Report, from = 0, to = text.length): string {
  const piece = text.slice(from, to);
  if (raw || !piece.includes("\\")) return piece;
  return piece.replace(/\\(?:(["\\/bfnrt]|u[\da-fA-F]{4})|.?)/gu, (sequence, known: string | undefined, at: number) => {
    if (known) return JSON.parse(`"${sequence}"`);
    const start = span.start + from + at;
    report({ kind: "escape", span: { file: span.file, start, end: start + sequence.length }, text: sequence });
    return sequence;
  });
}

/** Splits a message into decoded text and the spans of its `{…}` holes, braces included. */
export function splitMessage(quoted: Quoted, report: Report): (string | Span)[] {
  const { text, span } = quoted;
  const parts: (string | Span)[] = [];
  let literal = "";
  let from = 0;
  const braces = /\{\{|\}\}|\{/g;
  for (let brace = braces.exec(text); brace; brace = braces.exec(text)) {
    literal += decode(quoted, report, from, brace.index);
    if (brace[0] === "{") {
      const start = span.start + brace.index;
      const end = holeEnd(text, brace.index);
      if (end === undefined) {
        report({ kind: "unclosed", span: { file: span.file, start, end: start + 1 }, opener: "{" });
        return parts;
      }
      parts.push(literal, { file: span.file, start, end: span.start + end });
      literal = "";
      braces.lastIndex = end;
    } else {
      literal += brace[0].charAt(0);
    }
    from = braces.lastIndex;
  }
  parts.push(literal + decode(quoted, report, from));
  return parts.filter((part) => part !== "");
}

function holeEnd(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    if (text[at] === "`") inString = !inString;
    else if (!inString && text[at] === "{") depth++;
    else if (!inString && text[at] === "}" && --depth === 0) return at + 1;
  }
  return undefined;
}
