import type { Diagnostic, Label } from "../../grammar/diagnostic.ts";
import { escapeControls } from "../../runtime/values/show.ts";
import { Lines } from "./position.ts";

/** The text of each file by path, as spans count it. */
export type Sources = ReadonlyMap<string, string>;

interface RenderOptions {
  readonly color?: boolean;
}

const STYLES = { error: "1;31", warning: "1;33", frame: "1;34", strong: "1" } as const;
type Paint = (style: keyof typeof STYLES, text: string) => string;

/** How much of a very long line is shown before the fault, and from it on. */
const BEFORE = 80;
const AFTER = 120;

/** Diagnostics for a terminal, each with its source excerpt. There is no final line break. */
export function renderDiagnostics(
  diagnostics: readonly Diagnostic[],
  sources: Sources,
  { color = false }: RenderOptions = {},
): string {
  const paint: Paint = (style, text) => (color ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  const files = new Map([...sources].map(([path, text]) => [path, new Lines(text)]));
  return diagnostics.map((diagnostic) => render(diagnostic, files, paint)).join("\n\n");
}

function render(diagnostic: Diagnostic, files: ReadonlyMap<string, Lines>, paint: Paint): string {
  const { severity, code, message, labels, help } = diagnostic;
  const placed = labels.map((label, index) => {
    const lines = files.get(label.span.file);
    const { line, column } = lines?.position(label.span.start) ?? { line: 1, column: 1 };
    return { label, primary: index === 0, line, column, source: lines?.line(line) };
  });
  const width = Math.max(...placed.map(({ line }) => String(line).length));
  const margin = (text: string, number = ""): string => paint("frame", `${number.padStart(width)}${text}`);
  const out = [`${paint(severity, `${severity}[${code}]`)}${paint("strong", `: ${escapeControls(message)}`)}`];
  for (const file of new Set(labels.map(({ span }) => span.file))) {
    const here = placed.filter(({ label }) => label.span.file === file);
    const arrow = here[0]?.primary ? "-->" : ":::";
    out.push(`${margin(arrow)} ${escapeControls(file)}:${here[0]?.line}:${here[0]?.column}`, margin(" |"));
    let last = { line: 0, text: "" };
    for (const { label, primary, line, column, source } of here.sort((a, b) => a.line - b.line)) {
      if (source === undefined) continue;
      const { text, indent, length } = excerpt(source, column - 1, label);
      if (last.line > 0 && line > last.line + 1) out.push(paint("frame", "..."));
      if (line !== last.line || text !== last.text) out.push(`${margin(" |", String(line))} ${text}`.trimEnd());
      const marks = `${(primary ? "^" : "-").repeat(length)} ${escapeControls(label.text ?? "")}`.trimEnd();
      out.push(`${margin(" |")} ${" ".repeat(indent)}${paint(primary ? severity : "frame", marks)}`);
      last = { line, text };
    }
  }
  if (help) out.push(`${margin(" =")} ${paint("strong", "help")}: ${escapeControls(help)}`);
  return out.join("\n");
}

/** The line as shown, and the columns to underline. A span over several lines is marked on its first. */
function excerpt(line: string, start: number, { span }: Label): { text: string; indent: number; length: number } {
  const stop = Math.min(line.length, start + AFTER);
  const end = Math.min(stop, start + span.end - span.start);
  const show = (from: number, to: number): string => escapeControls(line.slice(from, to).replaceAll("\t", "    "));
  const before = start > BEFORE ? `…${show(start - BEFORE, start)}` : show(0, start);
  const text = `${before}${show(start, stop)}${stop < line.length ? "…" : ""}`;
  return { text, indent: columns(before), length: Math.max(1, columns(show(start, end))) };
}

const WIDE = /[\p{Emoji_Presentation}\p{Script=Han}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60]/gu;

function columns(text: string): number {
  return [...text.replace(/\p{Mark}/gu, "").replace(WIDE, "  ")].length;
}
