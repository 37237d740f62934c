import {
  type CodeAction,
  CodeActionKind,
  DiagnosticSeverity,
  type Diagnostic as Published,
  TextEdit,
} from "vscode-languageserver-types";
import { quote } from "../../../compiler/diagnostics/wording.ts";
import type { Diagnostic, Label, Span } from "../../../grammar/diagnostic.ts";
import type { View } from "./workspace.ts";

const SEVERITIES = { error: DiagnosticSeverity.Error, warning: DiagnosticSeverity.Warning } as const;

/** The document's own findings, and at each import the first error in the files behind it. */
export function diagnosticsOf(view: View): Published[] {
  const own: Diagnostic[] = [];
  const behind = new Map<string | undefined, Diagnostic>();
  for (const diagnostic of view.diagnostics) {
    const { file } = diagnostic.labels[0].span;
    const specifier = view.ledBy.get(file);
    if (file === view.file.path) own.push(diagnostic);
    else if (diagnostic.severity === "error" && !behind.has(specifier)) behind.set(specifier, diagnostic);
  }
  const atImports = [...behind].map(([specifier, { code, message, labels }]): Diagnostic => {
    const cause: Label = { span: labels[0].span, text: message };
    const text = `${JSON.stringify(specifier)} has an error: ${message}`;
    return { code, severity: "error", message: text, labels: [{ span: importSpan(view, specifier) }, cause] };
  });
  return [...atImports, ...own].map((diagnostic) => publish(diagnostic, view));
}

function importSpan({ file }: View, specifier: string | undefined): Span {
  const paths = file.declarations.flatMap((node) => (node.kind === "import" ? node.from : []));
  return paths.find(({ value }) => value === specifier)?.span ?? { file: file.path, start: 0, end: 0 };
}

function publish({ code, severity, message, help, labels: [first, ...others] }: Diagnostic, view: View): Published {
  return {
    source: "shield",
    code,
    severity: SEVERITIES[severity],
    range: view.locate(first.span).range,
    message: help ? `${message}\nhelp: ${help}` : message,
    relatedInformation: others.map(({ span, text = message }) => ({ location: view.locate(span), message: text })),
  };
}

/** The fixes for the diagnostics that touch a part of the document. */
export function fixesFor(view: View, from: number, to: number): CodeAction[] {
  return view.diagnostics.flatMap((diagnostic) => {
    const {
      fix,
      labels: [{ span }],
    } = diagnostic;
    if (!fix || span.file !== view.file.path || Math.max(span.end, fix.span.end) < from || to < fix.span.start)
      return [];
    const { uri, range } = view.locate(fix.span);
    const old = view.file.text.slice(fix.span.start, fix.span.end);
    return {
      title: fix.text ? `Change ${quote(old.trim())} to ${quote(fix.text.trim())}` : `Remove ${quote(old.trim())}`,
      kind: CodeActionKind.QuickFix,
      diagnostics: [publish(diagnostic, view)],
      isPreferred: true,
      edit: { changes: { [uri]: [TextEdit.replace(range, fix.text)] } },
    };
  });
}
