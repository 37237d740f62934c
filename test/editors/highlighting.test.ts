import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { tokenize } from "../../grammar/lexer.ts";
import { Keyword, RegexLiteral, StringLiteral } from "../../grammar/tokens.ts";
import { SHIPPED } from "../../src/system/shipped.ts";
import { ROOT } from "../support/index.ts";

const read = (path: string): string => readFileSync(join(ROOT, path), "utf8");
const source = read("editors/vscode/syntaxes/shield.tmLanguage.json");
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(source),
});
const grammar = (await registry.loadGrammar("source.shield")) as textmate.IGrammar;

/** The scopes of each character, as VS Code's own tokenizer gives them. */
function scopesIn(text: string): string[][] {
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const scopesAt = (at: number): string[] => tokens.findLast(({ startIndex }) => startIndex <= at)?.scopes ?? [];
    return Array.from({ length: line.length + 1 }, (_, at) => scopesAt(at));
  });
}

test.each([
  ["/// ‸doc", "comment.line.documentation"],
  ["contract ‸Order {", "entity.name.type"],
  ["  ‸type?: string", "variable.other.property"],
  ["  ‸in: string", "variable.other.property"],
  ["require p.‸rule == 1", "variable.other.property"],
  ["require p.matches / 2 ‸/ 3", "keyword.operator"],
  ["require x matches /[/]‸a/i", "string.regexp"],
  ['a: string @pattern(/‸"/)', "string.regexp"],
  ['const ID = /‸"/i', "string.regexp"],
  ["x.find_all(/‸a/)", "string.regexp"],
  ["require ‸any {", "keyword.control"],
  ["a: int ‸@min(0)", "storage.modifier.annotation"],
  ["let wait = 15‸m", "constant.numeric"],
  ["[...‸rest]", "source"],
  ["require x.‸any(i => i)", "entity.name.function"],
  ["gate rule ‸first {", "entity.name.function"],
  ['else confirm "Over {p.‸total}"', "variable.other.property"],
  ['else "{{‸text}}"', "string.quoted.message"],
  ['else "{f({ a: 1 })} ‸text"', "string.quoted.message"],
  ['risk 60 network "Sends {‸len(x)}"', "entity.name.function"],
  ['const A = "{p.‸total} // text"', "string.quoted.double"],
  ['const A = "‸\\q"', "invalid.illegal.escape"],
  ['else "unclosed {a\n‸require', "keyword.control"],
  ["const A = `one\n‸rule`", "string.quoted.raw"],
  ["agent ‸desk(state) {", "entity.name.type"],
  ['  ‸tool "get_*" {', "storage.type"],
  ["  ‸gate include other(call)", "storage.type"],
  ["tool t { ‸marks untrusted }", "keyword.control"],
  ["  ‸after { fails when x }", "keyword.control"],
  ["  after { ‸fails when x }", "keyword.control"],
  ["    ‸trusts [a, b]", "keyword.control"],
  ['    redact /‸"/, secrets', "string.regexp"],
  ["require ‸redact / 2 / 3", "source"],
  ["{ ‸tool: 1 }", "variable.other.property"],
  ["  ‸mode strict", "keyword.control"],
  ["team(line, { ‸mode })", "source"],
])("%j is %s", (marked, scope) => {
  expect(scopesIn(marked.replace("‸", ""))[marked.indexOf("‸")]?.at(-1)).toBe(`${scope}.shield`);
});

test("the grammar knows every keyword", () => {
  expect(Object.keys(Keyword).filter((word) => !new RegExp(`\\b${word}\\b`).test(source))).toEqual([]);
});

const files = Object.entries({ ...SHIPPED, "every-form.shield": read("test/format/fixtures/every-form.shield") });

test.each(files.filter(([path]) => path.endsWith(".shield")))("%s has the lexer's strings and comments", (_, text) => {
  const scopes = scopesIn(text);
  const { tokens, comments } = tokenize(text);
  const has = (kind: string, offset: number): boolean => scopes[offset]?.some((each) => each.startsWith(kind)) === true;
  const wrong = tokens.filter(({ tokenType, startOffset }) => {
    const isText = tokenType === StringLiteral || tokenType === RegexLiteral;
    return has("string", startOffset) !== isText || has("comment", startOffset);
  });
  expect(
    [...wrong, ...comments.filter(({ startOffset }) => !has("comment", startOffset))].map(({ image }) => image),
  ).toEqual([]);
});
