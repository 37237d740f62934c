import type { Decision } from "../command/types.ts";
import { feedback } from "../feedback.ts";
import type { Outcome, RuleResult } from "../types.ts";
import { type KeyLists, show } from "../values/show.ts";
import { factsOf } from "../values/snapshot.ts";
import type { Judgement } from "./stamp.ts";

type Range = readonly [from: number, to: number];

/** A rule, the check of a parameter against its contract, or an included command policy. */
export interface Step {
  readonly name: string;
  readonly kind: "contract" | "deny" | "confirm" | "warn";
  /** The range of steps that do not run unless this one passes. */
  readonly skips?: Range;
  /** More such ranges, one for each `gate include` that it came through. */
  readonly stops?: readonly Range[];
}

/** The rules of one call that need a person. The second step of a name is `name#2`, so that a yes covers only one. */
export interface Consent {
  readonly approved: readonly string[];
  /** Filled in as the call is judged. */
  readonly asked: string[];
}

/** A rule that fails for more items than this reports only the first ones. */
const MAX_MESSAGES = 10_000;

/** Up to this many names are quicker to search than to put in a set. */
const FEW = 16;

export const NONE: readonly never[] = /* @__PURE__ */ Object.freeze([]);

export const resultsOf = (steps: readonly Step[], status: RuleResult["status"]): readonly RuleResult[] =>
  steps
    .filter(({ kind }) => kind !== "contract")
    .map(({ name }) => Object.freeze({ rule: name, status, messages: NONE }));

/** Most of a report's lists get one item, and a literal is much quicker than a list that has to grow. */
function append<T>(list: T[], item: T): T[] {
  if (list.length === 0) return [item];
  list.push(item);
  return list;
}

interface Failure {
  readonly position: number;
  readonly kind: Step["kind"];
  readonly result: { rule: string; status: "failed" | "error"; messages: string[] };
}

/** What generated code tells of its steps, which it runs in order. */
export class Report {
  readonly #steps: readonly Step[];
  #failures: Failure[] = [];
  #last: Failure | undefined;
  #details: Set<string> | undefined;
  #keyLists: KeyLists | undefined;
  readonly #consent: Consent | undefined;
  /** True at the position of each step that does not run. */
  #skipped: boolean[] | undefined;
  #held: Map<number, Set<string>> | undefined;

  constructor(steps: readonly Step[], consent?: Consent) {
    this.#steps = steps;
    this.#consent = consent;
  }

  get isClean(): boolean {
    return this.#failures.length === 0 && !this.#held;
  }

  runs(position: number): boolean {
    return this.#skipped?.[position] !== true;
  }

  fail(position: number, message: string): void {
    const result = this.#failure(position);
    if (result.messages.length < MAX_MESSAGES) result.messages = append(result.messages, message);
  }

  /** Each reason of an included command policy counts as one of its rules. */
  decided(position: number, { reasons }: Pick<Decision, "reasons">): void {
    const { name } = this.#steps[position] as Step;
    for (const { rule, message, decision } of reasons) {
      if (decision !== "allow") this.#add(position, decision, `${name}.${rule}`).messages.push(message);
    }
  }

  /** A value for one of the messages. */
  show(value: unknown, secrets?: readonly string[]): string {
    if (typeof value !== "object" || value === null) return show(value);
    const facts = secrets ? undefined : factsOf(value);
    if (facts) facts.shown ??= show(value);
    else this.#keyLists ??= new Map();
    return facts?.shown ?? show(value, secrets, this.#keyLists);
  }

  /** Tells the host what the model must not be told. */
  confide(detail: string): void {
    this.#details ??= new Set();
    if (this.#details.size < MAX_MESSAGES) this.#details.add(detail);
  }

  hold(position: number, alternative: string): void {
    this.#held ??= new Map();
    this.#held.set(position, (this.#held.get(position) ?? new Set<string>()).add(alternative));
  }

  /** Fails a contract, if no violation has done so. */
  refuse(position: number): void {
    const { rule, messages } = this.#failure(position);
    if (messages.length === 0) messages.push(`The value does not fit ${rule}`);
  }

  error(position: number, cause: string, item?: number, detail?: string): void {
    if (detail !== undefined) this.confide(detail);
    const result = this.#failure(position);
    result.status = "error";
    const what = this.#steps[position]?.kind === "contract" ? "Contract" : "Rule";
    const where = item === undefined ? "" : ` for item ${item}`;
    this.fail(position, `${what} ${result.rule} could not be evaluated${where}: ${cause}`);
  }

  /** `passed` holds the result that each rule has when it passes, or nothing for a rule that does not apply. */
  judgement(passed: readonly (RuleResult | undefined)[]): Judgement {
    let decision: Outcome = "allow";
    let failed: string[] = [];
    let errors: string[] = [];
    const warnings: string[] = [];
    for (const { kind, result } of this.#failures) {
      for (const message of result.messages) {
        if (kind === "warn") warnings.push(message);
        else errors = append(errors, message);
      }
      if (kind === "warn") continue;
      if (failed.length > FEW || !failed.includes(result.rule)) failed = append(failed, result.rule);
      if (decision !== "deny") decision = kind === "confirm" && result.status === "failed" ? "confirm" : "deny";
    }
    const results = this.#results(passed);
    const verdict = {
      decision,
      valid: decision === "allow",
      failed: failed.length > FEW ? [...new Set(failed)] : failed,
      errors,
      warnings,
      results,
      feedback: feedback(decision, errors),
    };
    if (this.#details) for (const message of errors) this.#details.delete(message);
    return this.#details?.size ? { ...verdict, details: [...this.#details] } : verdict;
  }

  #results(passed: readonly (RuleResult | undefined)[]): RuleResult[] {
    const results: RuleResult[] = [];
    let rules = 0;
    let failures = 0;
    for (let position = 0; position < this.#steps.length; position++) {
      const { name, kind } = this.#steps[position] as Step;
      const whenPassed = kind === "contract" ? undefined : passed[rules++];
      const failuresBefore = failures;
      while (failures < this.#failures.length && this.#failures[failures]?.position === position) {
        results.push((this.#failures[failures++] as Failure).result);
      }
      if (whenPassed && failures === failuresBefore) {
        results.push(this.runs(position) ? whenPassed : { rule: name, status: "skipped", messages: NONE });
      }
      const held = whenPassed && this.#held?.get(position);
      if (held) results.push({ ...(results.pop() as RuleResult), held: [...held] });
    }
    return results;
  }

  #failure(position: number): Failure["result"] {
    const last = this.#last;
    if (last?.position === position) return last.result;
    const { name, kind } = this.#steps[position] as Step;
    return this.#add(position, kind, name);
  }

  #add(position: number, kind: Step["kind"], rule: string): Failure["result"] {
    const result: Failure["result"] = { rule, status: "failed", messages: [] };
    this.#last = { position, kind, result };
    this.#failures = append(this.#failures, this.#last);
    // A gate that a person has approved stops nothing, since a rule behind it may still deny.
    if (kind === "warn" || (kind === "confirm" && this.#ask(position, rule))) return result;
    const { skips, stops } = this.#steps[position] as Step;
    if (skips) this.#skip(skips);
    if (stops) for (const range of stops) this.#skip(range);
    return result;
  }

  /** True if the answer is already yes. */
  #ask(position: number, rule: string): boolean {
    if (!this.#consent) return false;
    const { name } = this.#steps[position] as Step;
    const namesakes = this.#steps.slice(0, position).filter((step) => step.name === name).length;
    const question = namesakes === 0 ? rule : `${rule}#${namesakes + 1}`;
    this.#consent.asked.push(question);
    return this.#consent.approved.includes(question);
  }

  #skip([from, to]: Range): void {
    this.#skipped ??= new Array<boolean>(this.#steps.length);
    this.#skipped.fill(true, from, to);
  }
}
