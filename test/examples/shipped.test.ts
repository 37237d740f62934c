import { expect, test } from "vitest";
import { analyze } from "../../compiler/check/index.ts";
import { renderDiagnostics } from "../../compiler/diagnostics/render.ts";
import { runTests } from "../../compiler/run-tests.ts";
import { fileResolver, readSource } from "../../src/system/resolver.ts";
import { SHIPPED } from "../../src/system/shipped.ts";

const policies = Object.keys(SHIPPED).filter((path) => path.endsWith(".shield"));

test.each(policies)("%s compiles without a warning and passes its tests", (path) => {
  const { program, diagnostics, sources } = analyze(readSource(path), fileResolver);
  expect(renderDiagnostics(diagnostics, sources)).toBe("");
  const tests = program && runTests(program, {}).tests;
  expect(tests?.filter(({ failures }) => failures.length > 0)).toEqual([]);
});
