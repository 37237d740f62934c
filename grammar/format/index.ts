import { builders, printer } from "prettier/doc";
import { type Parsed, parse } from "../parse.ts";
import type * as Syntax from "../syntax.ts";
import { Cursor, type Doc } from "./cursor.ts";
import { printStatement } from "./declarations.ts";

const LAYOUT = { printWidth: 120, tabWidth: 2, useTabs: false };

interface Formatted extends Parsed {
  /** The text as it was saved, if it has syntax errors. */
  readonly formatted: string;
}

/** Lays a file out in the one style. It keeps the line ends of its first line, and a byte order mark. */
export function format(path: string, saved: string): Formatted {
  const parsed = parse(path, saved);
  if (parsed.problems.length > 0) return { ...parsed, formatted: saved };
  const printed = printer.printDocToString(printFile(parsed.file), LAYOUT).formatted.trim();
  const mark = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lineEnd = /\r?\n/.exec(saved)?.[0] ?? "\n";
  return { ...parsed, formatted: mark + (printed && `${printed}\n`.replaceAll("\n", lineEnd)) };
}

function printFile({ text, declarations }: Syntax.SourceFile): Doc {
  const cursor = new Cursor(text);
  const printed = declarations.map((node, index) => {
    const previous = declarations[index - 1] ?? node;
    const standsApart = hasBody(node) || hasBody(previous) || (previous.kind === "import" && node.kind !== "import");
    return [cursor.gap(builders.hardline, standsApart ? "always" : "kept"), printStatement(node, cursor)];
  });
  return [printed, cursor.lastComments() ?? "", builders.hardline];
}

function hasBody(node: Syntax.Declaration): boolean {
  if (node.kind === "contract") return node.body.kind === "object-type";
  return "members" in node || "clauses" in node || "steps" in node;
}
