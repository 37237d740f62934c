import { type Hover, MarkupKind } from "vscode-languageserver-types";
import type { Tables } from "../../../compiler/check/tables.ts";
import { ANY } from "../../../compiler/shapes.ts";
import type * as Syntax from "../../../grammar/syntax.ts";
import { nodesAt } from "../../../grammar/walk.ts";
import { ANNOTATION_TERMS, definitionTerm, FUNCTION_TERMS, fieldsOf, methodsOf, type Term } from "./terms.ts";
import type { View } from "./workspace.ts";

const MAX_SIGNATURE_LINES = 30;

export function hover({ file, tables, locate }: View, offset: number): Hover | null {
  const [node, parent] = nodesAt(file, offset);
  const term = node && termOf(node, parent, tables);
  if (!node || !term) return null;
  const value = [codeBlock(term.signature ?? term.name), ...(term.doc ? [prose(term.doc)] : [])].join("\n\n");
  return { contents: { kind: MarkupKind.Markdown, value }, range: locate(node.span).range };
}

export function termOf(node: Syntax.AnyNode, parent: Syntax.AnyNode | undefined, tables: Tables): Term | undefined {
  const definition = tables.symbols.get(node);
  if (definition) {
    return definitionTerm(definition, tables, node.kind === "reference" ? tables.expressions.get(node) : undefined);
  }
  if (node.kind !== "name" || !parent) return undefined;
  return suppliedTerms(parent, tables).find(({ name }) => name === node.text);
}

/** What a name can stand for that no policy declares. */
function suppliedTerms(parent: Syntax.AnyNode, tables: Tables): readonly Term[] {
  if (parent.kind === "annotation") return ANNOTATION_TERMS;
  if (parent.kind === "call") return FUNCTION_TERMS;
  if (parent.kind !== "member" && parent.kind !== "method") return [];
  return (parent.kind === "member" ? fieldsOf : methodsOf)(tables.expressions.get(parent.of) ?? ANY, tables);
}

function codeBlock(code: string): string {
  const lines = code.split("\n");
  const shown = lines.length > MAX_SIGNATURE_LINES ? [...lines.slice(0, MAX_SIGNATURE_LINES), "  …"].join("\n") : code;
  let fence = "```";
  while (shown.includes(fence)) fence += "`";
  return `${fence}shield\n${shown}\n${fence}`;
}

/** A doc comment stays text, except for its `code`. */
const prose = (doc: string): string =>
  doc.replace(/(`[^`\n]+`)|[\\`*_<>[\]#&~|]/g, (text, code: string | undefined) => code ?? `\\${text}`);
