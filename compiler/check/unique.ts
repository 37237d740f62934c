import type * as Syntax from "../../grammar/syntax.ts";
import { duplicateName } from "../diagnostics/names.ts";
import type { Scope } from "./scope.ts";

export function checkUnique(names: readonly Syntax.Name[], scope: Scope): void {
  const seen = new Map<string, Syntax.Name>();
  for (const name of names) {
    const first = seen.get(name.text);
    if (first) scope.report(duplicateName(name, first.span));
    else seen.set(name.text, name);
  }
}
