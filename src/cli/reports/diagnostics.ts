import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Diagnostic } from "../../../grammar/diagnostic.ts";
import { type Findings, type Location, locator } from "../../author/findings.ts";
import { version } from "../../system/version.ts";

type LocatedLabel = Location & { readonly text?: string | undefined };
type Located = Omit<Diagnostic, "labels" | "fix"> &
  Location & { readonly labels: readonly LocatedLabel[]; readonly fix?: LocatedLabel | undefined };

/** Each diagnostic with lines and columns in place of offsets; its own position is that of its first label. */
export function locateAll({ diagnostics, sources }: Findings): Located[] {
  const locate = locator(sources);
  return diagnostics.map(({ labels, fix, ...fields }) => ({
    ...fields,
    ...locate(labels[0].span),
    labels: labels.map(({ span, text }) => ({ ...locate(span), text })),
    fix: fix && { ...locate(fix.span), text: fix.text },
  }));
}

const withHelp = ({ message, help }: Located): string => (help ? `${message}\nhelp: ${help}` : message);

function sarifLocation({ file, line, column, endLine, endColumn, text }: LocatedLabel): object {
  const uri = isAbsolute(file) ? pathToFileURL(file).href : file.split(sep).map(encodeURIComponent).join("/");
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return { physicalLocation: { artifactLocation: { uri }, region }, message: text ? { text } : undefined };
}

/** SARIF 2.1.0, which code scanning services read. */
export function toSarif(diagnostics: readonly Located[]): object {
  const rules = [...new Set(diagnostics.map(({ code }) => code))].map((id) => ({ id }));
  const results = diagnostics.map((diagnostic) => ({
    ruleId: diagnostic.code,
    level: diagnostic.severity,
    message: { text: withHelp(diagnostic) },
    locations: diagnostic.labels.slice(0, 1).map(sarifLocation),
    relatedLocations: diagnostic.labels.slice(1).map((label, id) => ({ id, ...sarifLocation(label) })),
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "shieldlang", version, rules } }, columnKind: "utf16CodeUnits", results }],
  };
}

/** A GitHub Actions workflow command, which shows as an annotation on the pull request. */
export function toAnnotation(diagnostic: Located): string {
  const { severity, code, file, line, column, endLine, endColumn } = diagnostic;
  const properties = Object.entries({ file, line, col: column, endLine, endColumn, title: code })
    .map(([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`)
    .join(",");
  return `::${severity} ${properties}::${withHelp(diagnostic).replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}
