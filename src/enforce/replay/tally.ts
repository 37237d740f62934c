// Counts what a replay finds. Nothing here needs Node.
import type { ValueRead } from "../../../runtime/agent/types.ts";
import type { Outcome, RuleResult } from "../../../runtime/types.ts";
import type { JudgedCall, Opinion } from "./judge.ts";
import type { Place, Skipped, Transcript } from "./transcripts.ts";

export interface Example {
  readonly session: unknown;
  readonly place: Place;
  /** Among the session's calls, from 1. */
  readonly position: number;
  readonly tool: string;
  readonly arguments: unknown;
  readonly messages: readonly string[];
  readonly values: readonly ValueRead[];
  /** Why a rule could not be evaluated. */
  readonly details: readonly string[];
}

/** The calls that one rule objected to, or whose decisions flipped in one way because of it. */
export interface Group {
  readonly rule: string;
  /** The decisions on those calls, or else `withheld`, `warn` or a flip such as `allow → deny`. */
  readonly effects: Set<string>;
  readonly examples: Example[];
  calls: number;
  sessions: number;
  lastSession: number;
}

export class Tally {
  sessions = 0;
  calls = 0;
  readonly decisions: Record<Outcome, number> = { allow: 0, confirm: 0, deny: 0 };
  /** Sessions in which every call is allowed. */
  untouched = 0;
  readonly flips = new Map<string, number>();
  lacksState = false;
  skipped = 0;
  readonly firstSkipped: Skipped[] = [];
  readonly #groups = new Map<string, Group>();
  readonly #examples: number;

  /** Keeps so many examples of each rule. */
  constructor(examples: number) {
    this.#examples = examples;
  }

  /** The largest first. */
  get groups(): Group[] {
    return [...this.#groups.values()].sort((a, b) => b.calls - a.calls);
  }

  skip(skipped: Skipped): void {
    if (this.skipped++ < 3) this.firstSkipped.push(skipped);
  }

  /** With an old policy's verdicts on the same calls, only the decisions that differ are grouped. */
  add(transcript: Transcript, calls: readonly JudgedCall[], old?: readonly JudgedCall[]): void {
    this.sessions++;
    this.calls += calls.length;
    if (calls.every(({ decision }) => decision === "allow")) this.untouched++;
    calls.forEach((call, index) => {
      this.decisions[call.decision]++;
      this.lacksState ||= call.opinions.some(({ lacksState }) => lacksState);
      const at = { transcript, position: index + 1 };
      const before = old?.[index];
      if (!before) this.#addObjections(call, at);
      else if (before.decision !== call.decision) this.#addFlip(before, call, at);
    });
  }

  #addObjections({ opinions, decision, failed }: JudgedCall, at: At): void {
    for (const rule of failed) this.#note(rule, decision, opinions, at);
    for (const opinion of opinions) {
      const { verdict, settlement } = opinion;
      if (settlement?.withheld) for (const rule of settlement.failed) this.#note(rule, "withheld", [opinion], at);
      if (verdict.warnings.length === 0) continue;
      for (const { rule, messages } of verdict.results) {
        if (messages.length > 0 && !failed.includes(rule)) this.#note(rule, "warn", [opinion], at);
      }
    }
  }

  #addFlip(before: JudgedCall, after: JudgedCall, at: At): void {
    const flip = `${before.decision} → ${after.decision}`;
    this.flips.set(flip, (this.flips.get(flip) ?? 0) + 1);
    const gained = after.failed.filter((rule) => !before.failed.includes(rule));
    const lost = before.failed.filter((rule) => !after.failed.includes(rule));
    // If the same rules fail, one of them has changed how it objects.
    for (const rule of gained.length + lost.length > 0 ? gained : after.failed)
      this.#note(rule, flip, after.opinions, at, flip);
    for (const rule of lost) this.#note(rule, flip, before.opinions, at, flip);
  }

  #note(rule: string, effect: string, opinions: readonly Opinion[], at: At, apart = ""): void {
    let group = this.#groups.get(apart + rule);
    if (!group) {
      group = { rule, effects: new Set(), examples: [], calls: 0, sessions: 0, lastSession: 0 };
      this.#groups.set(apart + rule, group);
    }
    group.effects.add(effect);
    group.calls++;
    // Examples from different sessions say more.
    if (group.lastSession === this.sessions) return;
    group.lastSession = this.sessions;
    group.sessions++;
    if (group.examples.length < this.#examples) group.examples.push(exampleOf(rule, opinions, at));
  }
}

interface At {
  readonly transcript: Transcript;
  readonly position: number;
}

function exampleOf(rule: string, opinions: readonly Opinion[], { transcript, position }: At): Example {
  const opinion = opinions.find(({ verdict }) => verdict.failed.includes(rule)) ?? opinions[0];
  const { call, verdict, settlement } = opinion as Opinion;
  const results: readonly RuleResult[] = [...verdict.results, ...(settlement?.results ?? [])];
  return {
    session: transcript.id,
    place: transcript.place,
    position,
    tool: call.tool,
    arguments: verdict.repair.ok ? verdict.repair.value : call.arguments,
    messages: results.flatMap((result) => (result.rule === rule ? result.messages : [])),
    values: verdict.values?.filter((value) => value.rule === rule) ?? [],
    details: verdict.details ?? settlement?.details ?? [],
  };
}
