import { sha256 } from "#sha256";
import type { Session } from "../../../runtime/agent/session.ts";
import type { Agent, AgentVerdict, Ending, Settlement } from "../../../runtime/agent/types.ts";
import { Pipeline, type Recorder } from "../pipeline/pipeline.ts";
import type { CallRuling, Conversation, Ticket, ToolCall } from "../sessions/conversation.ts";
import { type Refusal, type Run, refusal, type ToolPipeline, type TurnTaker } from "./runner.ts";

/** A call under the framework's own id, which the model may have chosen and may use again. */
export interface HostCall {
  readonly id: string;
  readonly tool: string;
  readonly arguments: unknown;
}

/** What a person is asked to approve. */
export interface Question {
  readonly arguments: unknown;
  readonly reasons: readonly string[];
}

interface GateParts {
  readonly agent: Agent;
  readonly conversation: Conversation;
  readonly recorder: Recorder<CallRuling, Ticket, Settlement>;
  readonly run: TurnTaker;
  /** The guard's own `approve`. Where there is one, the framework does not ask. */
  readonly approver: Run["approver"];
}

export interface Gated {
  readonly "~gate": Gate;
}

export function gateOf(guard: Gated): Gate {
  if (guard?.["~gate"]) return guard["~gate"];
  throw new TypeError("an adapter takes the guard that toolGuard({ agent }) gives");
}

/**
 * A guard as frameworks need it. They ask whether a call needs a person, and run it later, perhaps in another process.
 * Only running admits it, so that calls still take turns, and one that is dropped in between is not counted.
 */
export class Gate {
  readonly agent: Agent;
  readonly #parts: GateParts;
  readonly #admitting: ToolPipeline;
  readonly #approving: ToolPipeline<Ticket>;
  #upToDate: Promise<unknown> = Promise.resolve();

  constructor(parts: GateParts) {
    const { conversation, recorder } = parts;
    const approve = (ticket: Ticket) => conversation.approve(ticket);
    this.agent = parts.agent;
    this.#parts = parts;
    this.#admitting = new Pipeline(conversation, recorder);
    this.#approving = new Pipeline(
      {
        admit: approve,
        approve,
        withdraw: (ticket) => conversation.withdraw(ticket),
        settle: (ticket, ending) => conversation.settle(ticket, ending),
      },
      recorder,
    );
  }

  /** Enters what the framework knows and the session does not yet: the user's messages, and a person's no. */
  catchUp(messages: readonly string[], wasDeclined?: (id: string, tool: string) => boolean): Promise<void> {
    const { conversation } = this.#parts;
    const caughtUp = this.#upToDate.then(async () => {
      const session = await conversation.current();
      for (const text of unheard(messages, session.messages)) await conversation.user(text);
      for (const { id, tool } of [...session.waiting.values()])
        if (wasDeclined?.(id.slice(0, id.lastIndexOf("#")), tool)) await conversation.withdraw({ id });
    });
    this.#upToDate = caughtUp.catch(() => {});
    return caughtUp;
  }

  /** Whether the call waits for a person, or is bound to be denied. Only waiting is entered in the session. */
  async screen(call: HostCall): Promise<Question | "denied" | undefined> {
    if (this.#parts.approver) return undefined;
    const waiting = await this.#waiting(call);
    if (waiting) return { arguments: waiting.arguments, reasons: waiting.rules };
    const { decision, verdict } = await this.#admitIf("confirm", call);
    if (decision === "confirm") return { arguments: verdict.value, reasons: verdict.errors };
    return decision === "deny" ? "denied" : undefined;
  }

  /** Enters the call as refused, if it is denied. */
  async deny(call: HostCall): Promise<Refusal | undefined> {
    const ruling = await this.#admitIf("deny", call);
    return ruling.decision === "deny" ? refusal(ruling, "denied") : undefined;
  }

  /** After a person's no. */
  decline(call: HostCall): Promise<void> {
    return this.#parts.conversation.withdraw({ id: sessionId(call) });
  }

  /** To run a call that waits is to say that a person agreed to it. */
  async run(
    call: HostCall,
    signal: AbortSignal | undefined,
    execute: (args: unknown) => Promise<Ending>,
  ): Promise<Refusal | Settlement> {
    const { tool } = call;
    const { conversation, run } = this.#parts;
    const how = { tool, turn: conversation.readsState(tool) ? "hold" : "none", signal, execute } as const;
    const waiting = await this.#waiting(call);
    if (waiting) return run(this.#approving, { id: waiting.id }, how);
    return run(this.#admitting, { tool, arguments: call.arguments }, how);
  }

  /** For a framework that runs the call itself. The verdict is not `valid` if that is to ask a person first. */
  async admit(call: ToolCall, frameworkAsks: boolean): Promise<AgentVerdict | Refusal> {
    const { approver } = this.#parts;
    if (frameworkAsks && !approver) {
      const ruling = await this.#admitting.admit(call);
      return ruling.decision === "deny" ? refusal(ruling, "denied") : ruling.verdict;
    }
    const { ruling, fate } = await this.#admitting.clear(call, approver);
    return fate === "runs" ? ruling.verdict : refusal(ruling, fate);
  }

  async #waiting(call: HostCall) {
    const { waiting } = await this.#parts.conversation.current();
    return waiting.size > 0 ? waiting.get(sessionId(call)) : undefined;
  }

  async #admitIf(wanted: "confirm" | "deny", call: HostCall): Promise<CallRuling> {
    const ruling = await this.#parts.conversation.admitIf(wanted, call, () => sessionId(call));
    return ruling.decision === wanted ? this.#admitting.recorded(ruling) : ruling;
  }
}

/** Ties a yes to the arguments that were shown, even if their id comes again. */
const sessionId = ({ id, tool, arguments: args }: HostCall): string => `${id}#${sha256(JSON.stringify([tool, args]))}`;

/** A framework shows the whole conversation each time, or only its end. The log may have kept no text. */
function unheard(messages: readonly string[], heard: Session["messages"]): readonly string[] {
  if (messages.length === 0) return messages;
  const startsAlike = heard.every(({ text }, index) => text === messages[index] || typeof text !== "string");
  if (startsAlike) return messages.slice(heard.length);
  const times = new Map<unknown, number>();
  for (const { text } of heard) times.set(text, (times.get(text) ?? 0) + 1);
  const fresh = messages.filter((text) => {
    const left = times.get(text) ?? 0;
    times.set(text, left - 1);
    return left <= 0;
  });
  // Rules read the last message, so it is entered even if it repeats an earlier one.
  const latest = messages.at(-1) as string;
  return latest === (fresh.at(-1) ?? heard.at(-1)?.text) ? fresh : [...fresh, latest];
}
