// The requests that every target must answer with the same bytes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compileProgram } from "../../compiler/index.ts";
import type { Program } from "../../compiler/ir/program.ts";
import { runTests } from "../../compiler/run-tests.ts";
import { type DecideOptions, Session } from "../../runtime/index.ts";
import type { Request } from "../../src/enforce/protocol/messages.ts";
import { link } from "../../src/library/compile.ts";
import { fileResolver, readSource } from "../../src/system/resolver.ts";
import { SHIPPED } from "../../src/system/shipped.ts";
import { AGENT, CONVERSATIONS, POLICY, STATE } from "../doors/conversations.ts";
import { ERRORS, HOLDS, INPUT } from "../rules/builtin-cases.ts";
import { replayer } from "./replay.ts";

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

let sessions = 0;

/** The requests of a host that plays a transcript's steps, a second apart. Each question gets a yes, unless scripted. */
function conversation(policy: object, agent: string, steps: unknown, usualState: unknown): Request[] {
  const session = `session ${++sessions}`;
  const requests: Request[] = [];
  const replay = replayer(policy, Session);
  function send(method: string, fields: object) {
    requests.push({ call: `${agent}.${method}`, session, now: 1_900_000_000_000 + 1000 * requests.length, ...fields });
    return JSON.parse(replay(JSON.stringify(requests.at(-1)))).result;
  }
  for (const { user, tool, arguments: input, state = usualState, result, error, expected } of steps as Record<
    string,
    unknown
  >[]) {
    let verdict = user === undefined ? send("admit", { tool, input, state }) : send("user", { input: user });
    const { id, decision } = verdict;
    if (expected === "confirm: no") send("refuse", { id });
    else if (decision === "confirm") verdict = send("approve", { id, state });
    if (verdict.valid) send("settle", error === undefined ? { id, result } : { id, error });
  }
  return requests;
}

/** Builds leave `test` blocks out, so this runs them here, and gives a request for each method that a call could use. */
function callsInTests(program: Program): Request[] {
  const calls: Request[] = [];
  const policy = link(program);
  function onRun(name: string, input: unknown, context: unknown): void {
    const add = (methods: readonly string[], rest?: object) =>
      calls.push(...methods.map((method) => ({ call: `${name}.${method}`, input, ...rest })));
    const kind = program.declarations.find((each) => each.name === name)?.kind;
    if (kind === "ruleset") add(["check", "validate", "guard"], { state: context });
    if (kind === "contract") add(["is", "repair"]);
    if (kind === "agent" && name in policy) calls.push(...conversation(policy, name, input, context));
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

function conversations(): Part {
  const program = compileFile(POLICY);
  const policy = link(program);
  const requests = Object.values(CONVERSATIONS).flatMap((steps) => conversation(policy, AGENT, steps, STATE));
  return part("conversations", program, requests);
}

function builtIns(): Part {
  const conditions = [...HOLDS, ...ERRORS.map((value) => `${value} is null`)];
  const text = conditions.map((it, index) => `ruleset r${index}(p, s) { rule it { require ${it} } }`).join("\n");
  const requests = conditions.map((_, index) => ({ call: `r${index}.validate`, input: INPUT, state: INPUT }));
  return part("built-ins", compileProgram({ path: "built-ins.shield", text }, fileResolver).program, requests);
}

export const conformanceSuite = (): Part[] => [
  testBlocks(
    "shipped-tests",
    Object.keys(SHIPPED).filter((path) => path.endsWith(".shield")),
  ),
  testBlocks("engine-differences", [join(import.meta.dirname, "fixtures/engines.shield")]),
  builtIns(),
  conversations(),
  commandCorpus(),
  repairCorpus(),
];
