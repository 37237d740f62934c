import { Fault } from "../fault.ts";
import type { Outcome } from "../types.ts";
import type { Analysis } from "./analysis.ts";
import { Command } from "./command.ts";
import { type Extent, Invocation } from "./invocation.ts";
import { levelOf, MAX_SCORE, MODES, STRICTNESS } from "./levels.ts";
import { NEEDS, type Rules } from "./rules.ts";
import { NONE } from "./stream.ts";
import type { RuleTable } from "./tables.ts";
import type { Mode, Reason } from "./types.ts";
import { UNKNOWN } from "./unknown.ts";

/** A rule that applied to a command, that failed, or that an unknown word kept from an answer. */
interface Finding {
  readonly table: RuleTable;
  readonly result: unknown;
  readonly doubted: boolean;
  readonly extent: Extent;
}

type RuleFilter = (table: RuleTable) => boolean;

const isOfNoProgram: RuleFilter = ({ needs }) => needs !== NEEDS.undeclared;
const isOfEffects: RuleFilter = (table) => table.needs !== undefined && isOfNoProgram(table);

const strictest = (reasons: readonly Reason[]): number =>
  reasons.reduce((most, { decision }) => Math.max(most, STRICTNESS[decision]), 0);

/** A loop gives the same reason again and again. It is dropped if it is among this many before it. */
const REPEAT_WINDOW = 64;

/** Turns the commands that were found in a line into reasons and a score. */
export class Judge {
  score = 0;
  readonly reasons: Reason[] = [];
  /** The categories of the rules with a score of 0. */
  readonly labels: string[] = [];
  readonly #analysis: Analysis;
  readonly #rules: Rules;
  readonly #mode: Mode;
  readonly #fallback: Outcome;

  constructor(analysis: Analysis, rules: Rules, mode: Mode, fallback: Outcome) {
    this.#analysis = analysis;
    this.#rules = rules;
    this.#mode = mode;
    this.#fallback = fallback;
  }

  add(rule: string, text: string, decision: Outcome, { start, end }: Extent, risk?: RuleTable): void {
    const message =
      text.includes(UNKNOWN) || text.includes("\\u001a")
        ? text.replaceAll(UNKNOWN, "…").replaceAll("\\u001a", "…")
        : text;
    const { reasons } = this;
    for (let index = Math.max(0, reasons.length - REPEAT_WINDOW); index < reasons.length; index++) {
      const other = reasons[index] as Reason;
      if (other.start === start && other.rule === rule && other.decision === decision && other.message === message)
        return;
    }
    const part = this.#analysis.line.slice(start, end);
    const { score, category } = risk ?? {};
    reasons.push(
      risk
        ? { rule, message, part, start, end, decision, score, category }
        : { rule, message, part, start, end, decision },
    );
  }

  #findings(call: Invocation, counts: RuleFilter | undefined): readonly Finding[] {
    const cmd = new Command(call, this.#analysis);
    let findings: Finding[] | undefined;
    for (const { table, test } of this.#rules(call)) {
      if (counts && !counts(table)) continue;
      cmd.doubted = false;
      cmd.sawLine = false;
      const result = test(cmd, call, this.#analysis);
      const doubted = cmd.doubted && !call.lead;
      if (result === undefined && !doubted) continue;
      if (table.score === 0) {
        this.labels.push(table.category as string);
        continue;
      }
      cmd.flagged ||= typeof result === "string" && table.decision !== "allow";
      const extent = cmd.sawLine ? { start: 0, end: this.#analysis.line.length } : call.site.extent;
      findings ??= [];
      findings.push({ table, result, doubted, extent });
    }
    return findings ?? NONE;
  }

  #isCovered(call: Invocation, findings: readonly Finding[]): boolean {
    const { wrapper, env, remote } = call.site;
    let open = wrapper?.uncoveredWords;
    // `allow "sudo apt-get"` names the command inside the wrapper too.
    if (open !== undefined && (open >= call.words.length || wrapper?.words.at(-call.words.length) !== call.words[0]))
      open = undefined;
    // So does `allow "npm run deploy"`.
    if (call.lead?.from.uncoveredWords !== undefined) open = 0;
    const isPlain = env === undefined && !remote && !wrapper?.isRisky;
    for (const { table, result, doubted } of isPlain ? findings : NONE) {
      if (table.decision !== "allow" || typeof result !== "string" || doubted) continue;
      if (!table.prefix && call.words[0] !== call.program) continue;
      open = Math.min(open ?? Infinity, call.words.length - (table.prefix?.length ?? 0));
    }
    call.uncoveredWords = open;
    return open !== undefined;
  }

  judge(call: Invocation, counts?: RuleFilter): void {
    const findings = this.#findings(call, counts);
    const fallback = call.lead ? "allow" : this.#fallback;
    const covered = this.#isCovered(call, findings);
    call.isRisky = call.site.wrapper?.isRisky ?? false;
    if (findings.length > 0 || fallback !== "allow") this.#report(call, findings, covered, fallback);
    if (call.site.redirections && !call.lead && call.words.length > 0) this.#judgeRedirections(call, covered);
  }

  /** Neither an `allow` nor a rule's exception for a program covers what is redirected beside the command. */
  #judgeRedirections({ site }: Invocation, covered: boolean): void {
    const { reasons } = this;
    const { length } = reasons;
    this.judge(new Invocation(NONE, site, this.#analysis.programs), covered ? isOfNoProgram : isOfEffects);
    // Unless they were waived, most of these have been given for the command.
    if (!covered && reasons.length > length && strictest(reasons.slice(length)) <= strictest(reasons.slice(0, length)))
      reasons.length = length;
  }

  #report(call: Invocation, findings: readonly Finding[], covered: boolean, fallback: Outcome): void {
    const total = findings.reduce(
      (sum, { table, result }) => sum + (typeof result === "string" ? (table.score ?? 0) : 0),
      0,
    );
    const score = Math.min(MAX_SCORE, total);
    const level = levelOf(score);
    const byRisk = covered && level !== "critical" ? "allow" : (MODES[this.#mode][level] ?? "allow");
    this.score = Math.max(this.score, score);
    call.isRisky ||= score > 0;

    let isHeld = byRisk !== "allow";
    for (const { table, result, extent } of findings) {
      if (result instanceof Fault)
        this.add(table.name, `The rule could not be evaluated: ${result.cause}`, "confirm", extent);
      if (typeof result !== "string" || table.decision === "allow") continue;
      const message = call.lead?.script ? `In ${call.lead.script}: ${result}` : result;
      this.add(table.name, message, table.decision ?? byRisk, extent, table.decision ? undefined : table);
      isHeld ||= table.decision !== undefined;
    }
    const doubt = findings.find(
      ({ table, doubted }) =>
        doubted && table.decision !== "allow" && !(covered && levelOf(table.score ?? MAX_SCORE) !== "critical"),
    );
    if (doubt && !isHeld)
      this.add(
        doubt.table.name,
        "Part of this command is not known until the line runs, so this rule might apply",
        "confirm",
        doubt.extent,
      );

    if (!covered && fallback !== "allow")
      this.add("default", "The policy does not list this as allowed", fallback, call.site.extent);
  }
}
