// Replays a transcript as a timeline.
import { Replay } from "../../../../runtime/agent/replay.ts";
import type { Agent, AgentVerdict, Settlement } from "../../../../runtime/agent/types.ts";
import { messageOf } from "../../../../runtime/fault.ts";
import { anchor, isObject } from "../../../../runtime/index.ts";
import { callsIn, foldersOf } from "../../../enforce/replay/calls.ts";
import type { CallStep } from "../../../enforce/replay/judge.ts";
import { readTranscripts, type Transcript } from "../../../enforce/replay/transcripts.ts";
import { type AgentView, type CallView, clipped, type Entry, objects, type RuleView, STATUSES } from "./outcome.ts";
import type { RuleFinder } from "./rules.ts";

const MAX_VALUE = 300;

const brief = (value: unknown): string => clipped(JSON.stringify(value) ?? "", MAX_VALUE);

function endingOf(settlement: Settlement | undefined): CallView["ending"] {
  if (!settlement) return undefined;
  const { withheld, outcome, result, error } = settlement;
  if (withheld) return { label: "was withheld:", text: brief(result) };
  if (outcome === "failed")
    return { label: "failed", text: brief(error instanceof Error ? error.message : (error ?? result)) };
  return result === undefined ? undefined : { label: "returned", text: brief(result) };
}

class Timeline {
  readonly entries: Entry[] = [];
  /** By where each is written. */
  readonly gravest = new Map<number, RuleView>();
  readonly #agent: Agent;
  readonly #finder: RuleFinder;

  constructor(agent: Agent, finder: RuleFinder) {
    this.#agent = agent;
    this.#finder = finder;
  }

  add(transcript: Transcript, givenState: unknown): void {
    const state = transcript.state ?? givenState;
    const now = isObject(state) && typeof state.now === "number" ? state.now : Date.now();
    const replay = new Replay(this.#agent, { state: state === undefined ? state : anchor(state), now, explain: true });
    const { start: project, home } = foldersOf(transcript);
    const callsOf = transcript.host && callsIn(transcript, state !== undefined, () => ({ project, home }));
    for (const step of transcript.steps) {
      if (isObject(step) && "tool" in step) {
        for (const call of callsOf?.(step) ?? [step]) this.entries.push(this.#call(replay, call));
      } else {
        replay.step(step);
        this.entries.push({ kind: "user", text: clipped(String(step.user), 2 * MAX_VALUE) });
      }
    }
  }

  #call(replay: Replay, step: CallStep): CallView {
    const { marks, vouchings } = replay.session;
    const earlier = { marks: marks.size, vouchings: vouchings.length };
    const { tool, decision, results, values = [], details = [] } = replay.step(step) as AgentVerdict;
    const rules = [...results, ...(replay.settlement?.results ?? [])].map((result) =>
      this.#finder.view(result, decision, tool),
    );
    for (const rule of rules) this.#note(rule);
    const valuesRead = ({ name, status }: RuleView): string[] => [
      ...values.filter(({ rule }) => rule === name).map(({ label, text }) => `${label} is ${text}`),
      ...(status === "error" || name === "state" ? details : []),
    ];
    return {
      kind: "call",
      tool: String(tool),
      arguments: brief(step.arguments),
      decision,
      objections: rules.filter(objects).map((rule) => ({ ...rule, values: valuesRead(rule) })),
      ending: endingOf(replay.settlement),
      marks: [...marks.keys()].slice(earlier.marks),
      trusts: vouchings.slice(earlier.vouchings).flatMap(({ values }) => values.map(String)),
    };
  }

  #note(rule: RuleView): void {
    if (rule.at === undefined) return;
    const known = this.gravest.get(rule.at);
    if (!known || STATUSES.indexOf(rule.status) > STATUSES.indexOf(known.status)) this.gravest.set(rule.at, rule);
  }
}

export function converse(agent: Agent, text: string, state: unknown, finder: RuleFinder): AgentView {
  const timeline = new Timeline(agent, finder);
  const { entries } = timeline;
  const findings = readTranscripts(text, "transcript");
  const hasSeveral = findings.filter((found) => "steps" in found).length > 1;
  for (const found of findings) {
    try {
      if ("problem" in found) throw new Error(found.problem);
      if (hasSeveral) entries.push({ kind: "session", text: clipped(String(found.id), MAX_VALUE) });
      timeline.add(found, state);
    } catch (error) {
      entries.push({ kind: "problem", text: `Skipped from line ${found.place.line}: ${messageOf(error)}` });
    }
  }
  return { kind: "agent", entries, rules: [...timeline.gravest.values()] };
}
