import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderDiagnostics } from "../../compiler/diagnostics/render.ts";
import { analyzed, FIXTURES, fixture } from "./support.ts";

const IMPORTABLE = {
  "library.shield": "const LIMIT = 5\nfn double(x: number) = x * 2",
  "circle.shield": 'import { anything } from "./policy.shield"\nconst ROUND = 1',
  "faulty.shield": "const WRONG = 1 + true",
  "typeless.schema.json": '{ "type": "text" }',
};

test.each(readdirSync(FIXTURES).filter((name) => name.endsWith(".shield")))("%s", async (name) => {
  const source = fixture(name);
  const { diagnostics, sources } = analyzed(source, IMPORTABLE);
  const report = renderDiagnostics(diagnostics, sources) || "No diagnostics.";
  await expect(`${source}\n---\n${report}\n`).toMatchFileSnapshot(join(FIXTURES, `${name}.snap`));
});
