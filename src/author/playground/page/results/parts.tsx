// What the result views share.
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { escapeInvisible } from "../../../../../runtime/values/show.ts";
import { clipped, type Range, type RepairView, type RuleView, type Status } from "../../engine/outcome.ts";

export const MAX_MESSAGE = 600;

export const STATUS_WORDS: Readonly<Record<Status, string>> = {
  skipped: "skipped",
  passed: "passed",
  warn: "warns",
  confirm: "asks a person",
  deny: "failed",
  error: "could not be evaluated",
};

/** Puts the policy's cursor at an offset. */
export const Reveal = createContext((_offset: number): void => {});

/** Spells out the characters that could hide or reorder others. */
export const visible = (text: string): string => clipped(text).replace(/[^\n\t]+/g, escapeInvisible);

export const Sign = ({ status, word = STATUS_WORDS[status] }: { status: Status; word?: string }): JSX.Element => (
  <span class={`sign ${status}`} role="img" aria-label={word} title={word} />
);

/** Leads to its place in the policy, if it has one. */
export function Name({ name, at, isProse }: { name: string; at?: number; isProse?: boolean }): JSX.Element {
  const reveal = useContext(Reveal);
  const style = isProse ? "name prose" : "name";
  if (at === undefined) return <span class={style}>{visible(name)}</span>;
  return (
    <button type="button" class={style} onClick={() => reveal(at)}>
      {visible(name)}
    </button>
  );
}

export const Banner = ({ tone, word, children }: { tone: string; word: string; children: ComponentChildren }) => (
  <p class={`banner ${tone}`} role="status">
    <strong>{word}</strong> <span>{children}</span>
  </p>
);

export const Section = ({ title, children }: { title: string; children: ComponentChildren }): JSX.Element => (
  <section class="part">
    <h2>{title}</h2>
    {children}
  </section>
);

export const Hint = ({ children }: { children: ComponentChildren }): JSX.Element => <p class="hint">{children}</p>;

export const Rule = ({ rule, children }: { rule: RuleView; children?: ComponentChildren }): JSX.Element => (
  <li class="row">
    <Sign status={rule.status} />
    <div>
      <Name name={rule.name} at={rule.at} />
      {rule.messages.slice(0, 20).map((message) => (
        <p>{visible(clipped(message, MAX_MESSAGE))}</p>
      ))}
      {children}
    </div>
  </li>
);

export const Feedback = ({ text }: { text: string }): JSX.Element | null =>
  text === "" ? null : (
    <Section title="Feedback for the model">
      <pre class="box">{visible(text)}</pre>
    </Section>
  );

export const Repairs = ({ repairs }: { repairs: readonly RepairView[] }): JSX.Element | null =>
  repairs.length === 0 ? null : (
    <Section title="Repairs">
      <ul class="box rows">
        {repairs.map(({ path, strategy, from, to }) => (
          <li class="repair">
            <code>{visible(path) || "the text"}</code>
            <span>
              {from && <del>{visible(from)}</del>}
              {from && to && " → "}
              {to && <ins>{visible(to)}</ins>}
            </span>
            <span class="chip">{strategy}</span>
          </li>
        ))}
      </ul>
    </Section>
  );

/** A text with each stretch wrapped by the first of the ranges that covers it. */
export function marking<Mark extends Range>(
  text: string,
  marks: readonly Mark[],
  wrap: (part: string, mark: Mark) => JSX.Element,
): ComponentChildren {
  const cuts = [...new Set([0, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return cuts.map((cut, index) => {
    const part = visible(text.slice(cut, cuts[index + 1]));
    const mark = marks.find(({ start, end }) => start <= cut && cut < end);
    return mark ? wrap(part, mark) : part;
  });
}
