import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../../../../runtime/values/show.ts";
import type { AgentView, CallView, Entry } from "../../engine/outcome.ts";
import { Banner, Hint, Rule, visible } from "./parts.tsx";

const PAGE = 100;
const MAX_TRUSTED = 12;

const isCall = (entry: Entry): entry is CallView => entry.kind === "call";
const isNotable = (entry: Entry): boolean => (isCall(entry) ? entry.objections.length > 0 : entry.kind !== "user");

const Call = ({ call }: { call: CallView }): JSX.Element => (
  <li class={`call ${call.decision}`}>
    <header>
      <strong>{visible(call.tool)}</strong>
      <code>{visible(call.arguments)}</code>
      <span class={`chip ${call.decision}`}>{call.decision}</span>
    </header>
    {call.objections.length > 0 && (
      <ul class="objections">
        {call.objections.map((rule) => (
          <Rule rule={rule}>
            {rule.values.map((value) => (
              <p class="value">{visible(value)}</p>
            ))}
          </Rule>
        ))}
      </ul>
    )}
    {call.ending && (
      <p class="value">
        {call.decision !== "allow" && "in the recording, it "}
        {call.ending.label} {visible(call.ending.text)}
      </p>
    )}
    {call.marks.length + call.trusts.length > 0 && (
      <p class="chips">
        {call.marks.map((label) => (
          <span class="chip marks">marks {label}</span>
        ))}
        {call.trusts.slice(0, MAX_TRUSTED).map((value) => (
          <span class="chip trusts">trusts {visible(value)}</span>
        ))}
        {call.trusts.length > MAX_TRUSTED && (
          <span class="chip trusts">and {call.trusts.length - MAX_TRUSTED} more</span>
        )}
      </p>
    )}
  </li>
);

const LABELS = { user: "User", session: "Session", problem: "Problem" };

export function AgentResult({ view: { entries } }: { view: AgentView }): JSX.Element {
  const [limit, setLimit] = useState(PAGE);
  const [isFiltered, setFiltered] = useState(false);
  const calls = entries.filter(isCall);
  const count = (decision: string): number => calls.filter((call) => call.decision === decision).length;
  const gravest = ["deny", "confirm"].find(count) ?? "allow";
  const problems = entries.filter(({ kind }) => kind === "problem").length;
  const isLong = entries.length > 20;
  const shown = isFiltered && isLong ? entries.filter(isNotable) : entries;
  return (
    <>
      {calls.length > 0 ? (
        <Banner tone={gravest} word={plural(calls.length, "call")}>
          {count("allow")} allowed, {count("confirm")} to confirm, {count("deny")} denied
          {problems > 0 && `; ${plural(problems, "part")} could not be read`}
        </Banner>
      ) : (
        <Hint>
          No calls yet. Add a step such as <code>{'{"tool": "search", "arguments": {}}'}</code>, or drop a transcript:
          OpenAI or Anthropic messages, a Claude Code session, or a guard's recording.
        </Hint>
      )}
      {isLong && (
        <label>
          <input type="checkbox" checked={isFiltered} onChange={() => setFiltered(!isFiltered)} /> Only the calls that a
          rule objected to
        </label>
      )}
      <ol class="timeline" aria-label="Timeline">
        {shown.slice(0, limit).map((entry) =>
          isCall(entry) ? (
            <Call call={entry} />
          ) : (
            <li class={entry.kind}>
              <strong>{LABELS[entry.kind]}</strong> {visible(entry.text)}
            </li>
          ),
        )}
      </ol>
      {shown.length > limit && (
        <button type="button" class="button" onClick={() => setLimit(limit + 5 * PAGE)}>
          Show more ({shown.length - limit} left)
        </button>
      )}
    </>
  );
}
