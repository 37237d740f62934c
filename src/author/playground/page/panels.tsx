// The right-hand side: the tabs, and what each shows.
import { lineNumbers } from "@codemirror/view";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Source } from "../engine/engine.ts";
import type { View } from "../engine/outcome.ts";
import { TABS, type Tab } from "../sketch.ts";
import { Editor } from "./editor/editor.tsx";
import { generatedCode, looseJson } from "./editor/highlight.ts";
import { type Answered, useAnswer } from "./hooks.ts";
import { Banner, Hint, visible } from "./results/parts.tsx";
import { AgentResult } from "./results/timeline.tsx";
import { CommandResult, ContractResult, RulesetResult } from "./results/verdicts.tsx";
import { assistant, type Runner } from "./runner.ts";

const TITLES: Readonly<Record<Tab, string>> = {
  result: "Result",
  tests: "Tests",
  javascript: "JavaScript",
  schema: "JSON Schema",
};

export function Tabs(props: { tab: Tab; onChange: (tab: Tab) => void; testCount: ComponentChildren }): JSX.Element {
  function move(event: KeyboardEvent): void {
    const at = TABS.indexOf(props.tab);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const tab = TABS.at(to) as Tab;
    props.onChange(tab);
    document.getElementById(`tab-${tab}`)?.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={move}>
      {TABS.map((tab) => (
        <button
          type="button"
          role="tab"
          id={`tab-${tab}`}
          aria-controls="panel"
          aria-selected={tab === props.tab}
          tabIndex={tab === props.tab ? 0 : -1}
          onClick={() => props.onChange(tab)}
        >
          {TITLES[tab]} {tab === "tests" && props.testCount}
        </button>
      ))}
    </div>
  );
}

export const Problem = ({ text }: { text: string }): JSX.Element => (
  <Banner tone="skipped" word="No result">
    {visible(text)}
  </Banner>
);

/** Shows an answer, or why there is none. One that is out of date is not shown, since it may be a wrong allow. */
export function Awaited(props: { reply: Answered<unknown>; runner: Runner; children: ComponentChildren }) {
  const { reply, runner, children } = props;
  if (reply.isSlow) {
    return (
      <p class="banner skipped" role="status">
        <span>Working…</span>
        <button type="button" class="button" onClick={() => runner.stop()}>
          Stop
        </button>
      </p>
    );
  }
  return reply.error === undefined ? children : <Problem text={reply.error} />;
}

export function Result({ view }: { view: View }): JSX.Element {
  switch (view.kind) {
    case "ruleset":
      return <RulesetResult view={view} />;
    case "contract":
      return <ContractResult view={view} />;
    case "commands":
      return <CommandResult view={view} />;
    case "agent":
      return <AgentResult view={view} />;
  }
}

export function JavaScript({ source }: { source: Source }): JSX.Element {
  const reply = useAnswer(() => assistant.ask("javascript", source), [source]);
  return (
    <Awaited reply={reply} runner={assistant}>
      <Hint>
        What <code>shield build</code> writes. It needs only <code>shieldlang/runtime</code>.
      </Hint>
      <Editor label="Generated JavaScript" value={reply.answer ?? ""} extensions={[generatedCode, lineNumbers()]} />
    </Awaited>
  );
}

export function Schema({ source }: { source: Source }): JSX.Element {
  const reply = useAnswer(() => assistant.ask("schema", source), [source]);
  const [name, setName] = useState("");
  const schemas = reply.answer;
  const shown = schemas?.find((schema) => schema.name === name) ?? schemas?.[0];
  return (
    <Awaited reply={reply} runner={assistant}>
      {schemas?.length === 0 && <Hint>Each contract has a JSON Schema, and this policy declares none.</Hint>}
      {shown && (
        <>
          <label class="choice">
            Contract
            <select value={shown.name} onChange={(event) => setName(event.currentTarget.value)}>
              {schemas?.map((schema) => (
                <option>{schema.name}</option>
              ))}
            </select>
          </label>
          <Editor label="JSON Schema" value={shown.text} extensions={[looseJson, lineNumbers()]} />
        </>
      )}
    </Awaited>
  );
}
