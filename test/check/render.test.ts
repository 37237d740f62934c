import { expect, test } from "vitest";
import { CompileError } from "../../compiler/diagnostics/compile-error.ts";
import { renderDiagnostics } from "../../compiler/diagnostics/render.ts";
import { analyzed } from "./support.ts";

function rendered(source: string, color = false): string {
  const { diagnostics, sources } = analyzed(source);
  return renderDiagnostics(diagnostics, sources, { color });
}

test("control characters in the source and in names never reach the terminal", () => {
  const text = rendered('const A = { a: 1 }["\\u001b[2J\\n"] // \u001b[31m\u202e');
  expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(text).toContain("has no field `\\u001b[2J\\n`");
});

test("the marker stays under its text after tabs and wide characters", () => {
  expect(rendered('\tconst A = "日本" + nope').split("\n").slice(3, 5)).toEqual([
    '1 |     const A = "日本" + nope',
    "  |                        ^^^^",
  ]);
});

test("a very long line is shown around the fault only", () => {
  const filler = "1, ".repeat(1000);
  const text = rendered(`const A = [${filler}nope, ${filler}]`);
  expect(text).toMatch(/….*nope.*…/);
  expect(text.length).toBeLessThan(500);
});

test("colour is added on request", () => {
  expect(rendered("const", true)).toContain("\u001b[1;31merror[syntax]");
});

test("a CompileError shows the errors and holds the warnings too", () => {
  const { diagnostics, sources } = analyzed('const A = 1 == "1"\nconst B = nope');
  const error = new CompileError(diagnostics, sources);
  expect(error.diagnostics.map(({ severity }) => severity)).toEqual(["warning", "error"]);
  expect(error.message).toMatch(/^error\[unknown-name\].*\n --> policy.shield:2:11/);
});
