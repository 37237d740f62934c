// Joins the editor to the language server's logic.
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { indentService } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { activateHover, EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type {
  CompletionItem,
  Diagnostic,
  DiagnosticSeverity,
  MarkupContent,
  Position,
  Range,
  TextEdit,
} from "vscode-languageserver-types";
import type { Source } from "../../engine/engine.ts";
import { assistant } from "../runner.ts";
import { shieldLanguage } from "./highlight.ts";

export type Project = Omit<Source, "policy">;

const sourceOf = ({ path, files }: Project, doc: Text): Source => ({ path, files, policy: doc.toString() });

function positionAt(doc: Text, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

export function offsetAt(doc: Text, { line, character }: Position): number {
  const { from, to } = doc.line(Math.min(line + 1, doc.lines));
  return Math.min(from + character, to);
}

const spanOf = (doc: Text, { start, end }: Range) => ({ from: offsetAt(doc, start), to: offsetAt(doc, end) });

const ERROR: typeof DiagnosticSeverity.Error = 1;

export const isError = ({ severity }: Diagnostic): boolean => severity === ERROR;

export function showDiagnostics(view: EditorView, diagnostics: readonly Diagnostic[]): void {
  const shown = diagnostics.map((diagnostic) => ({
    ...spanOf(view.state.doc, diagnostic.range),
    severity: isError(diagnostic) ? ("error" as const) : ("warning" as const),
    message: String(diagnostic.message),
  }));
  view.dispatch(setDiagnostics(view.state, shown));
}

export function reveal(view: EditorView, offset: number): void {
  const anchor = Math.min(offset, view.state.doc.length);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}

async function complete(project: Project, context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[A-Za-z_]\w*|[.@"]/)) return null;
  const { doc } = context.state;
  const items = (await assistant.ask("complete", sourceOf(project, doc), positionAt(doc, context.pos)))?.answer;
  if (!items?.length) return null;
  const editOf = (item: CompletionItem) => item.textEdit as TextEdit;
  const startOf = (item: CompletionItem): number => offsetAt(doc, editOf(item).range.start);
  // An item that starts earlier also replaces the dot.
  const from = Math.max(...items.map(startOf));
  const options = items.map(
    (item): Completion => ({
      label: item.label,
      detail: item.detail?.startsWith(item.label) ? item.detail.slice(item.label.length) : item.detail,
      info: item.documentation as string | undefined,
      sortText: item.sortText,
      apply(view, _completion, _from, to) {
        const changes = { from: startOf(item), to, insert: editOf(item).newText };
        const selection = { anchor: changes.from + changes.insert.length };
        view.dispatch({ changes, selection, userEvent: "input.complete" });
      },
    }),
  );
  return { from, options, validFor: /^\w*$/ };
}

/** A hover is a fenced signature, then prose in which Markdown's signs are escaped. */
const HOVER = /^(`{3,})shield\n(.*?)\n\1(?:\n\n(.*))?$/s;

async function hover(project: Project, { state: { doc } }: EditorView, offset: number): Promise<Tooltip | null> {
  const found = (await assistant.ask("hover", sourceOf(project, doc), positionAt(doc, offset)))?.answer;
  if (!found?.range) return null;
  const [, , signature, prose = ""] = HOVER.exec((found.contents as MarkupContent).value) ?? [];
  const element = (tag: string, textContent = "") => Object.assign(document.createElement(tag), { textContent });
  const dom = Object.assign(element("div"), { className: "hover" });
  dom.append(element("pre", signature));
  const parts = prose.split(/(?<!\\)`([^`\n]+)`/);
  if (prose)
    dom.append(...parts.map((part, index) => (index % 2 ? element("code", part) : part.replace(/\\(.)/g, "$1"))));
  const { from, to } = spanOf(doc, found.range);
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
}

export async function format(project: Project, view: EditorView): Promise<void> {
  const { doc, selection } = view.state;
  const edits = (await assistant.ask("format", sourceOf(project, doc)))?.answer;
  if (!edits?.length || view.state.doc !== doc) return;
  const changes = view.state.changes(edits.map(({ range, newText }) => ({ ...spanOf(doc, range), insert: newText })));
  const anchor = offsetAt(changes.apply(doc), positionAt(doc, selection.main.head));
  view.dispatch({ changes, selection: { anchor }, scrollIntoView: true });
}

/** As the line before, a step further after an opening bracket, and a step less before a closing one. */
const indentation = indentService.of((context, offset) => {
  const { doc } = context.state;
  const end = Math.max(0, context.simulatedBreak === offset ? offset : offset - 1);
  const before = doc.sliceString(doc.lineAt(end).from, end);
  const opens = Number(/[{[(]\s*$/.test(before));
  const closes = Number(/^\s*[}\])]/.test(context.textAfterPos(offset)));
  return Math.max(0, before.search(/\S|$/) + (opens - closes) * context.unit);
});

export function languageFeatures(project: Project): Extension {
  const command = (act: (view: EditorView) => unknown) => (view: EditorView) => {
    act(view);
    return true;
  };
  return [
    shieldLanguage,
    indentation,
    closeBrackets(),
    autocompletion({ override: [(context) => complete(project, context)], icons: false }),
    hoverTooltip((view, offset) => hover(project, view, offset), { hideOnChange: true }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "Shift-Alt-f", run: command((view) => format(project, view)) },
      { key: "Mod-s", run: command((view) => format(project, view)) },
      { key: "Mod-i", run: command((view) => activateHover(view, view.state.selection.main.head, 1)) },
      ...closeBracketsKeymap,
      ...lintKeymap,
    ]),
  ];
}
