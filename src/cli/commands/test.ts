import { type Command, InvalidArgumentError, Option } from "commander";
import { compileProgram } from "../../../compiler/index.ts";
import { runTests } from "../../../compiler/run-tests.ts";
import type { Externs } from "../../../runtime/types.ts";
import { locator } from "../../author/findings.ts";
import { EXIT } from "../../system/exit.ts";
import { loadExterns } from "../../system/externs.ts";
import { findPolicies } from "../../system/find.ts";
import { printError, write, writeJson } from "../../system/output.ts";
import { fileResolver, readSource } from "../../system/resolver.ts";
import { describeCoverage, mergeCoverage, type RuleCoverage } from "../reports/coverage.ts";
import { countFailed, describeTests, type TestResult, toJunit } from "../reports/tests.ts";

const FORMATS = ["text", "json", "junit"] as const;

interface TestOptions {
  readonly format: (typeof FORMATS)[number];
  readonly coverage?: true;
  readonly minCoverage?: number;
  readonly externs?: string;
}

function percentage(text: string): number {
  const value = Number(/^([\d.]+)%?$/.exec(text)?.[1]);
  if (!(value <= 100)) throw new InvalidArgumentError("Give a number from 0 to 100.");
  return value;
}

export function define(command: Command): void {
  command
    .description("Run the tests in policies.")
    .argument("[paths...]", "files, or folders to search (default: the current folder)")
    .option("--coverage", "list the rules that no test has seen both pass and fail")
    .addOption(
      new Option("--min-coverage <percent>", "fail if fewer rules are covered")
        .argParser(percentage)
        .implies({ coverage: true }),
    )
    .option("--externs <file>", "a module with the policy's extern functions")
    .addOption(new Option("--format <format>", "how to report").choices(FORMATS).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .action(test);
}

function testFile(path: string, externs: Externs): { tests: TestResult[]; rules: RuleCoverage[] } {
  const { program, sources } = compileProgram(readSource(path), fileResolver, { fixtures: true });
  const { tests, coverage } = runTests(program, { externs });
  const locate = locator(sources);
  return {
    tests: tests.map(({ title, span, failures }) => ({
      title,
      ...locate(span),
      failures: failures.map(({ span, message, values }) => ({
        ...locate(span),
        source: (sources.get(span.file) ?? "").slice(span.start, span.end).replace(/\s*\n\s*/g, " "),
        message,
        values,
      })),
    })),
    rules: coverage.map(({ span, ...rule }) => ({ ...rule, ...locate(span) })),
  };
}

async function test(paths: string[], options: TestOptions): Promise<void> {
  const externs = await loadExterns(options.externs);
  const files = (await findPolicies(paths)).map(({ path }) => path);
  const runs = files.map((path) => testFile(path, externs));
  const tests = runs.flatMap((run) => run.tests);
  if (tests.length === 0)
    throw new Error(`no test in ${paths.join(", ") || "."}; write one as test "title" { expect … }`);
  const rules = runs.flatMap((run) => run.rules);
  const coverage = options.coverage && mergeCoverage(rules, files);

  const failed = countFailed(tests);
  const isUncovered = coverage && coverage.percent < (options.minCoverage ?? 0);
  const ok = failed === 0 && !isUncovered;
  process.exitCode = ok ? EXIT.allow : EXIT.deny;
  if (options.format === "json") await writeJson({ ok, passed: tests.length - failed, failed, tests, coverage });
  else if (options.format === "junit") await write(toJunit(tests));
  else await write(describeTests(tests) + (coverage ? describeCoverage(coverage) : ""));
  if (isUncovered) printError(`coverage of ${coverage.percent}% is below the minimum of ${options.minCoverage}%`);
}
