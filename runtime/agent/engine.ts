import { refused } from "../contract/report.ts";
import { messageOf } from "../fault.ts";
import { feedback } from "../feedback.ts";
import { NONE } from "../rules/report.ts";
import { UNUSABLE_STATE } from "../rules/ruleset.ts";
import type { Externs, GuardResult } from "../types.ts";
import { type Anchor, anchor, isAnchor } from "../values/anchor.ts";
import { showThrown } from "../values/show.ts";
import { bothKeeps, copyOf, type Kept, keep } from "./keep.ts";
import { MAX_KEPT_SIZE, MAX_REFUSED_SIZE, MAX_TOOL_NAME, sizeOf } from "./limits.ts";
import { asSent, isFailure, type Redactor, redactAll } from "./results.ts";
import { type Session, UnknownCall } from "./session.ts";
import type {
  Agent,
  AgentVerdict,
  Answered,
  CallEvent,
  Ending,
  Judging,
  Keeps,
  Moment,
  PastCall,
  SessionEvent,
  SettleEvent,
  Settlement,
  ToolFacts,
  ValueRead,
} from "./types.ts";

/** One call, as it is put to a tool's rules. */
export interface Question {
  readonly session: Session;
  readonly tool: string;
  readonly input: unknown;
  readonly state: Anchor;
  readonly options: Judging<unknown>;
  /** The rules that a person has said yes to. */
  readonly approved: readonly string[];
}

export interface Ruling {
  readonly verdict: Omit<GuardResult, "stateHash" | "policyHash" | "repair" | "value">;
  readonly repair: GuardResult["repair"];
  readonly policyHash?: string;
  readonly marks?: readonly string[];
  readonly values?: readonly ValueRead[];
}

/** What a tool's `after` blocks make of a result. */
export interface Review {
  readonly verdict: Pick<GuardResult, "failed" | "errors" | "warnings" | "results">;
  readonly fails: boolean;
  readonly trusted: readonly (string | number)[];
}

export interface ToolRules extends ToolFacts {
  /** Every label that a call may set. They are all set if it is assumed to have run but could not be judged. */
  readonly labels?: readonly string[];
  /** Admits a call even if the log cannot hold all that `keeps` asks for, which is only a guess. */
  readonly keepsWhatFits?: true;
  readonly redactors?: readonly Redactor[];
  judge(question: Question): Ruling;
  review?(session: Session, call: PastCall, result: unknown, now: number): Review;
}

export interface AgentParts {
  readonly name: string;
  readonly policyHash: string;
  readonly readsMessages: boolean;
  tool(name: string): ToolRules;
  with(options: { readonly externs: Externs }): Agent;
}

/** The ruling when no rule could run, or when something other than a rule refuses. */
export function denial(culprit: string, errors: readonly string[], repair = refused([])): Ruling {
  const results = [{ rule: culprit, status: "failed", messages: errors } as const];
  const said = feedback("deny", errors);
  return {
    verdict: { decision: "deny", valid: false, failed: [culprit], errors, warnings: NONE, results, feedback: said },
    repair,
  };
}

export const ALLOWED: Ruling["verdict"] = {
  decision: "allow",
  valid: true,
  failed: NONE,
  errors: NONE,
  warnings: NONE,
  results: NONE,
  feedback: "",
};

const cleared = (ruling: Ruling): Ruling => ({
  ...ruling,
  verdict: { ...ruling.verdict, decision: "allow", valid: true, failed: NONE, errors: NONE, feedback: "" },
});

let noState: Anchor | undefined;

function nullState(): Anchor {
  noState ??= anchor(null);
  return noState;
}

function timeOf({ now }: Moment): number {
  if (Number.isFinite(now)) return now;
  throw new TypeError("`now` must be a number of milliseconds");
}

function keepsOf(rules: ToolRules, tool: string, { readers }: Moment): Keeps {
  return readers ? readers.reduce((all, reader) => bothKeeps(all, reader.tool(tool).keeps), rules.keeps) : rules.keeps;
}

type Draft<Event> = { -readonly [Key in keyof Event]: Event[Key] };

function admission(at: number, id: string, tool: string, kept: Kept, marks: Ruling["marks"]): CallEvent {
  const event: Draft<CallEvent> = { v: 1, type: "admit", at, id, tool };
  const omitted = Array.isArray(kept.lost) ? [...(kept.omitted ?? []), ...kept.lost] : kept.omitted;
  if (kept.value !== undefined) event.arguments = kept.value;
  if (omitted) event.omitted = omitted;
  if (marks?.length) event.marks = marks;
  return event;
}

/** What the log cannot hold of a refused call reads as absent, so that it cannot break the rules for later ones. */
function refusal(at: number, id: string, tool: string, input: unknown, keeps: Keeps): CallEvent {
  const event: Draft<CallEvent> = { v: 1, type: "refuse", at, id, tool: tool.slice(0, MAX_TOOL_NAME) };
  const { value, omitted, lost } = keep(input, keeps.refused, MAX_REFUSED_SIZE);
  if (value !== undefined || lost) event.arguments = value === undefined ? {} : value;
  if (omitted) event.omitted = omitted;
  return event;
}

const UNKEPT = `The arguments must be JSON, and what later rules read of them at most ${MAX_KEPT_SIZE / 1e6} MB`;
const UNREADABLE = "The call could not be evaluated: reading it threw an error";
const FULL = "The session has reached its size limit, so no more calls can be made in it";

/** Ends at white space, so that no word is cut into another. */
function clip(text: string): string {
  if (text.length <= MAX_KEPT_SIZE) return text;
  let end = MAX_KEPT_SIZE;
  while (end > 0 && (text[end] as string) > " ") end--;
  return text.slice(0, end);
}

const withheld = (outcome: Settlement["outcome"], reason: string): Settlement => ({
  outcome,
  result: `The result was withheld: ${reason}`,
  withheld: true,
  failed: NONE,
  warnings: NONE,
  results: NONE,
});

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
    let state: Anchor | undefined;
    let ruling: Ruling;
    try {
      const isUsed = isAnchor(options.state) || (rules.readsState && options.state !== undefined);
      state = isUsed ? anchor(options.state) : nullState();
      if (session.isFull) return this.#answer(id, tool, denial("session", [FULL]), state, NONE);
      ruling =
        tool.length > MAX_TOOL_NAME
          ? denial("default", ["The tool's name is too long"])
          : rules.judge({ session, tool, input, state, options, approved });
    } catch (error) {
      const { verdict, repair } = state ? denial(this.#parts.name, [UNREADABLE]) : denial("state", [UNUSABLE_STATE]);
      ruling = { verdict: { ...verdict, details: [showThrown(error)] }, repair };
    }
    const { decision, failed } = ruling.verdict;
    if (decision === "confirm" && failed.every((rule) => approved.includes(rule))) ruling = cleared(ruling);
    const args = ruling.repair.ok ? ruling.repair.value : input;

    if (ruling.verdict.valid || options.assume) {
      const kept = keep(args, keeps.arguments, MAX_KEPT_SIZE);
      const marks = ruling.marks ?? rules.labels;
      if (kept.lost && !rules.keepsWhatFits && decision !== "deny") ruling = denial("arguments", [UNKEPT]);
      if (ruling.verdict.valid || options.assume)
        return this.#answer(id, tool, ruling, state, [admission(at, id, tool.slice(0, MAX_TOOL_NAME), kept, marks)]);
    } else if (decision === "confirm") {
      const whole = copyOf(args);
      const shown = [...new Set([...approved, ...failed])];
      if (whole !== undefined)
        return this.#answer(id, tool, ruling, state, [
          { v: 1, type: "ask", at, id, tool, arguments: whole, rules: shown },
        ]);
      ruling = denial("arguments", [UNKEPT]);
    }
    return this.#answer(id, tool, ruling, state, [refusal(at, id, tool, args, keeps)]);
  }

  #answer(
    id: string,
    tool: string,
    { verdict, repair, policyHash, values }: Ruling,
    state: Anchor | undefined,
    events: readonly SessionEvent[],
  ): Answered<AgentVerdict> {
    const answer: Draft<AgentVerdict> = {
      decision: verdict.decision,
      valid: verdict.valid,
      failed: verdict.failed,
      errors: verdict.errors,
      warnings: verdict.warnings,
      results: verdict.results,
      feedback: verdict.feedback,
      // Hashing a large state costs far more than judging, and few callers look.
      get stateHash() {
        return state?.hash ?? "";
      },
      policyHash: policyHash ?? this.#parts.policyHash,
      repair,
      id,
      tool,
    };
    if (repair.ok && verdict.decision !== "deny") answer.value = repair.value;
    if (verdict.details || repair.details)
      answer.details = [...new Set([...(repair.details ?? []), ...(verdict.details ?? [])])];
    if (values) answer.values = values;
    return { answer, events };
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

  settle(session: Session, end: { readonly id: string } & Ending & Moment): Answered<Settlement> {
    const { id } = end;
    const call = session.running(id);
    if (!call) throw new UnknownCall(id, "running");
    const rules = this.#parts.tool(call.tool);
    const event: Draft<SettleEvent> = { v: 1, type: "settle", at: timeOf(end), id, outcome: "failed" };
    const threw = end.error !== undefined || ("error" in end && !("result" in end));
    let answer: Settlement;
    try {
      answer = threw ? thrown(end.error, rules) : returned(session, call, rules, end, event);
    } catch {
      // The cause is not told, because it could quote the result.
      answer = withheld("failed", "it could not be checked");
    }
    event.outcome = answer.outcome;
    return { answer, events: [event] };
  }
}

function thrown(error: unknown, { redactors }: ToolRules): Settlement {
  const settlement = {
    outcome: "failed",
    error,
    withheld: false,
    failed: NONE,
    warnings: NONE,
    results: NONE,
  } as const;
  if (!redactors) return settlement;
  if (!(error instanceof Error)) return { ...settlement, error: redactAll(asSent(error), redactors) };
  const message = redactAll(messageOf(error), redactors) as string;
  return message === error.message ? settlement : { ...settlement, error: new Error(message) };
}

/** Redacts and reviews a result, and adds to the event what the log keeps of it. */
function returned(
  session: Session,
  call: PastCall,
  rules: ToolRules,
  end: Ending & Moment,
  event: Draft<SettleEvent>,
): Settlement {
  const { redactors } = rules;
  const reading = keepsOf(rules, call.tool, end).result;
  const sent = redactors || rules.review || reading ? asSent(end.result) : undefined;
  const seen = redactors ? redactAll(sent, redactors) : sent;
  const review = rules.review?.(session, call, seen, end.now);
  const outcome = isFailure(end.result) || review?.fails ? "failed" : "succeeded";
  const { value, omitted, lost } = keep(seen, reading, MAX_KEPT_SIZE);
  // Counted as a success, it would be an error in every later rule that reads it.
  if (lost) return withheld("failed", `later rules read it, and it is larger than ${MAX_KEPT_SIZE / 1e6} MB`);
  if (value !== undefined) event.result = value;
  if (value === undefined || omitted) event.omitted = omitted ?? true;

  const { failed, errors, warnings, results } = review?.verdict ?? ALLOWED;
  if (failed.length > 0) return { outcome, result: errors.join("\n"), withheld: true, failed, warnings, results };
  const trusted = outcome === "succeeded" ? review?.trusted : undefined;
  if (trusted?.length && sizeOf(trusted) <= MAX_KEPT_SIZE) event.trusts = trusted;
  return { outcome, result: redactors ? seen : end.result, withheld: false, failed, warnings, results };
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
    settle: (session, end) => engine.settle(session, end),
  });
}
