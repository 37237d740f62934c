// The results of a ruleset, a contract and a command policy.
import type { JSX } from "preact";
import { plural } from "../../../../../runtime/values/show.ts";
import { type CommandView, type ContractView, clipped, type RulesetView } from "../../engine/outcome.ts";
import { Banner, Feedback, MAX_MESSAGE, marking, Repairs, Rule, Section, visible } from "./parts.tsx";

const MAX_REASONS = 200;

const MEANINGS = { allow: "It may go ahead.", confirm: "A person must approve it first.", deny: "It may not happen." };

export const RulesetResult = ({ view }: { view: RulesetView }): JSX.Element => (
  <>
    <Banner tone={view.decision} word={view.decision}>
      {MEANINGS[view.decision]}
    </Banner>
    {view.rules.length > 0 && (
      <Section title="Rules">
        <ul class="box rows">
          {view.rules.map((rule) => (
            <Rule rule={rule} />
          ))}
        </ul>
      </Section>
    )}
    <Repairs repairs={view.repairs} />
    <Feedback text={view.feedback} />
    {view.details.length > 0 && (
      <Section title="Details for the host">
        <pre class="box">{visible(view.details.join("\n"))}</pre>
      </Section>
    )}
  </>
);

export function ContractResult({ view: { status, before, after, repairs, feedback } }: { view: ContractView }) {
  const isOk = status === "valid" || status === "repaired";
  const meaning = {
    valid: "It fits the contract as it is.",
    repaired: `It fits the contract after ${plural(repairs.length, "repair")}.`,
    partial: "Some faults were mended, and some cannot be without guessing.",
    failed: "It cannot be made to fit without guessing.",
  };
  return (
    <>
      <Banner tone={isOk ? "allow" : "deny"} word={status}>
        {meaning[status]}
      </Banner>
      <div class="pair">
        <Section title="Before">
          <pre class="box">
            {marking(before.text, before.marks, (part) => (
              <del>{part}</del>
            ))}
          </pre>
        </Section>
        {after && (
          <Section title={isOk ? "After" : "Best effort, not to act on"}>
            <pre class="box">
              {marking(after.text, after.marks, (part) => (
                <ins>{part}</ins>
              ))}
            </pre>
          </Section>
        )}
      </div>
      <Feedback text={feedback} />
      <Repairs repairs={repairs} />
    </>
  );
}

export function CommandResult({ view }: { view: CommandView }): JSX.Element {
  const reasons = view.reasons.slice(0, MAX_REASONS);
  const risk = view.score > 0 ? ` Its risk is ${view.level}, ${view.score} of 100, in ${view.mode} mode.` : "";
  return (
    <>
      <Banner tone={view.decision} word={view.decision}>
        {MEANINGS[view.decision] + risk}
      </Banner>
      <pre class="box line">
        {marking(view.line, reasons, (part, { decision, message }) => (
          <mark class={decision === "allow" ? "warn" : decision} title={message}>
            {part}
          </mark>
        ))}
      </pre>
      {reasons.length > 0 && (
        <Section title="Reasons">
          <ul class="box rows">
            {view.rules.slice(0, MAX_REASONS).map((rule, index) => (
              <Rule rule={rule}>
                <p class="value">{visible(clipped(reasons[index]?.part ?? "", MAX_MESSAGE))}</p>
              </Rule>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
