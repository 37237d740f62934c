import { type Command, Option } from "commander";
import { analyze } from "../../../compiler/check/index.ts";
import { plural } from "../../../runtime/values/show.ts";
import { mergeFindings, printFindings } from "../../author/findings.ts";
import { EXIT } from "../../system/exit.ts";
import { findPolicies } from "../../system/find.ts";
import { withNeighbours } from "../../system/neighbours.ts";
import { write, writeJson } from "../../system/output.ts";
import { fileResolver, readSource } from "../../system/resolver.ts";
import { locateAll, toAnnotation, toSarif } from "../reports/diagnostics.ts";

const FORMATS = ["text", "json", "sarif", "github"] as const;

interface CheckOptions {
  readonly format: (typeof FORMATS)[number];
  readonly denyWarnings?: true;
}

export function define(command: Command): void {
  command
    .description("Report errors and warnings in policies.")
    .argument("[paths...]", "files, or folders to search (default: the current folder)")
    .addOption(new Option("--format <format>", "how to report").choices(FORMATS).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .option("--deny-warnings", "fail on warnings too")
    .action(check);
}

async function check(paths: string[], { format, denyWarnings }: CheckOptions): Promise<void> {
  const files = await findPolicies(paths);
  const sources = files.map(({ path }) => readSource(path));
  const resolver = withNeighbours(fileResolver, sources);
  const findings = mergeFindings(sources.map((source) => analyze(source, resolver)));
  const errors = findings.diagnostics.filter(({ severity }) => severity === "error").length;
  const warnings = findings.diagnostics.length - errors;
  const ok = errors === 0 && !(denyWarnings && warnings > 0);
  process.exitCode = ok ? EXIT.allow : EXIT.deny;

  switch (format) {
    case "json":
      return writeJson({ ok, diagnostics: locateAll(findings) });
    case "sarif":
      return writeJson(toSarif(locateAll(findings)));
    case "github":
      return write(locateAll(findings).map(toAnnotation).join(""));
    case "text":
      printFindings(findings, process.stdout);
      return write(
        `Checked ${plural(files.length, "file")}: ${plural(errors, "error")}, ${plural(warnings, "warning")}\n`,
      );
  }
}
