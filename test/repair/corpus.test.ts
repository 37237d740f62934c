import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contract } from "../../src/library/contract.ts";
import type { JsonSchema } from "./schemas.ts";

interface Case {
  readonly id: string;
  readonly schema: JsonSchema;
  readonly input: string;
  readonly expect: { readonly value?: unknown } | "refuse";
  readonly refusalAlsoFine?: true;
}

/** The cases and their answers are model-labelled. */
const corpus: Case[] = ["corpus.jsonl", "faults.jsonl", "other-domains.jsonl"]
  .flatMap((name) =>
    readFileSync(join(import.meta.dirname, "fixtures", name), "utf8")
      .trim()
      .split("\n"),
  )
  .map((line) => JSON.parse(line));

test.each(corpus)("$id", ({ schema, input, expect: expected, refusalAlsoFine }) => {
  const report = contract(schema).repair(input);
  const value = expected === "refuse" ? undefined : expected.value;
  if (report.ok || !refusalAlsoFine) expect(report.ok ? report.value : undefined, report.feedback).toEqual(value);
  expect(report.feedback === "").toBe(report.ok);
  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
});
