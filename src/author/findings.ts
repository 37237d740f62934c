import { isAbsolute, relative, sep } from "node:path";
import { Lines, type Position } from "../../compiler/diagnostics/position.ts";
import { renderDiagnostics, type Sources } from "../../compiler/diagnostics/render.ts";
import type { Diagnostic, Label, Span } from "../../grammar/diagnostic.ts";

export interface Findings {
  readonly diagnostics: readonly Diagnostic[];
  readonly sources: Sources;
}

export interface Location extends Position {
  readonly file: string;
  readonly endLine: number;
  readonly endColumn: number;
}

/** A path as the user would write it: relative to the current folder when it lies inside. */
export function shortPath(path: string): string {
  const short = isAbsolute(path) ? relative(".", path) : path;
  return short.startsWith(`..${sep}`) ? path : short;
}

/** Turns spans into lines and columns. */
export function locator(sources: Sources): (span: Span) => Location {
  const files = new Map<string, Lines>();
  return ({ file, start, end }) => {
    const lines = files.get(file) ?? new Lines(sources.get(file) ?? "");
    files.set(file, lines);
    const { line: endLine, column: endColumn } = lines.position(end);
    return { file: shortPath(file), ...lines.position(start), endLine, endColumn };
  };
}

/** Joins the findings for several files. A file that two of them import is reported once. */
export function mergeFindings(all: readonly Findings[]): Findings {
  const diagnostics = all.flatMap((findings) => findings.diagnostics);
  return {
    diagnostics: [...new Map(diagnostics.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()],
    sources: new Map(all.flatMap(({ sources }) => [...sources])),
  };
}

const shorten = (label: Label): Label => ({ ...label, span: { ...label.span, file: shortPath(label.span.file) } });

/** Prints findings with their source excerpts. */
export function printFindings({ diagnostics, sources }: Findings, stream: NodeJS.WriteStream): void {
  if (diagnostics.length === 0) return;
  const text = renderDiagnostics(
    diagnostics.map(({ labels: [first, ...rest], ...fields }) => ({
      ...fields,
      labels: [shorten(first), ...rest.map(shorten)],
    })),
    new Map([...sources].map(([path, source]) => [shortPath(path), source])),
    { color: stream.isTTY && stream.hasColors() },
  );
  stream.write(`${text}\n\n`);
}
