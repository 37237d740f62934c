import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contract } from "../../src/library/contract.ts";
import type { JsonSchema } from "./schemas.ts";

interface Case {
  readonly id: string;
  readonly schema: JsonSchema;
  readonly input: string;
  readonly expect: { readonly value: unknown } | { readonly refuse: true };
}

/** The cases and their answers are model-labelled. */
const corpus: Case[] = ["corpus.jsonl", "other-domains.jsonl"]
  .flatMap((name) =>
    readFileSync(join(import.meta.dirname, "fixtures", name), "utf8")
      .trim()
      .split("\n"),
  )
  .map((line) => JSON.parse(line));

test.each(corpus)("$id", ({ schema, input, expect: expected }) => {
  const report = contract(schema).repair(input);
  expect(report.ok ? { value: report.value } : { refuse: true }, report.feedback).toEqual(expected);
  expect(report.feedback === "").toBe(report.ok);
  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
});
