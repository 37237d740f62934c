import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BUILTINS, LAMBDA_METHODS } from "../../compiler/builtins/index.ts";

function signature(name, { form, params }) {
  const names = params.map((param) => param.name + (param.repeats ? "…" : param.optional ? "?" : ""));
  return form === "method" ? `${names[0]}.${name}(${names.slice(1).join(", ")})` : `${name}(${names.join(", ")})`;
}

test("the manual's table of built-ins is up to date (`vitest -u` rewrites it)", async () => {
  const rows = [
    ...Object.entries(BUILTINS)
      .filter(([, { form }]) => form === "function" || form === "method")
      .map(([name, builtin]) => [signature(name, builtin), builtin.doc]),
    ...Object.entries(LAMBDA_METHODS).map(([name, { doc }]) => [`list.${name}((x, i?) => …)`, doc]),
  ];
  const table = `| Built-in | Meaning |\n|---|---|\n${rows.map(([call, doc]) => `| \`${call}\` | ${doc} |\n`).join("")}`;
  const page = readFileSync(new URL("../../docs/language.md", import.meta.url), "utf8");
  await expect(page.replace(/(?<=<!-- builtins -->\n).*(?=<!-- \/builtins -->)/s, table)).toMatchFileSnapshot(
    "../../docs/language.md",
  );
});
