import { join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { compileProgram } from "../../compiler/index.ts";
import { runTests } from "../../compiler/run-tests.ts";
import { readText } from "../../src/system/read.ts";
import { shippedResolver } from "../../src/system/resolver.ts";
import { ROOT } from "../support/index.ts";

// The tutorial builds one file out of its blocks, and has a test of its own.
const pages = globSync(["README.md", "docs/**/*.md", "!docs/tutorial.md"], { cwd: ROOT });

const blocks = pages.flatMap((page) => {
  const markdown = readText(join(ROOT, page));
  return [...markdown.matchAll(/^ *```shield\n(.*?)^ *```$/gms)].map(({ index, 1: text = "" }) => ({
    path: `${page}:${markdown.slice(0, index).split("\n").length}`,
    text,
  }));
});

test.each(blocks)("the example at $path compiles and passes its tests", (source) => {
  const { tests } = runTests(compileProgram(source, shippedResolver, { fixtures: true }).program, {});
  expect(tests.filter(({ failures }) => failures.length > 0)).toEqual([]);
});
