import { escapeControls } from "../../../runtime/values/show.ts";
import type { Location } from "../../author/findings.ts";

export interface Failure extends Location {
  /** The text of the `expect`. It is empty if the test has none. */
  readonly source: string;
  readonly message: string;
  readonly values: readonly { readonly label: string; readonly text: string }[];
}

export interface TestResult extends Location {
  readonly title: string;
  readonly failures: readonly Failure[];
}

function failureLines({ file, line, column, source, message, values }: Failure): string[] {
  // A literal would only be labelled with itself.
  const isLiteral = (label: string, text: string): boolean => label.replaceAll(" ", "") === text.replaceAll(" ", "");
  const shown = values.map(({ label, text }) => `  ${isLiteral(label, text) ? "compared with" : label}: ${text}`);
  return [`${file}:${line}:${column}: ${message}`, ...(source ? [`  expect ${source}`] : []), ...shown].map(
    escapeControls,
  );
}

function byFile(tests: readonly TestResult[]): [string, TestResult[]][] {
  const files = new Set(tests.map(({ file }) => file));
  return [...files].map((file) => [file, tests.filter((test) => test.file === file)]);
}

export const countFailed = (tests: readonly TestResult[]): number =>
  tests.filter(({ failures }) => failures.length > 0).length;

export function describeTests(tests: readonly TestResult[]): string {
  const lines = byFile(tests).flatMap(([file, own]) => [
    escapeControls(file),
    ...own.flatMap(({ title, failures }) => [
      `  ${failures.length > 0 ? "FAIL" : "ok  "} ${escapeControls(title)}`,
      ...failures.flatMap(failureLines).map((line) => `       ${line}`),
    ]),
    "",
  ]);
  const failed = countFailed(tests);
  return [...lines, tests.length > 0 ? `${tests.length - failed} passed, ${failed} failed\n` : "No tests found\n"].join(
    "\n",
  );
}

const xml = (text: string): string =>
  escapeControls(text).replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

function testCase({ file, line, title, failures }: TestResult): string {
  const open = `    <testcase name="${xml(title)}" classname="${xml(file)}" file="${xml(file)}" line="${line}"`;
  if (!failures[0]) return `${open}/>`;
  const details = failures.flatMap(failureLines).map(xml).join("\n");
  return `${open}>\n      <failure message="${xml(failures[0].message)}">${details}</failure>\n    </testcase>`;
}

/** JUnit XML, which most CI services read. */
export function toJunit(tests: readonly TestResult[]): string {
  const counts = (some: readonly TestResult[]): string => `tests="${some.length}" failures="${countFailed(some)}"`;
  const suites = byFile(tests).flatMap(([file, own]) => [
    `  <testsuite name="${xml(file)}" ${counts(own)}>`,
    ...own.map(testCase),
    "  </testsuite>",
  ]);
  return ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites ${counts(tests)}>`, ...suites, "</testsuites>\n"].join(
    "\n",
  );
}
