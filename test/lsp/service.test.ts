import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { serviceFor } from "../../src/author/lsp/service.ts";

const files = { "order.shield": "contract Order { total: number }" };
const text = 'import { Order } from "./order.shield"\nruleset r(o: Order) { rule a { require o.totl > 1 } }';

test("answers about a text in memory", () => {
  const service = serviceFor(text, { files });
  expect(service.diagnostics().map(({ code }) => code)).toEqual(["unknown-field"]);
  expect(service.complete({ line: 1, character: 41 }).map(({ label }) => label)).toContain("total");
  expect(JSON.stringify(service.hover({ line: 1, character: 14 }))).toContain("total: number");
  expect(service.definition({ line: 1, character: 14 })?.uri).toBe("order.shield");
  expect(service.format()[0]?.newText).toContain("\n  rule a {\n");
});

test("needs nothing of Node", async () => {
  const { metafile } = await build({
    entryPoints: [join(import.meta.dirname, "../../src/author/lsp/service.ts")],
    // The build puts the texts of the shipped rulesets in place of this one.
    external: ["./shipped.ts"],
    bundle: true,
    format: "esm",
    platform: "browser",
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((path) => path.includes("jsonrpc"))).toEqual([]);
});
