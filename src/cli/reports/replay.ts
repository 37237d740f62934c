import { isTooDeep, type Json, TOO_DEEP } from "../../../runtime/json.ts";
import { maskJson } from "../../../runtime/ledger/mask/index.ts";
import { escapeControls, plural, show } from "../../../runtime/values/show.ts";
import type { Example, Group, Tally } from "../../enforce/replay/tally.ts";

interface Policies {
  readonly policy?: string | undefined;
  readonly against?: string | undefined;
}

const MAX_LINES = 8;

const some = (lines: readonly string[]): string[] => [...new Set(lines)].slice(0, MAX_LINES);

/** Old transcripts hold secrets, and a report gets pasted. */
const masked = (value: unknown): Json => (isTooDeep(value) ? TOO_DEEP : maskJson((value ?? null) as Json));

function describeExample({ session, place, position, tool, arguments: args, ...said }: Example): string[] {
  const where = `${place.file}:${place.line}`;
  const name = String(session).startsWith(where) ? show(session) : `${where} (${show(session)})`;
  const notes = [
    ...some(said.messages),
    ...some(said.values.map(({ label, text }) => `${label} = ${text}`)),
    ...some(said.details),
  ];
  return [
    `  ${name}, call ${position}`,
    `    ${show(tool)} ${show(masked(args))}`,
    ...notes.map((note) => `    ${masked(note)}`),
  ];
}

function table(groups: readonly Group[]): string[] {
  const rows = groups.map(({ calls, sessions, effects, rule }) => [calls, sessions, [...effects].join(", "), rule]);
  const width = Math.max(...rows.map(([, , effects]) => String(effects).length), "Effect".length);
  return [["Calls", "Sessions", "Effect", "Rule"], ...rows].map(
    ([calls, sessions, effects, rule]) =>
      `${String(calls).padStart(7)}  ${String(sessions).padStart(8)}  ${String(effects).padEnd(width)}  ${rule}`,
  );
}

export function describeSkipped({ skipped, firstSkipped }: Tally): string {
  if (skipped === 0) return "";
  const reasons = firstSkipped.map(({ place, problem }) => escapeControls(`  ${place.file}:${place.line}: ${problem}`));
  return [`Skipped ${plural(skipped, "line")}${skipped > reasons.length ? ", such as" : ""}:`, ...reasons].join("\n");
}

function summary({ calls, sessions, decisions, untouched, flips }: Tally, { policy, against }: Policies): string[] {
  const { allow, confirm, deny } = decisions;
  const total = `Replayed ${plural(calls, "call")} in ${plural(sessions, "session")} under ${policy ?? "the hook's policy"}: ${allow} allow, ${confirm} confirm, ${deny} deny.`;
  if (against === undefined) return [total, `Every call is allowed in ${plural(untouched, "session")}.`];
  const counts = Array.from(flips, ([flip, count]) => `${count} ${flip}`).join(", ");
  return [total, counts ? `Decisions that flip from ${against}: ${counts}.` : `No decision flips from ${against}.`];
}

/** The counts come last, where they stay in view. */
export function describeReplay(tally: Tally, policies: Policies): string {
  const { groups } = tally;
  const examples = groups
    .filter(({ examples }) => examples.length > 0)
    .map(({ rule, effects, calls, examples }) => [
      `${rule}: ${plural(calls, "call")} (${[...effects].join(", ")})`,
      ...examples.flatMap(describeExample),
    ]);
  const sections = [...examples, ...(groups.length > 0 ? [table(groups)] : []), summary(tally, policies)];
  const text = sections.map((lines) => lines.map(escapeControls).join("\n")).join("\n\n");
  return `${[text, describeSkipped(tally)].join("\n").trimEnd()}\n`;
}
