import { unused } from "../diagnostics/names.ts";
import { NOUNS } from "./global.ts";
import { EXPORTED, type Module } from "./module.ts";

export function reportUnused({ entries, lets, syntax, compilation }: Module): void {
  // A file with no policy of its own is a library, whose declarations are there to be imported.
  const isLibrary = !syntax.declarations.some(({ kind }) => kind === "ruleset" || kind === "commands");
  for (const { name, global, imported, used } of entries.values()) {
    if (used || !global || name.text.startsWith("_") || isLibrary) continue;
    if (imported) compilation.report(unused(name.text, "import", name.span));
    else if (!EXPORTED.includes(global.node.kind))
      compilation.report(unused(name.text, NOUNS[global.node.kind], name.span));
  }
  for (const { name, span, used } of lets) {
    if (!used && span && !name.startsWith("_")) compilation.report(unused(name, "value", span));
  }
}
