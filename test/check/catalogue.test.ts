import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CATALOGUE } from "../../compiler/diagnostics/catalogue.ts";

const PAGE = join(import.meta.dirname, "../../docs/diagnostics.md");

function table(wanted: string): string {
  const rows = Object.entries(CATALOGUE)
    .filter(([, { severity }]) => severity === wanted)
    .map(([code, { summary }]) => `| \`${code}\` | ${summary.replaceAll("|", "\\|")} |`);
  return ["| Code | Meaning |", "|---|---|", ...rows].join("\n");
}

test("the manual lists every code; `vitest -u` rewrites its tables", async () => {
  const page = readFileSync(PAGE, "utf8")
    .replace(/(?<=## Errors\n\n)(\|.*\n)*/, () => `${table("error")}\n`)
    .replace(/(?<=## Warnings\n\n)(\|.*\n)*/, () => `${table("warning")}\n`);
  await expect(page).toMatchFileSnapshot(PAGE);
});
