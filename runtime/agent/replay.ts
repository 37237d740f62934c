import { isObject } from "../json.ts";
import { show } from "../values/show.ts";
import { time } from "../values/time.ts";
import { Session } from "./session.ts";
import type { Agent, AgentVerdict, Answered, Settlement, TranscriptStep } from "./types.ts";

export interface ReplayOptions {
  /** For the steps that have no state of their own. Anchor a large one. */
  readonly state?: unknown;
  /** The time until a step has an `at`. */
  readonly now?: number;
  readonly explain?: boolean;
}

function millisecondsOf(at: unknown): number {
  const moment = typeof at === "string" ? time(at) : at;
  if (Number.isFinite(moment)) return moment as number;
  throw new TypeError(`\`at\` must be milliseconds or an ISO 8601 time, not ${show(at)}`);
}

/** Judges a recorded conversation. Each call is then taken as having happened, since the recording went on. */
export class Replay {
  readonly session = new Session();
  /** How the last call ended. */
  settlement: Settlement | undefined;
  readonly agent: Agent;
  readonly #options: ReplayOptions;
  #now: number;

  constructor(agent: Agent<never, unknown> | Agent, options: ReplayOptions = {}) {
    this.agent = agent as Agent;
    this.#options = options;
    this.#now = options.now ?? 0;
  }

  /** The verdict on a call, or nothing for a user's message. Throws a TypeError if the step is neither. */
  step(step: TranscriptStep): AgentVerdict | undefined {
    if (!isObject(step) || !("user" in step || "tool" in step))
      throw new TypeError("A step is an object with `user`, or with `tool` and `arguments`");
    if (step.at !== undefined) this.#now = millisecondsOf(step.at);
    const { session } = this;
    const now = this.#now;
    if (!("tool" in step)) return this.#take(this.agent.user(session, { text: step.user, now }));

    const { tool, arguments: args, state = this.#options.state, result, error } = step;
    const { explain } = this.#options;
    const judged = this.agent.admit(session, { tool, arguments: args, state, now, explain, assume: !step.refused });
    const verdict = judged.answer;
    if (step.refused)
      this.#take(this.agent.refuse(session, { tool, arguments: verdict.repair.ok ? verdict.repair.value : args, now }));
    else this.#take(judged);
    const end = { id: verdict.id, result, error, now };
    const ends = !step.running && session.running(verdict.id);
    this.settlement = ends ? this.#take(this.agent.settle(session, end)) : undefined;
    return verdict;
  }

  #take<Answer>({ answer, events }: Answered<Answer>): Answer {
    for (const event of events) this.session.apply(event);
    return answer;
  }
}
