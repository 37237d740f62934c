import { chmodSync, statSync } from "node:fs";
import type { Command } from "commander";
import { CompileError } from "../../../compiler/diagnostics/compile-error.ts";
import { formatSource } from "../../../compiler/format.ts";
import { plural } from "../../../runtime/values/show.ts";
import { printFindings, shortPath } from "../../author/findings.ts";
import { EXIT } from "../../system/exit.ts";
import { findPolicies } from "../../system/find.ts";
import { readInput } from "../../system/input.ts";
import { printError, write } from "../../system/output.ts";
import { inputName, STDIN } from "../../system/read.ts";
import { readSource } from "../../system/resolver.ts";
import { writeFiles } from "../../system/write.ts";

export function define(command: Command): void {
  command
    .description("Lay policies out in the one style. A file with syntax errors is left as it is.")
    .argument("[paths...]", "files, or folders to search (default: the current folder); - filters standard input")
    .option("--check", "write nothing, and fail if a file would change")
    .action((paths: string[], { check = false }: { check?: boolean }) =>
      paths.length === 1 && paths[0] === STDIN ? formatInput(check) : formatFiles(paths, check),
    );
}

async function formatInput(check: boolean): Promise<void> {
  const text = await readInput(STDIN);
  const formatted = formatSource({ path: inputName(STDIN), text });
  process.exitCode = check && formatted !== text ? EXIT.deny : EXIT.allow;
  if (!check) await write(formatted);
}

/** Whether the file was in need of formatting. */
function formatFile(path: string, check: boolean): boolean {
  const source = readSource(path);
  const contents = formatSource(source);
  if (contents === source.text) return false;
  if (!check) {
    const { mode } = statSync(source.path);
    writeFiles([{ path: source.path, contents }]);
    chmodSync(source.path, mode);
  }
  return true;
}

async function formatFiles(paths: string[], check: boolean): Promise<void> {
  const files = await findPolicies(paths);
  const changed: string[] = [];
  let failures = 0;
  for (const { path } of files) {
    try {
      if (formatFile(path, check)) changed.push(shortPath(path));
    } catch (error) {
      failures++;
      if (error instanceof CompileError) printFindings(error, process.stderr);
      else printError(error);
    }
  }
  process.exitCode = failures > 0 ? EXIT.error : check && changed.length > 0 ? EXIT.deny : EXIT.allow;
  const outcome = `${changed.length} ${check ? "to format with `shield fmt`" : "formatted"}`;
  const summary = `Checked ${plural(files.length, "file")}: ${outcome}${failures > 0 ? `, ${failures} failed` : ""}`;
  await write([...changed, summary, ""].join("\n"));
}
