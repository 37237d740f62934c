import type { TextDocument } from "vscode-languageserver-textdocument";
import { type CompletionItem, CompletionItemKind, type Position, TextEdit } from "vscode-languageserver-types";
import type { Term } from "../terms.ts";
import { isBareName, keyText } from "../type-text.ts";
import { compilerCopy, type Workspace } from "../workspace.ts";
import { candidates } from "./candidates.ts";
import { draftAt } from "./draft.ts";

export function complete(workspace: Workspace, document: TextDocument, cursor: Position): CompletionItem[] {
  const copy = compilerCopy(document);
  const draft = draftAt(copy.getText(), copy.offsetAt(cursor));
  if (!draft) return [];
  const view = workspace.draft(document, draft.text);
  const start = copy.positionAt(draft.start);

  const insertion = ({ name, kind }: Term): Pick<CompletionItem, "textEdit" | "filterText"> => {
    const replace = (text: string, from = start): TextEdit => TextEdit.replace({ start: from, end: cursor }, text);
    if (draft.quoted) return { textEdit: replace(JSON.stringify(name).slice(1, -1)) };
    if (kind !== CompletionItemKind.Field || isBareName(name)) return { textEdit: replace(name) };
    if (draft.text[draft.start - 1] !== ".") return { textEdit: replace(keyText(name)) };
    // A name that needs quotes takes brackets in place of the dot.
    const dot = { line: start.line, character: start.character - 1 };
    return { textEdit: replace(`[${keyText(name)}]`, dot), filterText: `.${name}` };
  };

  // The options of a union may have fields of the same name.
  const terms = new Map(candidates(view, draft).map((term) => [`${term.kind} ${term.name}`, term]));
  return [...terms.values()].map((term, index) => ({
    label: term.name,
    kind: term.kind,
    detail: term.signature?.split("\n", 1)[0],
    documentation: term.doc,
    sortText: String(index).padStart(5, "0"),
    ...insertion(term),
  }));
}
