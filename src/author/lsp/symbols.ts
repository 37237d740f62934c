import { type DocumentSymbol, SymbolKind, type WorkspaceSymbol } from "vscode-languageserver-types";
import type * as Syntax from "../../../grammar/syntax.ts";
import { childrenOf } from "../../../grammar/walk.ts";
import type { View } from "./workspace.ts";

const KINDS: Readonly<Partial<Record<Syntax.AnyNode["kind"], SymbolKind>>> = {
  const: SymbolKind.Constant,
  fn: SymbolKind.Function,
  extern: SymbolKind.Function,
  type: SymbolKind.Struct,
  contract: SymbolKind.Struct,
  field: SymbolKind.Field,
  ruleset: SymbolKind.Module,
  commands: SymbolKind.Module,
  agent: SymbolKind.Module,
  tool: SymbolKind.Interface,
  program: SymbolKind.Interface,
  rule: SymbolKind.Method,
  let: SymbolKind.Variable,
  test: SymbolKind.Event,
};

function namesOf(node: Syntax.AnyNode): readonly Pick<Syntax.Name, "text" | "span">[] {
  if (node.kind === "test") return [{ text: node.title.value, span: node.title.span }];
  if (node.kind === "tool" || node.kind === "program") return node.names;
  return "name" in node && typeof node.name === "object" ? [node.name] : [];
}

type Parsed = Pick<View, "file" | "locate">;

/** The outline of a file. */
export function symbolsOf({ file, locate }: Parsed): DocumentSymbol[] {
  const within = (node: Syntax.AnyNode): DocumentSymbol[] => {
    const children = childrenOf(node).flatMap(within);
    const kind = KINDS[node.kind];
    const names = namesOf(node);
    if (!kind || !names[0]) return children;
    // Editors refuse a blank name.
    const name = names.map(({ text }) => text.trim() || '""').join(", ");
    const [range, selectionRange] = [locate(node.span).range, locate(names[0].span).range];
    return [{ name, detail: node.kind, kind, range, selectionRange, children }];
  };
  return file.declarations.flatMap(within);
}

/** The symbols of several files whose names have the query in them. */
export function searchSymbols(files: readonly Parsed[], query: string): WorkspaceSymbol[] {
  return files.flatMap((parsed) => {
    const { uri } = parsed.locate({ file: parsed.file.path, start: 0, end: 0 });
    const flatten = (
      { name, kind, selectionRange: range, children = [] }: DocumentSymbol,
      containerName?: string,
    ): WorkspaceSymbol[] => [
      { name, kind, containerName, location: { uri, range } },
      ...children.flatMap((child) => flatten(child, name)),
    ];
    return symbolsOf(parsed)
      .flatMap((symbol) => flatten(symbol))
      .filter(({ name, kind }) => kind !== SymbolKind.Variable && name.toLowerCase().includes(query.toLowerCase()));
  });
}
