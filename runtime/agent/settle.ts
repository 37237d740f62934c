import { messageOf } from "../fault.ts";
import { NONE } from "../rules/report.ts";
import type { Writable } from "../rules/stamp.ts";
import { keep } from "./keep.ts";
import { MAX_KEPT_SIZE, sizeOf } from "./limits.ts";
import { asSent, isFailure, type Redactor, redactAll } from "./results.ts";
import { type Session, UNRECORDED, UnknownCall } from "./session.ts";
import { type AgentParts, ALLOWED, keepsOf, type ToolRules, timeOf } from "./tool-rules.ts";
import type { Answered, Ending, Moment, PastCall, SettleEvent, Settlement } from "./types.ts";

const withheld = (outcome: Settlement["outcome"], reason: string): Settlement => ({
  outcome,
  result: `The result was withheld: ${reason}`,
  withheld: true,
  failed: NONE,
  warnings: NONE,
  results: NONE,
});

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
  const isClean = message === error.message && carriesNoMatch(error, redactors);
  return isClean ? settlement : { ...settlement, error: new Error(message) };
}

/** Beside its message an error may carry a process's output or a server's reply, which some frameworks pass on. */
function carriesNoMatch(error: Error, redactors: readonly Redactor[]): boolean {
  const { cause } = error;
  if (cause instanceof Error && !carriesNoMatch(cause, redactors)) return false;
  const carried = readable({ ...error, cause: cause instanceof Error ? cause.message : cause });
  return carried !== UNRECORDED && JSON.stringify(redactAll(carried, redactors)) === JSON.stringify(carried);
}

/** A result that is not JSON is an error only in the clauses and rules that read it. */
function readable(result: unknown): unknown {
  try {
    return asSent(result);
  } catch {
    return UNRECORDED;
  }
}

/** Redacts and reviews a result, and adds to the event what the log keeps of it. */
function returned(
  session: Session,
  call: PastCall,
  rules: ToolRules,
  end: Ending & Moment,
  event: Writable<SettleEvent>,
): Settlement {
  const { redactors } = rules;
  const reading = keepsOf(rules, call.tool, end).result;
  let seen: unknown;
  if (redactors) seen = redactAll(asSent(end.result), redactors);
  else if (rules.review || reading) seen = readable(end.result);
  const review = rules.review?.(session, call, seen, end.now);
  const outcome = isFailure(end.result) || review?.fails ? "failed" : "succeeded";
  const { value, omitted, lost } = keep(seen, reading, MAX_KEPT_SIZE);
  // Counted as a success, it would be an error in every later rule that reads it.
  if (lost) return withheld("failed", `later rules read it, so it must be JSON of at most ${MAX_KEPT_SIZE / 1e6} MB`);
  if (value !== undefined) event.result = value;
  if (value === undefined || omitted) event.omitted = omitted ?? true;

  const { failed, errors, warnings, results, details } = review?.verdict ?? ALLOWED;
  if (failed.length > 0)
    return {
      outcome,
      result: errors.join("\n"),
      withheld: true,
      failed,
      warnings,
      results,
      ...(details && { details }),
    };
  const trusted = outcome === "succeeded" ? review?.trusted : undefined;
  if (trusted?.length && sizeOf(trusted) <= MAX_KEPT_SIZE) event.trusts = trusted;
  return { outcome, result: redactors ? seen : end.result, withheld: false, failed, warnings, results };
}

export function settle(
  parts: AgentParts,
  session: Session,
  end: { readonly id: string } & Ending & Moment,
): Answered<Settlement> {
  const { id } = end;
  const call = session.running(id);
  if (!call) throw new UnknownCall(id, "running");
  const rules = parts.tool(call.tool);
  const event: Writable<SettleEvent> = { v: 1, type: "settle", at: timeOf(end), id, outcome: "failed" };
  const threw = "result" in end ? end.error !== undefined && end.error !== null : "error" in end;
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
