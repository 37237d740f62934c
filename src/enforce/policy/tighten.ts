// Joins decisions, and objections to them. Neither can loosen.
import { STRICTNESS } from "../../../runtime/command/levels.ts";
import { textOf } from "../../../runtime/command/subject.ts";
import type { Decision, Reason, Subject } from "../../../runtime/command/types.ts";

/** The stricter decision, with all that either found out. */
export function stricter(first: Decision, second: Decision): Decision {
  const lead = STRICTNESS[first.decision] - STRICTNESS[second.decision];
  return {
    ...(lead > 0 || (lead === 0 && first.score >= second.score) ? first : second),
    categories: [...new Set([...first.categories, ...second.categories])],
    ...((first.wants ?? second.wants) && { wants: { ...first.wants, ...second.wants } }),
  };
}

/** The decision with one more reason, which is about the whole of its subject. */
export function objecting(
  earlier: Decision,
  subject: Subject,
  objection: Pick<Reason, "rule" | "message" | "decision">,
): Decision {
  const part = textOf(subject);
  const reason = { ...objection, part, start: 0, end: part.length };
  if (STRICTNESS[reason.decision] < STRICTNESS[earlier.decision])
    return { ...earlier, reasons: [...earlier.reasons, reason] };
  return { ...earlier, decision: reason.decision, reasons: [reason, ...earlier.reasons] };
}
