import { quoteArgv } from "../../runtime/command/quote.ts";
import type { Decision, Reason } from "../../runtime/command/types.ts";
import { clip, escapeInvisible } from "../../runtime/values/show.ts";

const MAX_REASONS = 10;
/** Characters shown of the offending part, and on each side of it. */
const MAX_PART = 100;
const MAX_CONTEXT = 40;

/** A command must not be able to move the cursor or reorder the text that a person is asked to approve. */
const printable = (text: string): string => escapeInvisible(text.replaceAll("\t", " "));

/** The row of the line where the part starts, with the part underlined. */
function excerpt(line: string, { start, part }: Reason): string[] {
  const before = line.slice(0, start).split("\n").at(-1) ?? "";
  const [marked = ""] = part.split("\n");
  // A reason may be about where a link leads, which the line does not show.
  const [after = ""] = line.startsWith(marked, start) ? line.slice(start + marked.length).split("\n") : [];
  const left = printable(before.length > MAX_CONTEXT ? `…${before.slice(-MAX_CONTEXT)}` : before);
  const middle = printable(clip(marked, MAX_PART));
  const right = printable(clip(after, MAX_CONTEXT));
  return [`  ${left}${middle}${right}`, `  ${" ".repeat(left.length)}${"^".repeat(middle.length || 1)}`];
}

function describe({ rule, message, score, category, decision }: Reason): string {
  const waived = decision === "allow" ? ", accepted" : "";
  return `  ${printable(message)} (${printable(rule)}${score === undefined ? "" : `: ${category} ${score}${waived}`})`;
}

/** A decision in plain text, pointing at the part of the command that each reason is about. */
export function explain(
  command: string | readonly string[],
  { decision, level, score, mode, reasons }: Decision,
): string {
  const line = typeof command === "string" ? command : quoteArgv(command);
  const rows = [score > 0 ? `${decision}: ${level} risk (score ${score}, ${mode} mode)` : decision];
  reasons.slice(0, MAX_REASONS).forEach((reason, index) => {
    const previous = reasons[index - 1];
    if (previous?.start !== reason.start || previous.end !== reason.end) rows.push("", ...excerpt(line, reason));
    rows.push(describe(reason));
  });
  if (reasons.length > MAX_REASONS) rows.push("", `  and ${reasons.length - MAX_REASONS} more`);
  return `${rows.join("\n")}\n`;
}
