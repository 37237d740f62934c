import { accepted } from "../contract/report.ts";
import type { Contract, RepairOptions, RepairReport, Schema } from "../contract/types.ts";
import { isObject, isTooDeep, TOO_DEEP } from "../json.ts";
import { NONE, Report, resultsOf, type Step } from "../rules/report.ts";
import type { Externs, RuleResult } from "../types.ts";
import { prepared } from "../values/anchor.ts";
import { length } from "../values/collections.ts";
import { memoize } from "../values/memoize.ts";
import { factsOf } from "../values/snapshot.ts";
import { agentOf } from "./engine.ts";
import { bothKeeps } from "./keep.ts";
import { fitsAny } from "./patterns.ts";
import type { Redactor } from "./results.ts";
import { type Session, UNRECORDED } from "./session.ts";
import { ALLOWED, denial, type Question, type Review, type Ruling, type ToolRules } from "./tool-rules.ts";
import type { Agent, Keeps, PastCall, ValueRead } from "./types.ts";
import { SessionWindow } from "./window.ts";

/** A rule with a `for` reads some for each item that fails. */
const MAX_VALUES = 100;

/** The first levels of a value, without the fields that the log left out. */
function recorded(value: unknown, depth = 3): unknown {
  if (depth === 0 || typeof value !== "object" || value === null || factsOf(value)) return value;
  if (Array.isArray(value)) return value.slice(0, MAX_VALUES).map((item) => recorded(item, depth - 1));
  const fields = isObject(value) && Object.entries(value).filter(([, field]) => field !== UNRECORDED);
  return fields ? Object.fromEntries(fields.map(([name, field]) => [name, recorded(field, depth - 1)])) : value;
}

/** What generated code tells of an agent's rules and clauses. */
class AgentReport extends Report {
  marks: string[] | undefined;
  /** Only if they are wanted. */
  values: ValueRead[] | undefined;
  fails = false;
  trusted: (string | number)[] | undefined;

  mark(label: string): void {
    this.marks ??= [];
    if (!this.marks.includes(label)) this.marks.push(label);
  }

  read(rule: string, label: string, text: string): void {
    if (this.values && this.values.length < MAX_VALUES) this.values.push({ rule, label, text });
  }

  /** The start of a large list or object tells a reader nothing. */
  summarise(value: unknown, secrets?: readonly string[]): string {
    const text = this.show(recorded(value), secrets);
    if (!text.endsWith("…")) return text;
    if (Array.isArray(value)) return `a list of ${value.length} items`;
    return isObject(value) ? `an object with ${length(value)} keys` : text;
  }

  vouch(value: unknown): void {
    this.trusted ??= [];
    if (Array.isArray(value)) for (const item of value) this.vouch(item);
    else if (typeof value === "string" ? value !== "" : Number.isFinite(value)) this.trusted.push(value as string);
  }
}

type Evaluator = (
  call: unknown,
  state: unknown,
  memo: unknown,
  externs: Externs | undefined,
  report: AgentReport,
  session: SessionWindow,
  result?: unknown,
) => void;

/** A `tool` block, the top of an agent, or its `default`. */
interface Block {
  /** Absent at the top. `unlisted` is for the tools that no block names. */
  readonly tools?: readonly string[] | "unlisted";
  readonly steps: readonly [from: number, to: number];
  /** The steps of its `after`. */
  readonly afterSteps?: readonly [from: number, to: number];
  readonly readsState?: true;
  readonly deniesAll?: true;
  readonly schema?: Schema;
  readonly contract?: Contract;
  readonly labels?: readonly string[];
  readonly redactors?: readonly Redactor[];
  readonly judge?: Evaluator;
  readonly review?: Evaluator;
}

/** An agent as generated code describes it. */
interface Definition {
  readonly name: string;
  readonly policyHash: string;
  readonly steps: readonly Step[];
  readonly blocks: readonly Block[];
  readonly keeps: readonly (Keeps & { readonly tools: readonly string[] })[];
  readonly readsMessages: boolean;
  /** Accepts any value. */
  readonly anything: Schema;
  readonly repair: (schema: Schema, input: unknown, options?: RepairOptions) => RepairReport;
  readonly newMemo: () => object;
}

const STRICT: RepairOptions = { strict: true };

/** A model can make up tool names without end. */
const MAX_REMEMBERED_TOOLS = 1_000;

/** The result that each rule has when it passes, or nothing if its block does not apply. */
function whenPassed(steps: readonly Step[], ranges: readonly Block["steps"][]): (RuleResult | undefined)[] {
  return steps.flatMap((step, position) => {
    const applies = ranges.some(([from, to]) => from <= position && position < to);
    return resultsOf([step], "passed").map((result) => (applies ? result : undefined));
  });
}

function rulesFor(definition: Definition, externs: Externs | undefined, tool: string): ToolRules {
  const { steps, newMemo } = definition;
  const names = ({ tools }: Block): boolean => typeof tools === "object" && fitsAny(tool, tools);
  const listed = definition.blocks.some(names);
  const blocks = definition.blocks.filter(
    (block) => !block.tools || (listed ? names(block) : block.tools === "unlisted"),
  );
  const { schema, contract } = blocks.find((block) => block.schema) ?? {};
  const judges = blocks.flatMap((block) => block.judge ?? []);
  const reviews = blocks.flatMap((block) => block.review ?? []);
  const redactors = blocks.flatMap((block) => block.redactors ?? []);
  const readsState = blocks.some((block) => block.readsState);
  const passed = whenPassed(
    steps,
    blocks.map((block) => block.steps),
  );
  const passedAfter = whenPassed(
    steps,
    blocks.flatMap(({ afterSteps }) => (afterSteps ? [afterSteps] : [])),
  );
  const shown = { ...ALLOWED, results: passedAfter.filter((result) => result !== undefined) };
  const results = Object.freeze(passed.filter((result) => result !== undefined));
  const allowed = { ...ALLOWED, results };

  function repairArguments(input: unknown, options: RepairOptions | undefined): RepairReport {
    if (schema)
      return definition.repair(schema, input, options ? { ...options, strict: options.strict ?? true } : STRICT);
    // With no contract, a string is either the JSON of the arguments or the one argument itself.
    const read = typeof input === "string" && /^\s*\{/.test(input) && definition.repair(definition.anything, input);
    return read || accepted(input, NONE);
  }

  function judge({ session, input, state, options, consent }: Question): Ruling {
    const repair = repairArguments(input, options.repair);
    if (!repair.ok) {
      const errors = repair.violations.map(({ message }) => message);
      return denial((schema ?? definition.anything).name, errors, repair);
    }
    if ((schema ?? definition.anything).unbounded && isTooDeep(repair.value))
      return denial("arguments", [`The arguments cannot be read: ${TOO_DEEP}`]);
    const report = new AgentReport(steps, consent);
    if (options.explain) report.values = [];
    const window = new SessionWindow(session, options.now, tool);
    const memo = prepared(state, newMemo);
    for (const evaluate of judges) evaluate(repair.value, state.value, memo, externs, report, window);
    const verdict = report.isClean ? allowed : report.judgement(passed);
    return { verdict, repair, marks: report.marks ?? NONE, values: report.values };
  }

  function review(session: Session, call: PastCall, result: unknown, now: number): Review {
    const report = new AgentReport(steps);
    const window = new SessionWindow(session, now, tool);
    for (const evaluate of reviews) evaluate(call.arguments, undefined, newMemo(), externs, report, window, result);
    const verdict = report.isClean ? shown : report.judgement(passedAfter);
    return { verdict, fails: report.fails, trusted: report.trusted ?? NONE };
  }

  return {
    listed,
    possible: !blocks.some((block) => block.deniesAll),
    readsState,
    contract,
    keeps: definition.keeps.filter(({ tools }) => fitsAny(tool, tools)).reduce<Keeps>(bothKeeps, {}),
    labels: [...new Set(blocks.flatMap((block) => block.labels ?? []))],
    redactors: redactors.length > 0 ? redactors : undefined,
    judge,
    review: reviews.length > 0 ? review : undefined,
  };
}

export function createAgent(definition: Definition, externs?: Externs): Agent {
  const { name, policyHash, readsMessages } = definition;
  return agentOf({
    name,
    policyHash,
    readsMessages,
    tool: memoize((tool) => rulesFor(definition, externs, tool), MAX_REMEMBERED_TOOLS),
    with: (options) => createAgent(definition, { ...externs, ...options.externs }),
  });
}
