import type { Span } from "../grammar/diagnostic.ts";
import {
  type Agent,
  type AgentVerdict,
  anchor,
  type CommandPolicy,
  type Contract,
  type DecideOptions,
  type Externs,
  escapeControls,
  Fault,
  isObject,
  Replay,
  type Ruleset,
  show,
  type TranscriptStep,
  toPlain,
} from "../runtime/index.ts";
import { clip } from "../runtime/values/show.ts";
import { ModuleBuilder } from "./code/module.ts";
import { watchConditions } from "./conditions.ts";
import { type ConditionCoverage, Coverage, loneConditions, type RuleCoverage } from "./coverage.ts";
import { emitModule } from "./emit/index.ts";
import { type Expectation, emitExpectations } from "./emit/tests.ts";
import { instantiate } from "./emit/wrap.ts";
import type { Program } from "./ir/program.ts";

export interface TestFailure {
  readonly span: Span;
  readonly message: string;
  /** What the parts of the condition came to, and what a refused proposal was told. */
  readonly values: readonly { readonly label: string; readonly text: string }[];
}

export interface TestResult {
  readonly title: string;
  readonly span: Span;
  readonly failures: readonly TestFailure[];
}

export interface TestRun {
  readonly tests: readonly TestResult[];
  readonly coverage: readonly RuleCoverage[];
}

export interface TestOptions {
  readonly externs?: Externs;
  /** Hears of each call of a ruleset, a contract or a command policy, with its two arguments. */
  readonly onRun?: (name: string, input: unknown, context: unknown) => void;
}

type Target = Ruleset | Contract | CommandPolicy | Agent;

const MAX_VALUE = 2_000;

function printValue(value: unknown): string {
  const plain = toPlain(value);
  if (plain instanceof Fault) return show(value);
  return clip(escapeControls(JSON.stringify(plain)), MAX_VALUE);
}

/** The verdict on the last step, with `after` if that step says how the call ended. */
function converse(agent: Agent, steps: unknown, state: unknown, coverage: Coverage): AgentVerdict {
  const last: unknown = Array.isArray(steps) && steps.at(-1);
  if (!isObject(last) || !("tool" in last)) throw new TypeError("an agent takes a list of steps that ends with a call");
  const now = isObject(state) && typeof state.now === "number" ? state.now : 0;
  const replay = new Replay(agent, { state: anchor(state ?? null), now, explain: true });
  let verdict: AgentVerdict | undefined;
  for (const step of steps as TranscriptStep[]) {
    verdict = replay.step(step);
    if (verdict) coverage.addCall(agent.name, verdict, replay.settlement);
  }
  return { ...(verdict as AgentVerdict), ...(("result" in last || "error" in last) && { after: replay.settlement }) };
}

/** Runs a file's `test` blocks on the code that a build would give. */
export function runTests(program: Program, { externs = {}, onRun }: TestOptions = {}): TestRun {
  const module = new ModuleBuilder(program, { optimize: true, repair: true });
  const expectations = program.tests.map((test) => emitExpectations(module, test));
  const exports = expectations.flat().map(({ local }) => ({ name: String(local), local, kind: "fn" }));
  const functions = instantiate({ ...module.print(), exports }) as Record<string, (host: object) => unknown>;
  const coverage = new Coverage(program);
  let told: readonly string[] = [];

  const targets = new Map<string, Target>();

  function run(id: string, args: unknown[]): unknown {
    const target =
      targets.get(id) ?? (Object.values(instantiate(emitModule({ ...program, exports: [id] })))[0] as Target);
    targets.set(id, target);
    const plain = toPlain(args);
    if (plain instanceof Fault) return plain;
    const [input, context] = plain as unknown[];
    onRun?.(target.name, input, context);
    if (target.kind === "contract") {
      const report = target.repair(input);
      told = report.violations.map(({ message }) => message);
      return report;
    }
    if (target.kind === "agent") {
      const verdict = converse(target.with({ externs }), input, context, coverage);
      told = [
        ...verdict.errors,
        ...(verdict.details ?? []),
        ...(verdict.values ?? []).map(({ label, text }) => `${label} is ${text}`),
      ];
      return verdict;
    }
    if (target.kind === "ruleset") {
      const verdict = target.with({ externs }).validate(input, context);
      coverage.addVerdict(target.name, verdict);
      told = verdict.errors;
      return verdict;
    }
    const decision = target.with({ externs }).decide(input as string, context as DecideOptions);
    coverage.addDecision(target.name, decision);
    told = decision.reasons.map(({ rule, message }) => `${rule}: ${message}`);
    return decision;
  }

  function check({ condition: { span }, sides, local }: Expectation): TestFailure[] {
    told = [];
    let outcome: unknown;
    try {
      outcome = functions[String(local)]?.({ ...externs, [Symbol.for("shield.run")]: run });
    } catch (error) {
      outcome = new Fault(show((error as Error).message));
    }
    if (outcome === undefined) return [];
    const reasons = told.slice(0, 5).map((text) => ({ label: "reason", text }));
    if (outcome instanceof Fault)
      return [{ span, message: `could not be evaluated: ${outcome.cause}`, values: reasons }];
    const values = (outcome as unknown[]).map((value, at) => ({ label: sides[at] as string, text: printValue(value) }));
    return [{ span, message: "the expectation is false", values: [...values, ...reasons] }];
  }

  const tests = program.tests.map(({ title, span }, at) => {
    const expected = expectations[at] ?? [];
    const start = { ...span, end: span.start };
    const empty = { span: start, message: "the test has no `expect`, so it checks nothing", values: [] };
    return { title, span, failures: expected.length > 0 ? expected.flatMap(check) : [empty] };
  });
  return { tests, coverage: coverage.rules() };
}

/** Runs the tests once more, on code that notes which way each condition of the wanted files goes. */
export function coverConditions(
  program: Program,
  externs: Externs,
  isWanted: (file: string) => boolean,
): readonly ConditionCoverage[] {
  if (!program.declarations.some(({ span }) => isWanted(span.file))) return [];
  const watched = watchConditions(program);
  const seen = watched.conditions.map(({ expr }) => ({ expr, wasTrue: false, wasFalse: false }));
  const watchers = watched.externs((at, truth) => {
    (seen[at] as (typeof seen)[number])[truth ? "wasTrue" : "wasFalse"] = true;
  });
  runTests(watched.program, { externs: { ...externs, ...watchers } });
  const lone = loneConditions(program);
  return seen
    .filter(({ expr }) => isWanted(expr.span.file) && expr.kind !== "constant" && !lone.has(expr.span))
    .map(({ expr, ...ways }) => ({ span: expr.span, ...ways }));
}
