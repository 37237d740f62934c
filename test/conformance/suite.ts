// The requests that every target must answer with the same bytes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compileProgram } from "../../compiler/index.ts";
import type { Program } from "../../compiler/ir/program.ts";
import { runTests } from "../../compiler/run-tests.ts";
import type { DecideOptions } from "../../runtime/index.ts";
import type { Request } from "../../src/enforce/protocol/messages.ts";
import { fileResolver, readSource } from "../../src/system/resolver.ts";
import { SHIPPED } from "../../src/system/shipped.ts";

export interface Part {
  readonly name: string;
  readonly program: Program;
  /** Each is one line of JSON. */
  readonly requests: readonly string[];
}

const STANDARD = "shieldlang/rulesets/commands.shield";
const MODES = ["strict", "balanced", "loose"];

const compileFile = (path: string): Program =>
  compileProgram(readSource(path), fileResolver, { fixtures: true }).program;

const part = (name: string, program: Program, requests: readonly Request[]): Part => ({
  name,
  program,
  requests: [...new Set(requests.map((request) => JSON.stringify(request)))],
});

const corpus = <Case>(area: string): Case[] =>
  readFileSync(join(import.meta.dirname, "..", area, "fixtures/corpus.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Builds leave `test` blocks out, so this runs them here, and gives a request for each method that a call could use. */
function callsInTests(program: Program): Request[] {
  const calls: Request[] = [];
  function onRun(name: string, input: unknown, context: unknown): void {
    const add = (methods: readonly string[], rest?: object) =>
      calls.push(...methods.map((method) => ({ call: `${name}.${method}`, input, ...rest })));
    const kind = program.declarations.find((each) => each.name === name)?.kind;
    if (kind === "ruleset") add(["check", "validate", "guard"], { state: context });
    if (kind === "contract") add(["is", "repair"]);
    if (kind !== "commands") return;
    const { state, ...options } = (context ?? {}) as DecideOptions;
    add(["decide"], { state, options });
  }
  runTests(program, { onRun });
  return calls;
}

/** One module for all that the files' tests call, since each takes seconds to build as WebAssembly. */
function testBlocks(name: string, paths: readonly string[]): Part {
  const files = paths.map((path) => {
    const calls = callsInTests(compileFile(path));
    return { path, calls, names: [...new Set(calls.map(({ call }) => call.split(".")[0]))] };
  });
  const text = files
    .flatMap(({ path, names }) => names.map((called) => `import { ${called} } from "${path}"`))
    .join("\n");
  const { program } = compileProgram({ path: `${name}.shield`, text }, fileResolver);
  const called = program.declarations.filter(({ name, span }) =>
    files.some(({ path, names }) => path === span.file && names.includes(name)),
  );
  return part(
    name,
    { ...program, exports: called.map(({ id }) => id) },
    files.flatMap(({ calls }) => calls),
  );
}

function commandCorpus(): Part {
  const requests = corpus<{ command: string }>("commands").flatMap(({ command }) =>
    MODES.map((mode) => ({
      call: "standard.decide",
      input: command,
      options: { mode, cwd: "/srv/app", home: "/home/dev" },
    })),
  );
  return part("command-corpus", compileFile(STANDARD), requests);
}

function repairCorpus(): Part {
  const cases = corpus<{ schema: unknown; input: unknown }>("repair");
  const text = cases.map((_, index) => `contract Case${index} from "${index}"`).join("\n");
  const resolve = (path: string) => ({ path: `${path}.json`, text: JSON.stringify(cases[Number(path)]?.schema) });
  const requests = cases.flatMap(({ input }, index) =>
    [false, true].map((strict) => ({ call: `Case${index}.repair`, input, options: { strict } })),
  );
  return part("repair-corpus", compileProgram({ path: "corpus.shield", text }, { resolve }).program, requests);
}

export const conformanceSuite = (): Part[] => [
  testBlocks(
    "shipped-tests",
    Object.keys(SHIPPED).filter((path) => path.endsWith(".shield")),
  ),
  testBlocks("engine-differences", [join(import.meta.dirname, "fixtures/engines.shield")]),
  commandCorpus(),
  repairCorpus(),
];
