import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { serviceFor } from "../../src/author/lsp/service.ts";
import { scratch } from "../support/index.ts";
import { CURSOR, Editor } from "./editor.ts";

const documentOf = (text: string) => TextDocument.create("", "", 0, text);

function at(marked: string, files = {}) {
  const text = marked.replace(CURSOR, "");
  const position = documentOf(text).positionAt(marked.indexOf(CURSOR));
  return { text, position, service: serviceFor(text, { files }) };
}

/** Each `%` stands for the name: `old` before, and `fresh` after. */
function expectRenamed(marked: string, files: Record<string, string> = {}) {
  const spell = (name: string) =>
    Object.fromEntries(
      Object.entries({ "policy.shield": marked, ...files }).map(([path, text]) => [path, text.replaceAll("%", name)]),
    );
  const { "policy.shield": main, ...others } = spell("old");
  const { service, position } = at(main, others);
  expect(service.diagnostics().filter(({ severity }) => severity === 1)).toEqual([]);
  const { changes = {} } = service.rename(position, "fresh");
  for (const [path, text] of Object.entries(spell("old"))) {
    const after = TextDocument.applyEdits(documentOf(text.replace(CURSOR, "")), changes[path] ?? []);
    expect(after).toBe(spell("fresh")[path].replace(CURSOR, ""));
  }
}

test.each([
  'const A = % + 1\r\nconst ‸% = 1 fn f(old) = old ruleset r(p) { rule old { require p.old > % else "{%} old" } }',
  "ruleset r(p) { let % = p.a rule a { require ‸%.all(old => old > 1) } }",
  'contract C { ‸%?: int } contract D { old: int } ruleset r(c: C, d: D) { rule a { require (c.% ?? c["%"] ?? 0) > d.old } } test "t" { expect r({ %: 1 }, { old: 1 }).valid }',
  'contract C { ‸%: int } agent a { tool t(c: C) {} } test "t" { let c = { %: 1 } expect a([{ tool: "t", arguments: c, result: { old: 1, b: 2 } }]).valid }',
  'contract ‸% { a: int } ruleset r(c: %) {} test "t" { expect r({}).failed == ["%"] }',
  'ruleset a(p) { rule ‸% { deny } } ruleset b(p) { include a(p) rule old { deny } } test "t" { expect b({}).failed == ["a.%", "old"] }',
  'ruleset ‸%(p) { rule x { deny } } ruleset b(p) { include %(p) } test "t" { expect "%.x" in b({}).failed }',
  'commands a { rule % { when cmd.is("old") deny } } commands b extends a { disable ‸% }',
])("rename: %s", (marked) => expectRenamed(marked));

const AGENT = (tool: string, mark: string) => `fn seen() = len(session.calls("${tool}")) > 0
  agent base { tool ${tool}, b { marks ${mark} } }`;
const HEIR = (tool: string, mark: string) => `import { base, seen } from "./policy.shield"
  agent a extends base { tool "${tool}"(c) { rule r { when session.marked("${mark}") require seen() and session.tool == "${tool}" and c.x == "old" } } }
  test "t" { expect a([{ tool: "${tool}" }]).valid }`;

test("a tool and a mark are renamed in strings, heirs and tests", () => {
  expectRenamed(AGENT("%", "old").replace("tool %", "tool ‸%"), { "a.shield": HEIR("%", "old") });
  expectRenamed(AGENT("old", "‸%"), { "a.shield": HEIR("old", "%") });
});

test("a rename crosses files, and keeps an alias", () => {
  const files = {
    "lib/a.shield": "const % = 1",
    "b.shield": 'import { % as limit } from "./lib/a.shield" const B = limit',
    "c.shield": "const old = 2",
  };
  expectRenamed('import { % } from "./lib/a.shield" const C = ‸%', files);
  expectRenamed('import { standard as % } from "shieldlang/rulesets/commands.shield" commands c extends ‸% {}');
});

test("the short form of an entry is spelt out", () => {
  const { service, position, text } = at("fn f(‸a) = { a }");
  expect(
    TextDocument.applyEdits(documentOf(text), service.rename(position, "b").changes?.["policy.shield"] ?? []),
  ).toBe("fn f(b) = { a: b }");
});

test.each([
  ["const ‸A = 1 const b = 2", "b", "used twice"],
  ["const ‸A = 1 fn f(b) = A + b", "b", "already means"],
  ["const b = 1 fn f(‸a) = a + b", "b", "already means"],
  ["fn ‸f(a) = 1 fn g(a) = len(a)", "len", "already means"],
  ["const ‸A = 1", "when", "would be an error"],
  ["const ‸A = 1", "a b", "only ASCII"],
  ["fn f(a) = ‸len(a)", "b", "Only a name"],
  ["const ‸A = 1\nfn f(a) = a && A", "b", "syntax error"],
  ["contract C { ‸a?: int } fn f(c) = has(c.a)", "b", "Give its owner a type"],
  ['import { ‸standard } from "shieldlang/rulesets/commands.shield"', "b", "installed package"],
])("%s cannot become %s", (marked, name, why) => {
  const { service, position } = at(marked);
  expect(() => service.rename(position, name)).toThrow(why);
});

test.each([
  ["fn f(a: int, b: { x: int, y: int }) = a\nconst C = f(1, ‸)", "b: { x: int, y: int }"],
  ["fn f(a, b) = a\nconst C = f([1, 2‸], 3)", "a"],
  ["fn f(a, b) = a\nconst C = f(abs(1)‸, 3)", "a"],
  ['ruleset r(p) {\n  rule a {\n    require p.a.replace("a, b", ‸\n  }\n}', "replacement: string"],
  ["ruleset r(p, s) {}\nruleset q(p) { include r(‸", "p"],
  ['agent a { tool t { rule r { require len(session.calls("t", "t", ‸)) > 0 } } }', "...tools: string | list"],
  ["const C = abs(1)‸", undefined],
])("signature help: %s", (marked, parameter) => {
  const { service, position } = at(marked);
  const { signatures: [signature] = [], activeParameter = 0 } = service.signature(position) ?? {};
  expect(signature?.label.slice(...signature.parameters[activeParameter].label)).toBe(parameter);
});

test("the outline nests members", () => {
  const text = 'contract C { a: { b: int } } agent g { tool x, "y*" { after { rule r { deny } } } } test "" {}';
  const outline = (symbols) => symbols.map(({ name, children }) => `${name}(${outline(children)})`).join(" ");
  expect(outline(serviceFor(text).symbols())).toBe('C(a(b())) g(x, y*(r())) ""()');
});

test.each([
  ['import { A, ‸B } from "./a.shield" ruleset r(p) { rule a { require p == A } }', "import { A } from"],
  ['import { ‸A, B } from "./a.shield" ruleset r(p) { rule a { require p == B } }', "import { B } from"],
  ["const ‸A = 1 ruleset r(p) {}", "const _A ="],
  ["ruleset r(p) { rule a { require ‸count(p) > 1 } }", "len(p)"],
])("quick fix: %s", (marked, fixed) => {
  const { service, position, text } = at(marked, { "a.shield": "const A = 1 const B = 2" });
  const [fix] = service.fixes({ start: position, end: position });
  const after = TextDocument.applyEdits(documentOf(text), fix.edit?.changes?.["policy.shield"] ?? []);
  expect(after).toContain(fixed);
});

test("the server looks in files that are not open", async () => {
  const editor = await Editor.start(
    scratch({ "deep/user.shield": 'import { shared } from "../main.shield"\nconst C = shared(1)' }),
  );
  expect(await editor.open("main.shield", "fn shared(a) = a\nruleset r(p) {}")).toEqual([]);
  const position = { line: 0, character: 4 };
  const found = await editor.request("references", "main.shield", { position, context: { includeDeclaration: false } });
  expect(found).toMatchObject(
    [0, 1].map((line) => ({ uri: editor.uri("deep/user.shield"), range: { start: { line } } })),
  );
  expect(await editor.rpc.sendRequest("workspace/symbol", { query: "c" })).toMatchObject([{ name: "C" }]);
  await expect(editor.request("rename", "main.shield", { position, newName: "r" })).rejects.toThrow(/^In main.shield/);
});
