import type { Location } from "vscode-languageserver-types";
import { nodesAt } from "../../../grammar/walk.ts";
import type { View } from "./workspace.ts";

/** Where the name at an offset is declared, or the start of the file that a path there names. */
export function definition({ file, tables, imports, locate }: View, offset: number): Location | null {
  const [node] = nodesAt(file, offset);
  const target = node?.kind === "literal" && typeof node.value === "string" ? imports.get(node.value) : undefined;
  const span = target ? { file: target, start: 0, end: 0 } : node && tables.symbols.get(node)?.span;
  return span ? locate(span) : null;
}
