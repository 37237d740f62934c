import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import { type Agent, type AgentVerdict, anchor, Replay, type TranscriptStep } from "../../../runtime/index.ts";
import { isObject } from "../../../runtime/json.ts";
import type { Direction } from "./change.ts";

/** What an agent made of a conversation, besides its decision on the last call. */
export interface Conduct {
  readonly tool: string;
  /** The positions of the earlier calls that it denied. */
  readonly denied: readonly number[];
  /** What it would decide once a person had said yes. */
  readonly isDeniedOnApproval: boolean;
  readonly marks: readonly string[];
  readonly trusts: readonly (string | number)[];
  readonly fails: boolean;
  readonly withholds: boolean;
  /** The words of the result that the model does not get to see. */
  readonly hidden: readonly string[];
}

const wordsOf = (value: unknown): string[] => JSON.stringify(value ?? "").match(/[\p{L}\p{N}]+|[^"\s\\]/gu) ?? [];

/** The items of a list that are left when each item of the other has taken one away. */
function beyond<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  const counts = new Map<Item, number>();
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1);
  return items.filter((item) => (counts.set(item, (counts.get(item) ?? 0) - 1).get(item) as number) < 0);
}

/** Takes the earlier steps as having happened, as a test does. Undefined unless they are steps that end with a call. */
export function converse(
  agent: Agent,
  { proposal, state }: Input,
): { verdict: AgentVerdict; conduct: Conduct } | undefined {
  const steps = (Array.isArray(proposal) ? proposal : []) as TranscriptStep[];
  const last = steps.at(-1);
  if (!isObject(last) || !("tool" in last) || last.refused) return undefined;
  const start = isObject(state) && typeof state.now === "number" ? state.now : 0;
  const times = [start, ...steps.flatMap((step) => (typeof step?.at === "number" ? step.at : []))];
  if (times.some((time, at) => time < (times[at - 1] ?? time))) return undefined;

  const options = { state: anchor(state ?? null), now: start };
  const replay = new Replay(agent, options);
  try {
    const earlier = steps.slice(0, -1).map((step) => ({ verdict: replay.step(step), ran: !("refused" in step) }));
    // No call runs with arguments that do not fit.
    if (earlier.some(({ verdict, ran }) => ran && verdict?.repair.ok === false)) return undefined;
    const denied = earlier.flatMap(({ verdict, ran }, at) => (ran && verdict?.decision === "deny" ? at : []));
    const { session } = replay;
    const call = { ...options, tool: last.tool, arguments: last.arguments, now: times.at(-1) as number };
    const asked = agent.admit(session, call);
    const [admission] = agent.admit(session, { ...call, assume: true }).events;
    const take = (events: typeof asked.events): void => events.forEach((event) => void session.apply(event));
    const { id } = asked.answer;
    take(asked.events);
    const approved =
      asked.answer.decision === "confirm" ? agent.approve(session, { ...call, id, assume: true }) : undefined;
    take(approved?.events ?? []);
    const end =
      session.running(id) &&
      agent.settle(session, { id, result: last.result, error: last.error ?? undefined, now: call.now });
    const [settled] = end?.events ?? [];
    const conduct = {
      tool: last.tool,
      denied,
      isDeniedOnApproval: approved?.answer.decision === "deny",
      marks: (admission?.type === "admit" && admission.marks) || [],
      trusts: (settled?.type === "settle" && settled.trusts) || [],
      fails: end?.answer.outcome === "failed",
      withholds: end?.answer.withheld ?? false,
      hidden: beyond(wordsOf(last.result), wordsOf(end?.answer.result)),
    };
    return { verdict: asked.answer, conduct };
  } catch (error) {
    // A step that was changed at random may be no step.
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

/** What one version does to restrain a call that the other does not. */
function restraints(own: Conduct, other: Conduct): [gained: string, lost: string] | undefined {
  const [mark] = beyond(own.marks, other.marks);
  const trusted = other.trusts.find((value) => !own.trusts.includes(value));
  if (own.isDeniedOnApproval || other.isDeniedOnApproval)
    return other.isDeniedOnApproval ? undefined : ["now denied after a yes", "no longer denied after a yes"];
  if (mark !== undefined) return [`now marks ${mark}`, `no longer marks ${mark}`];
  if (own.withholds && !other.withholds) return ["now withholds the result", "no longer withholds the result"];
  if (!own.withholds && beyond(own.hidden, other.withholds ? own.hidden : other.hidden).length > 0)
    return ["now redacts more of the result", "now redacts less of the result"];
  if (own.fails && !other.fails) return ["now counts as failed", "no longer counts as failed"];
  return trusted === undefined ? undefined : ["no longer vouches for a value", "now vouches for a value"];
}

/** In words, how a call that both versions let through is treated differently. */
export function effectsOf(before: Conduct, after: Conduct): { direction: Direction; effect: string }[] {
  const [[, lost] = [], [gained] = []] = [restraints(before, after), restraints(after, before)];
  return [
    ...(lost ? [{ direction: "looser", effect: lost } as const] : []),
    ...(gained ? [{ direction: "stricter", effect: gained } as const] : []),
  ];
}
