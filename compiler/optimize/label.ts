import { clip } from "../../runtime/values/show.ts";
import { printExpr, printField } from "../ir/print.ts";
import type { Declarations } from "../ir/program.ts";
import type { Node } from "./node.ts";

const MAX_LABEL = 300;

export const clipLabel = (text: string): string => clip(text, MAX_LABEL);

/** What a message calls a value. A path is spelled from its root, whatever `let` or parameter it went through. */
export function label(node: Node, declarations: Declarations): string {
  const spell = (each: Node): string => {
    if (each.alias) return spell(each.alias);
    if (each.kind === "input" || each.kind === "variable") return each.name;
    if (each.kind === "expect" || each.kind === "typed" || each.kind === "lookup") return spell(each.of);
    if (each.kind === "field") return printField(spell(each.of), each.name);
    if (each.kind === "sequence") return spell(each.result);
    if (each.kind === "literal") return JSON.stringify(each.value);
    return each.source ? printExpr(each.source, declarations) : "a value";
  };
  return clipLabel(spell(node));
}
