import { type Consent, NONE } from "../rules/report.ts";
import { UNUSABLE_STATE } from "../rules/ruleset.ts";
import { stamp, type Writable } from "../rules/stamp.ts";
import { type Anchor, anchor, isAnchor } from "../values/anchor.ts";
import { showThrown } from "../values/show.ts";
import { copyOf, type Kept, keep } from "./keep.ts";
import { MAX_KEPT_SIZE, MAX_REFUSED_SIZE, MAX_TOOL_NAME, MAX_WAITING_SIZE, sizeOf } from "./limits.ts";
import { asSent } from "./results.ts";
import { type Session, UnknownCall } from "./session.ts";
import { settle } from "./settle.ts";
import { type AgentParts, denial, keepsOf, type Ruling, timeOf } from "./tool-rules.ts";
import type { Agent, AgentVerdict, Answered, CallEvent, Judging, Keeps, Moment, SessionEvent } from "./types.ts";

function verdictOf(
  id: string,
  tool: string,
  ruling: Ruling,
  state: Anchor | undefined,
  policyHash: string,
): AgentVerdict {
  const { verdict, repair, values } = ruling;
  const answer = stamp(verdict, state, policyHash) as Writable<AgentVerdict>;
  answer.repair = repair;
  answer.id = id;
  answer.tool = tool;
  if (repair.ok && verdict.decision !== "deny") answer.value = repair.value;
  if (verdict.details || repair.details)
    answer.details = [...new Set([...(repair.details ?? []), ...(verdict.details ?? [])])];
  if (values) answer.values = values;
  return answer;
}

const cleared = (ruling: Ruling): Ruling => ({
  ...ruling,
  verdict: { ...ruling.verdict, decision: "allow", valid: true, failed: NONE, errors: NONE, feedback: "" },
});

let noState: Anchor | undefined;

function nullState(): Anchor {
  noState ??= anchor(null);
  return noState;
}

function admission(at: number, id: string, tool: string, kept: Kept, marks: Ruling["marks"]): CallEvent {
  const event: Writable<CallEvent> = { v: 1, type: "admit", at, id, tool };
  const omitted = Array.isArray(kept.lost) ? [...(kept.omitted ?? []), ...kept.lost] : kept.omitted;
  if (kept.value !== undefined) event.arguments = kept.value;
  if (omitted) event.omitted = omitted;
  if (marks?.length) event.marks = marks;
  return event;
}

/** What the log cannot hold of a refused call reads as absent, so that it cannot break the rules for later ones. */
function refusal(at: number, id: string, tool: string, input: unknown, keeps: Keeps): CallEvent {
  const event: Writable<CallEvent> = { v: 1, type: "refuse", at, id, tool: tool.slice(0, MAX_TOOL_NAME) };
  const { value, omitted, lost } = keep(input, keeps.refused, MAX_REFUSED_SIZE);
  if (value !== undefined || lost) event.arguments = value === undefined ? {} : value;
  if (omitted) event.omitted = omitted;
  return event;
}

const UNKEPT = "The arguments must be JSON, and small enough for the session's log";
const UNREADABLE = "The call could not be evaluated: reading it threw an error";
const FULL = "The session has reached its size limit, so no more calls can be made in it";

/** Ends at white space, so that no word is cut into another. */
function clip(text: string): string {
  if (text.length <= MAX_KEPT_SIZE) return text;
  let end = MAX_KEPT_SIZE;
  while (end > 0 && (text[end] as string) > " ") end--;
  return text.slice(0, end);
}

/** The steps of a conversation, for any way of judging a tool. */
class Engine {
  readonly #parts: AgentParts;

  constructor(parts: AgentParts) {
    this.#parts = parts;
  }

  user(session: Session, message: Moment & { readonly text: string }): Answered<undefined> {
    const { text, readers } = message;
    if (typeof text !== "string") throw new TypeError("A user's message must be a string");
    const isRead = this.#parts.readsMessages || readers?.some((reader) => reader.readsMessages);
    const event: SessionEvent = { v: 1, type: "user", at: timeOf(message), ...(isRead && { text: clip(text) }) };
    return { answer: undefined, events: session.isFull ? NONE : [event] };
  }

  judge(
    session: Session,
    id: string,
    tool: string,
    input: unknown,
    options: Judging<unknown>,
    approved: readonly string[],
  ): Answered<AgentVerdict> {
    if (typeof tool !== "string" || typeof id !== "string") throw new TypeError("A tool's name and an id are strings");
    const at = timeOf(options);
    const rules = this.#parts.tool(tool);
    const keeps = keepsOf(rules, tool, options);
    const consent: Consent = { approved, asked: [] };
    let state: Anchor | undefined;
    let ruling: Ruling;
    const answered = (final: Ruling, events: readonly SessionEvent[]): Answered<AgentVerdict> => ({
      answer: verdictOf(id, tool, final, state, final.policyHash ?? this.#parts.policyHash),
      events,
    });
    try {
      const isUsed = isAnchor(options.state) || (rules.readsState && options.state !== undefined);
      state = isUsed ? anchor(options.state) : nullState();
      if (session.isFull) return answered(denial("session", [FULL]), NONE);
      ruling =
        tool.length > MAX_TOOL_NAME
          ? denial("default", ["The tool's name is too long"])
          : rules.judge({ session, tool, input, state, options, consent });
    } catch (error) {
      const { verdict, repair } = state ? denial(this.#parts.name, [UNREADABLE]) : denial("state", [UNUSABLE_STATE]);
      ruling = { verdict: { ...verdict, details: [showThrown(error)] }, repair };
    }
    const { decision, failed } = ruling.verdict;
    // A host's own wrapper of a ruleset may not pass the consent on.
    const asked = consent.asked.length > 0 ? consent.asked : failed;
    if (decision === "confirm" && asked.every((rule) => approved.includes(rule))) ruling = cleared(ruling);
    const args = ruling.repair.ok ? ruling.repair.value : input;

    if (ruling.verdict.valid || options.assume) {
      const kept = keep(args, keeps.arguments, MAX_KEPT_SIZE);
      const marks = ruling.marks ?? rules.labels;
      if (kept.lost && !rules.keepsWhatFits && decision !== "deny") ruling = denial("arguments", [UNKEPT]);
      if (ruling.verdict.valid || options.assume)
        return answered(ruling, [admission(at, id, tool.slice(0, MAX_TOOL_NAME), kept, marks)]);
    } else if (decision === "confirm") {
      const whole = copyOf(args);
      const shown = [...new Set([...approved, ...asked])];
      if (whole !== undefined && sizeOf(whole) <= MAX_WAITING_SIZE)
        return answered(ruling, [{ v: 1, type: "ask", at, id, tool, arguments: whole, rules: shown }]);
      ruling = denial("arguments", [UNKEPT]);
    }
    return answered(ruling, [refusal(at, id, tool, args, keeps)]);
  }

  refuse(session: Session, call: Parameters<Agent["refuse"]>[1]): Answered<undefined> {
    const at = timeOf(call);
    const id = call.id ?? nextId(session);
    const proposed = "tool" in call ? call : session.waiting.get(id);
    if (proposed) {
      const { tool } = proposed;
      const event = refusal(at, id, tool, proposed.arguments ?? {}, keepsOf(this.#parts.tool(tool), tool, call));
      return { answer: undefined, events: session.isFull && "tool" in call ? NONE : [event] };
    }
    if (!session.running(id)) throw new UnknownCall(id, "waiting or running");
    return { answer: undefined, events: [{ v: 1, type: "settle", at, id, outcome: "refused" }] };
  }
}

const nextId = (session: Session): string => String(session.length + 1);

export function agentOf(parts: AgentParts): Agent {
  const engine = new Engine(parts);
  return Object.freeze<Agent>({
    kind: "agent",
    ...parts,
    user: (session, message) => engine.user(session, message),
    admit: (session, call) =>
      engine.judge(session, call.id ?? nextId(session), call.tool, call.arguments ?? {}, call, NONE),
    approve(session, call) {
      const waiting = session.waiting.get(call.id);
      if (!waiting) throw new UnknownCall(call.id, "waiting for approval");
      // The tool gets a copy that it may change.
      return engine.judge(session, call.id, waiting.tool, asSent(waiting.arguments), call, waiting.rules);
    },
    refuse: (session, call) => engine.refuse(session, call),
    settle: (session, end) => settle(parts, session, end),
  });
}
