import { expect, test } from "vitest";
import { analyze } from "../../compiler/check/index.ts";
import { KeptImports } from "../../compiler/check/kept-imports.ts";
import { emitModule } from "../../compiler/emit/index.ts";
import { EXAMPLES } from "../../src/author/playground/examples/index.ts";
import { memoryResolver } from "../../src/system/memory-resolver.ts";

/** The code has each `policyHash` in it. */
const outcomeOf = ({ diagnostics, sources, tables, program }) => ({
  diagnostics,
  sources: [...sources.keys()],
  tables: [tables.symbols, tables.expressions, tables.scopes, tables.fields].map(({ size }) => size),
  program: JSON.stringify(program),
  code: program && emitModule(program).body,
});

/** Checks each text in turn with one memory, compares it with a cold run, and gives the analyses. */
function edit(steps, path = "policy.shield") {
  const kept = new KeptImports();
  return steps.map(([text, files]) => {
    const resolver = memoryResolver({ ...files, [path]: text });
    const warm = analyze({ path, text }, resolver, { kept });
    expect(outcomeOf(warm)).toEqual(outcomeOf(analyze({ path, text }, resolver)));
    return warm;
  });
}

const isShared = (first, second) => second.program.declarations[0] === first.program.declarations[0];
const codesOf = (analyses) => analyses.map(({ diagnostics }) => diagnostics.length > 0);

test.each(["A release bot", "The standard policy", "A whole session"])("%s is checked as if anew", (title) => {
  const { policy, path } = EXAMPLES.find((each) => each.title === title).sketch;
  const texts = [policy, `${policy}\nconst _a = nothing`, `${policy}\n{`, `// Moved\n${policy}`];
  const [first, , , last] = edit(
    texts.map((text) => [text]),
    path,
  );
  expect(isShared(first, last)).toBe(true);
});

const IMPORT = 'import { LIMIT } from "./a.shield"\n';
const POLICY = `${IMPORT}ruleset r(x) { rule small { require x.n < LIMIT } }`;
const filesWith = (base) => ({
  "a.shield": 'import { BASE } from "./b.shield"\nconst LIMIT = BASE * 2',
  ...(base && { "b.shield": base }),
});

test("an import that changes, breaks, goes or imports the policy is checked again", () => {
  const bases = [
    "const BASE = 1",
    "const BASE = 2",
    "const BASE = nothing",
    undefined,
    'import { r } from "./policy.shield"\nconst BASE = 2',
    "const BASE = 2",
  ];
  const analyses = edit(bases.map((base) => [POLICY, filesWith(base)]));
  expect(codesOf(analyses)).toEqual([false, false, true, true, true, false]);
  expect(isShared(analyses[0], analyses[1])).toBe(false);
});

test("a name that an import also declares keeps its plain id", () => {
  const files = filesWith("const BASE = 1");
  const clashing = `${IMPORT}const BASE = 5\nruleset r(x) { rule small { require x.n < LIMIT + BASE } }`;
  const [first, second, third] = edit([POLICY, clashing, POLICY].map((text) => [text, files]));
  expect([isShared(first, second), isShared(first, third)]).toEqual([false, true]);
});

test("depth is counted through a kept import", () => {
  const chain = (name, length, first) =>
    Array.from({ length }, (_, at) => `const ${name}${at} = ${at ? `${name}${at - 1}` : first} + 1`).join("\n");
  const files = { "a.shield": chain("a", 150, 0) };
  const texts = [10, 150, 10].map((length) => `import { a149 } from "./a.shield"\n${chain("b", length, "a149")}`);
  expect(codesOf(edit(texts.map((text) => [text, files])))).toEqual([false, true, false]);
});

test("an error in one run leaves no trace in the next", () => {
  const files = { "a.shield": 'const PATHS = ["./a" + "/**"]' };
  const policy = (rest) => `import { PATHS } from "./a.shield"\n${rest}
    commands c { rule keep { for path in cmd.deleting(PATHS)\n deny "no" } }`;
  const texts = ["const _a = nothing", "", "const _a = nothing"].map(policy);
  expect(codesOf(edit(texts.map((text) => [text, files])))).toEqual([true, false, true]);
});
