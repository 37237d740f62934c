import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { contract } from "../../src/library/contract.ts";
import { ROOT } from "../support/index.ts";

const SUITE = join(ROOT, "../shared/public/json-schema-suite");

interface Group {
  description: string;
  schema: object | boolean;
  tests: { description: string; data: unknown; valid: boolean }[];
}

const read = (...path: string[]) => JSON.parse(readFileSync(join(SUITE, ...path), "utf8"));

function jsonFiles(folder: string, recursive = false): string[] {
  return readdirSync(join(SUITE, folder), { recursive, encoding: "utf8" }).filter((name) => name.endsWith(".json"));
}

function run(draft: string, $schema: string) {
  // These addresses are only names; nothing is fetched.
  const schemas = Object.fromEntries(
    jsonFiles("remotes", true).map((name) => [`http://localhost:1234/${name}`, read("remotes", name)]),
  );
  const result = { passed: 0, accepted: [] as string[], rejected: [] as string[], refused: [] as string[] };
  for (const file of jsonFiles(`tests/${draft}`)) {
    for (const { description, schema, tests } of read("tests", draft, file) as Group[]) {
      let imported: ReturnType<typeof contract>;
      try {
        imported = contract(typeof schema === "object" ? { $schema, ...schema } : schema, { schemas });
      } catch (error) {
        result.refused.push(`${file}: ${description}: ${(error as Error).message}`);
        continue;
      }
      for (const { description: title, data, valid } of tests) {
        const isValid = imported.is(data);
        if (isValid === valid) result.passed++;
        else result[isValid ? "accepted" : "rejected"].push(`${file}: ${description}: ${title}`);
        const explained = imported["~standard"].validate(data) as { issues?: unknown[] };
        expect(explained.issues?.length, title).not.toBe(0);
      }
    }
  }
  return result;
}

describe.skipIf(!existsSync(SUITE))("the JSON Schema Test Suite", () => {
  test.each([
    ["draft2020-12", "https://json-schema.org/draft/2020-12/schema", 1150],
    ["draft7", "http://json-schema.org/draft-07/schema#", 915],
  ])("%s", (draft, $schema, target) => {
    const { passed, accepted, rejected, refused } = run(draft, $schema);
    expect(accepted).toEqual([]);
    expect(passed).toBeGreaterThanOrEqual(target);
    // Formats are enforced, and keywords beside a `$ref` apply in both drafts.
    expect(rejected.filter((it) => !/^format\.json|overrides any sibling/.test(it))).toEqual([]);
    expect(refused.filter((it) => !it.includes("supported"))).toEqual([]);
  });
});
