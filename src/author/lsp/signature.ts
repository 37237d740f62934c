import type { SignatureHelp } from "vscode-languageserver-types";
import { endOf, tokenize } from "../../../grammar/lexer.ts";
import { nodesAt } from "../../../grammar/walk.ts";
import { termOf } from "./hover.ts";
import type { View } from "./workspace.ts";

type Range = [start: number, end: number];

/** The parts between the commas of a text's first round brackets, and whether those are closed. */
function bracketed(text: string): { parts: Range[]; isClosed: boolean } {
  const parts: Range[] = [];
  let depth = 0;
  for (const token of tokenize(text).tokens) {
    const { image } = token;
    if (depth === 0 && image !== "(") continue;
    if (/^[)\]}]$/.test(image) && --depth === 0) return { parts, isClosed: true };
    const last = parts.at(-1);
    if (!last || (depth === 1 && image === ",")) parts.push([endOf(token), endOf(token)]);
    else parts[parts.length - 1] = [last[0] === last[1] ? token.startOffset : last[0], endOf(token)];
    if (/^[([{]$/.test(image)) depth++;
  }
  return { parts, isClosed: false };
}

/** The innermost call whose brackets are open at an offset. */
export function signatureAt({ file, tables }: View, offset: number): SignatureHelp | null {
  for (const node of nodesAt(file, offset)) {
    if (!("args" in node && "name" in node)) continue;
    const given = bracketed(file.text.slice(node.name.span.end, offset));
    const term = given.parts.length > 0 && !given.isClosed ? termOf(node.name, node, tables) : undefined;
    if (!term?.signature?.includes(`${term.name}(`)) continue;
    const { signature: label, doc: documentation } = term;
    const parameters = bracketed(label).parts.flatMap((range) => (range[0] < range[1] ? { label: range } : []));
    const most = label.includes("...") ? parameters.length - 1 : Infinity;
    const activeParameter = Math.min(given.parts.length - 1, most);
    return { signatures: [{ label, documentation, parameters }], activeSignature: 0, activeParameter };
  }
  return null;
}
