import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import type { Hover, Location, MarkupContent, Position, TextEdit } from "vscode-languageserver";
import { SHIELD, scratch, standInEnv } from "../support/index.ts";
import { Editor } from "./editor.ts";

const at = (line: number, character: number): Position => ({ line, character });
const LIBRARY = "/// What is <b>ordered</b>, as `a_b`.\ncontract Order {\n  /// In cents.\n  total: int @min(0)\n}\n";
const IMPORT = 'import { Order } from "./lib.shield"\n';
const rule = (text: string): string => `${IMPORT}ruleset r(p: Order) { rule a { require ${text} } }\n`;

describe("diagnostics", () => {
  test("follow each edit, and end when the file is closed", async () => {
    const editor = await Editor.start(scratch({ "lib.shield": LIBRARY }));
    const [typo] = await editor.open("a.shield", rule("p.totl > 0"));
    expect(typo).toMatchObject({ severity: 1, code: "unknown-field", range: { start: at(1, 41), end: at(1, 45) } });
    expect(typo?.message).toMatch(/help: .*`total`/);
    expect(await editor.replace("a.shield", at(1, 44), at(1, 44), "a")).toEqual([]);
    expect(await editor.replace("a.shield", at(1, 49), at(1, 50), "")).toHaveLength(1);
    expect(await editor.close("a.shield")).toEqual([]);
  });

  test("count columns as the editor does", async () => {
    const editor = await Editor.start(scratch());
    const found = await editor.open("untitled:1", '\uFEFFconst A = ["😀", x]\r\n\r\nconst B = y\r\n');
    expect(found.map(({ range }) => range.start)).toEqual([at(0, 18), at(2, 10)]);
  });

  test("use an import's unsaved text while it is open, under any of its names", async () => {
    const folder = scratch({ "lib.shield": LIBRARY });
    symlinkSync("lib.shield", join(folder, "link.shield"));
    const editor = await Editor.start(folder);
    expect(await editor.open("a.shield", rule("p.cents > 0"))).toHaveLength(1);
    await editor.open("link.shield", LIBRARY);
    void editor.replace("link.shield", at(3, 2), at(3, 7), "cents");
    expect(await editor.diagnostics("a.shield")).toEqual([]);
    void editor.close("link.shield");
    expect(await editor.diagnostics("a.shield")).toHaveLength(1);
  });

  test("find an import that was never saved", async () => {
    const editor = await Editor.start(scratch());
    expect(await editor.open("a.shield", rule("p.total > 0"))).toMatchObject([{ code: "unresolved-import" }]);
    void editor.open("lib.shield", LIBRARY);
    expect(await editor.diagnostics("a.shield")).toEqual([]);
  });

  test("show an error in another file at the import, until that file changes", async () => {
    const folder = scratch({
      "lib.shield": `import { A } from "./deep.shield"\n${LIBRARY}`,
      "deep.shield": "const A = b",
    });
    const editor = await Editor.start(folder, { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } });
    const registration = new Promise((resolve) => editor.rpc.onRequest("client/registerCapability", resolve));
    void editor.rpc.sendNotification("initialized", {});
    expect(await registration).toMatchObject({ registrations: [{ method: "workspace/didChangeWatchedFiles" }] });
    expect(await editor.open("a.shield", rule("p.total > 0"))).toMatchObject([
      { range: { start: at(0, 22) }, relatedInformation: [{ location: { uri: editor.uri("deep.shield") } }] },
    ]);
    writeFileSync(join(folder, "deep.shield"), "const A = 1");
    void editor.rpc.sendNotification("workspace/didChangeWatchedFiles", { changes: [] });
    expect(await editor.diagnostics("a.shield")).toEqual([]);
  });
});

describe("at the cursor", async () => {
  const schema = '{ "type": "object", "properties": { "n": { "type": "integer", "description": "A count." } } }';
  const editor = await Editor.start(scratch({ "lib.shield": LIBRARY, "s.json": schema }));
  const shown = (code: string, doc?: string): string => `\`\`\`shield\n${code}\n\`\`\`${doc ? `\n\n${doc}` : ""}`;

  test.each([
    [rule("p.to‸tal > 0"), shown("total: int @min(0)", "In cents.")],
    [rule("‸p.total > 0"), shown("p: Order")],
    [rule("p.total > 0").replace("p: Or", "p: Or‸"), "}\n```\n\nWhat is \\<b\\>ordered\\</b\\>, as `a_b`."],
    [rule("rou‸nd(1) > 0"), "round(x: number, places?: number): number"],
    [rule('"a".spl‸it("b") == []'), "split(separator: string): string[]"],
    [rule("[1].al‸l(x => true)"), "all(item => bool): bool"],
    ["fn ha‸lf(x: number) = x / 2", shown("fn half(x: number): number")],
    ["fn f(x: string | int) = x is string and ‸x == 1", shown("x: string")],
    [
      'test "t" { let ‸a = [{ "b c": [1, "x"], d: { e: { f: 1 } } }] }',
      '{ "b c": (number | string)[], d: { e: { … } } }[]',
    ],
    ["const ‸A = `a\n` const B = 1", shown("const A = `a\n`")],
    ['const ‸A = "```"', '````shield\nconst A = "```"\n````'],
    ["contract A { a: int @mi‸n(1) }", shown("@min(0)", "The smallest number allowed.")],
    ['contract A from "./s.json" fn f(a: A) = a.‸n', shown("n?: int", "A count.")],
    ["commands a {} commands ‸b extends a {}", shown("commands b extends a")],
    ["commands c { rule a { when cmd.en‸v == {} deny } }", "env: map<string>"],
    ['commands c { rule a { when cmd.fl‸ag("-f") deny } }', "flag(...texts: string | list): bool"],
  ])("hover: %j", async (text, expected) => {
    expect(((await editor.ask<Hover>("hover", text)).contents as MarkupContent).value).toContain(expected);
  });

  test.each([
    [rule("p.to‸tal > 0"), "lib.shield", at(3, 2)],
    [rule('false else "{‸p.total}"'), "main.shield", at(1, 10)],
    [IMPORT.replace("Order", "Ord‸er"), "lib.shield", at(1, 9)],
    [IMPORT.replace("lib", "l‸ib"), "lib.shield", at(0, 0)],
    ['contract A from "./s‸.json"', "s.json", at(0, 0)],
    ["const x = [1].map(x => ‸x)", "main.shield", at(0, 18)],
  ])("definition: %j", async (text, name, start) => {
    expect(await editor.ask("definition", text)).toMatchObject({ uri: editor.uri(name), range: { start } });
  });

  test.each(["hover", "definition"])("%s is empty where there is no name", async (method) => {
    expect(await editor.ask(method, "const A = ‸1")).toBeNull();
    expect(await editor.ask(method, "// ‸A")).toBeNull();
    expect(await editor.request(method, "unopened.shield", { position: at(0, 0) })).toBeNull();
  });

  test.each([
    ["const A=1\r\n", [{ range: { start: at(0, 0), end: at(1, 0) }, newText: "const A = 1\r\n" }]],
    ["const A = 1\n", []],
    ["const A=", []],
  ])("formatting: %j", async (text, edits) => {
    expect(await editor.ask<TextEdit[]>("formatting", text)).toEqual(edits);
  });
});

test("the command serves an editor from start to exit", async () => {
  const cwd = scratch();
  const server = spawn(process.execPath, [SHIELD, "lsp", "--stdio"], { cwd, env: standInEnv() });
  const exit = once(server, "exit");
  const editor = new Editor(cwd, server.stdout, server.stdin);
  expect(await editor.initialize()).toMatchObject({ capabilities: { hoverProvider: true } });
  const text = 'import { stan‸dard } from "shieldlang/rulesets/commands.shield"';
  const { uri, range } = await editor.ask<Location>("definition", text);
  expect(readFileSync(fileURLToPath(uri), "utf8").split("\n")[range.start.line]).toMatch(/^commands standard/);
  await editor.rpc.sendRequest("shutdown");
  await editor.rpc.sendNotification("exit");
  expect(await exit).toEqual([0, null]);
});
