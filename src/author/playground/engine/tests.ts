import type { Program } from "../../../../compiler/ir/program.ts";
import { coverConditions, runTests, type TestFailure } from "../../../../compiler/run-tests.ts";
import type { Span } from "../../../../grammar/diagnostic.ts";

export interface TestView {
  readonly title: string;
  readonly at: number;
  readonly failures: readonly (Omit<TestFailure, "span"> & { readonly source: string; readonly at: number })[];
}

/** A rule or a condition. It is covered once the tests have seen it go both ways. */
export interface Branching {
  readonly kind: "rule" | "condition";
  readonly name: string;
  readonly at: number;
  readonly ways: readonly { readonly label: string; readonly wasSeen: boolean }[];
}

export interface TestsView {
  readonly tests: readonly TestView[];
  /** Of the file itself, from its top. */
  readonly coverage: readonly Branching[];
}

const waysOf = (seen: Readonly<Record<string, boolean>>): Branching["ways"] =>
  Object.entries(seen).map(([label, wasSeen]) => ({ label, wasSeen }));

export function testsOf(program: Program, policy: string): TestsView {
  const isOwn = (file: string): boolean => file === program.file;
  const quote = ({ start, end }: Span): string => policy.slice(start, end).replace(/\s*\n\s*/g, " ");
  const { tests, coverage } = runTests(program);
  const rules = coverage
    .filter(({ span }) => isOwn(span.file))
    .map(
      ({ rule, span, passed, failed }): Branching => ({
        kind: "rule",
        name: rule,
        at: span.start,
        ways: waysOf({ passed, failed }),
      }),
    );
  const conditions = coverConditions(program, {}, isOwn).map(
    ({ span, wasTrue, wasFalse }): Branching => ({
      kind: "condition",
      name: quote(span),
      at: span.start,
      ways: waysOf({ true: wasTrue, false: wasFalse }),
    }),
  );
  return {
    tests: tests.map(({ title, span, failures }) => ({
      title,
      at: span.start,
      failures: failures.map(({ span, ...failure }) => ({ ...failure, source: quote(span), at: span.start })),
    })),
    coverage: [...rules, ...conditions].sort((a, b) => a.at - b.at),
  };
}
