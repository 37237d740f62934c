import { basename, dirname, join, resolve } from "node:path";
import { type Command, Option } from "commander";
import { analyze } from "../../../compiler/check/index.ts";
import { MODULE_FORMATS } from "../../../compiler/emit/index.ts";
import { VENDORS } from "../../../compiler/schema/strict.ts";
import { mergeFindings, printFindings } from "../../author/findings.ts";
import { type OutputOptions, outputsOf, TARGETS } from "../../build/outputs.ts";
import { withLateOptimisation } from "../../build/tiering.ts";
import { EXIT } from "../../system/exit.ts";
import { findPolicies, type PolicyFile } from "../../system/find.ts";
import { withNeighbours } from "../../system/neighbours.ts";
import { printError, write, writeJson } from "../../system/output.ts";
import { isShipped, readSource, recordingResolver } from "../../system/resolver.ts";
import { isStale, type OutputFile, writeFiles } from "../../system/write.ts";
import { locateAll } from "../reports/diagnostics.ts";

interface BuildOptions extends OutputOptions {
  readonly out?: string;
  readonly watch?: true;
  readonly check?: true;
  readonly json?: true;
}

export function define(command: Command): void {
  command
    .description("Compile policies. If any has an error, nothing is written.")
    .argument("[paths...]", "files, or folders to search (default: the current folder)")
    .option("-o, --out <folder>", "where to write (default: beside each policy)")
    .addOption(new Option("--target <target>", "what to write").choices(TARGETS).default("js"))
    .addOption(
      new Option("--format <format>", "the kind of module (default: as package.json's type says)").choices(
        MODULE_FORMATS,
      ),
    )
    .addOption(
      new Option("--strict <vendor>", "write schemas for this strict mode")
        .choices(VENDORS)
        .implies({ target: "schema" }),
    )
    .option("--no-repair", "leave repair out, for a smaller bundle")
    .option("--source-map", "also write NAME.js.map")
    .option("--watch", "build again whenever a policy or one of its imports changes")
    .addOption(new Option("--check", "write nothing, and fail if the output is out of date").conflicts("watch"))
    .option("--json", "print the result as JSON")
    .action(async (paths: string[], options: BuildOptions) => {
      if (!options.watch) return withLateOptimisation(() => build(paths, options, new Set()));
      const { watchAndBuild } = await import("../../build/watch.ts");
      await watchAndBuild(paths.length > 0 ? paths : ["."], (imports) => build(paths, options, imports), printError);
      process.stderr.write("Watching for changes; Ctrl-C stops.\n");
    });
}

/** Each policy by the path that its output gets, less the extension. */
function byStem(files: readonly PolicyFile[], out: string | undefined): Map<string, string> {
  const stems = new Map<string, string>();
  for (const { path, name } of files) {
    const stem = out === undefined ? join(isShipped(path) ? "." : dirname(path), basename(name)) : join(out, name);
    const rival = stems.get(stem);
    if (rival) throw new Error(`${rival} and ${path} would both be built as ${stem}; give the folder that holds both`);
    stems.set(stem, path);
  }
  return stems;
}

async function build(paths: readonly string[], options: BuildOptions, imports: Set<string>): Promise<void> {
  const policies = [...byStem(await findPolicies(paths), options.out)].map(([stem, path]) => ({
    stem,
    path,
    ...analyze(readSource(path), withNeighbours(recordingResolver(imports)), { fixtures: false }),
  }));
  const findings = mergeFindings(policies);
  if (!options.json) printFindings(findings, process.stderr);
  const compiles = policies.every(({ program }) => program);

  const outputs: OutputFile[] = [];
  for (const { program, sources, stem } of policies) {
    if (compiles && program) outputs.push(...(await outputsOf(program, sources, stem, options)));
  }
  const source = outputs.find(({ path }) => findings.sources.has(resolve(path)));
  if (source) throw new Error(`${source.path} is read by a policy, so it cannot also be built`);
  const files = outputs.map(({ path }) => path);
  const outdated = options.check ? outputs.filter(isStale).map(({ path }) => path) : [];
  const folders = options.out === undefined ? (paths.length > 0 ? paths : ["."]) : [options.out];
  const built = { target: options.target, folders, policies: policies.map(({ path }) => path), outputs: files };
  const orphans = options.check && compiles ? await (await import("../../build/orphans.ts")).findOrphans(built) : [];
  const stale = [...outdated, ...orphans];
  if (!options.check) writeFiles(outputs);

  const ok = compiles && stale.length === 0;
  process.exitCode = ok ? EXIT.allow : EXIT.deny;
  if (options.json) return writeJson({ ok, files, stale, diagnostics: locateAll(findings) });
  if (!compiles) return printError("nothing was written");
  if (stale.length > 0) {
    const problem = (path: string): string =>
      orphans.includes(path) ? "No policy builds it, so delete it" : "Out of date";
    return write(stale.map((path) => `${problem(path)}: ${path}\n`).join(""));
  }
  await write(
    files.map((path) => `${options.check ? "Up to date:" : "Built"} ${path}\n`).join("") || "Nothing to build\n",
  );
}
