import { realpathSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Source } from "../../../compiler/check/index.ts";
import { compileProgram } from "../../../compiler/index.ts";
import { coverConditions, runTests } from "../../../compiler/run-tests.ts";
import type { Span } from "../../../grammar/diagnostic.ts";
import { normalizeSource } from "../../../grammar/parse.ts";
import type { Externs } from "../../../runtime/types.ts";
import { Revision } from "../../author/diff/git.ts";
import { locator } from "../../author/findings.ts";
import { EXIT } from "../../system/exit.ts";
import { loadExterns } from "../../system/externs.ts";
import { findPolicies } from "../../system/find.ts";
import { printError, write, writeJson } from "../../system/output.ts";
import { fileResolver, isShipped, readSource } from "../../system/resolver.ts";
import { writeFiles } from "../../system/write.ts";
import { describeCoverage, mergeCoverage, type Seen, toLcov } from "../reports/coverage.ts";
import { countFailed, describeTests, type TestResult, toJunit } from "../reports/tests.ts";

const FORMATS = ["text", "json", "junit"] as const;

interface TestOptions {
  readonly format: (typeof FORMATS)[number];
  readonly coverage?: true;
  readonly minCoverage?: number;
  readonly cover?: string[];
  readonly changed?: string;
  readonly lcov?: string;
  readonly filter?: string;
  readonly externs?: string;
}

function percentage(text: string): number {
  const value = Number(/^([\d.]+)%?$/.exec(text)?.[1]);
  if (!(value <= 100)) throw new InvalidArgumentError("Give a number from 0 to 100.");
  return value;
}

const ofCoverage = (flags: string, description: string): Option =>
  new Option(flags, description).implies({ coverage: true });

export function define(command: Command): void {
  command
    .description("Run the tests in policies.")
    .argument("[paths...]", "files, or folders to search (default: the current folder)")
    .option("-t, --filter <text>", "run only the tests whose title has this text")
    .option("--coverage", "list the rules and conditions that no test has seen go both ways")
    .addOption(ofCoverage("--min-coverage <percent>", "fail if less than this is covered").argParser(percentage))
    .addOption(
      ofCoverage("--cover <path>", "count only this file or folder; may be repeated").argParser<string[]>(
        (path, earlier = []) => [...earlier, path],
      ),
    )
    .addOption(
      ofCoverage("--changed <revision>", "count only the files that differ from a git revision").conflicts("cover"),
    )
    .addOption(ofCoverage("--lcov <file>", "also write the coverage there, as lcov"))
    .option("--externs <file>", "a module with the policy's extern functions")
    .addOption(new Option("--format <format>", "how to report").choices(FORMATS).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .action(test);
}

interface Plan {
  readonly externs: Externs;
  readonly filter: string;
  readonly isCounted: (file: string) => boolean;
}

function testFile(source: Source, { externs, filter, isCounted }: Plan): Seen & { tests: TestResult[] } {
  const { program: whole, sources } = compileProgram(source, fileResolver, { fixtures: true });
  const program = { ...whole, tests: whole.tests.filter(({ title }) => title.toLowerCase().includes(filter)) };
  const { tests, coverage } = runTests(program, { externs });
  const locate = locator(sources);
  const quote = (span: Span) => ({
    ...locate(span),
    source: (sources.get(span.file) ?? "").slice(span.start, span.end).replace(/\s*\n\s*/g, " "),
  });
  return {
    tests: tests.map(({ title, span, failures }) => ({
      title,
      ...locate(span),
      failures: failures.map(({ span, ...failure }) => ({ ...quote(span), ...failure })),
    })),
    rules: coverage
      .filter(({ span }) => isCounted(span.file))
      .map(({ span, ...rule }) => ({ ...rule, ...locate(span) })),
    conditions: coverConditions(program, externs, isCounted).map(({ span, ...seen }) => ({ ...quote(span), ...seen })),
  };
}

const readPolicies = async (paths: readonly string[]): Promise<Source[]> =>
  (await findPolicies(paths)).map(({ path }) => readSource(path));

/** The only files that count towards coverage, if the options name some. */
async function chosenFiles({ cover, changed }: TestOptions): Promise<Source[] | undefined> {
  if (changed === undefined) return cover && readPolicies(cover);
  const revision = Revision.find(changed);
  if (!revision) throw new Error(`${changed} is not a revision of a git repository here`);
  const earlier = new Set(revision.list(realpathSync(".")));
  const isSame = ({ path, text }: Source): boolean =>
    earlier.has(path) && normalizeSource(revision.read(path)) === normalizeSource(text);
  return (await readPolicies([])).filter((source) => !isSame(source));
}

async function test(paths: string[], options: TestOptions): Promise<void> {
  const externs = await loadExterns(options.externs);
  const chosen = await chosenFiles(options);
  // A chosen file is read even if no test imports it, since it then has no coverage.
  const files = new Map([...(await readPolicies(paths)), ...(chosen ?? [])].map((source) => [source.path, source]));
  const isChosen = (file: string): boolean =>
    chosen?.some(({ path }) => path === file) ?? (files.has(file) || !isShipped(file));
  const plan: Plan = {
    externs,
    filter: options.filter?.toLowerCase() ?? "",
    isCounted: options.coverage ? isChosen : () => false,
  };
  const runs = [...files.values()].map((source) => testFile(source, plan));
  const tests = runs.flatMap((run) => run.tests);
  if (tests.length === 0) {
    const why = plan.filter
      ? ` has ${JSON.stringify(options.filter)} in its title`
      : '; write one as test "title" { expect … }';
    throw new Error(`no test in ${paths.join(", ") || "."}${why}`);
  }
  const coverage = options.coverage && mergeCoverage(runs);
  if (coverage && options.lcov) writeFiles([{ path: options.lcov, contents: toLcov(coverage) }]);

  const failed = countFailed(tests);
  const isUncovered = coverage && coverage.percent < (options.minCoverage ?? 0);
  const ok = failed === 0 && !isUncovered;
  process.exitCode = ok ? EXIT.allow : EXIT.deny;
  if (options.format === "json") await writeJson({ ok, passed: tests.length - failed, failed, tests, coverage });
  else if (options.format === "junit") await write(toJunit(tests));
  else await write(describeTests(tests) + (coverage ? describeCoverage(coverage) : ""));
  if (isUncovered) printError(`coverage of ${coverage.percent}% is below the minimum of ${options.minCoverage}%`);
}
