// One sketch: its policy beside what comes of it.
import { EditorView, highlightActiveLineGutter, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Diagnostic } from "vscode-languageserver-types";
import { plural } from "../../../../runtime/values/show.ts";
import type { Run } from "../engine/engine.ts";
import { objects, type RuleView, type View } from "../engine/outcome.ts";
import { type Input, inputFor, type Sketch } from "../sketch.ts";
import { Editor } from "./editor/editor.tsx";
import { format, isError, languageFeatures, offsetAt, reveal, showDiagnostics } from "./editor/language.ts";
import { margin, showInMargin } from "./editor/margin.ts";
import { useAnswer } from "./hooks.ts";
import { Inputs, OpenFile } from "./inputs.tsx";
import { Awaited, JavaScript, Problem, Result, Schema, Tabs } from "./panels.tsx";
import { Banner, Hint, Reveal, Rule, visible } from "./results/parts.tsx";
import { passes, signsOf, Tests } from "./results/tests.tsx";
import { assistant, judge } from "./runner.ts";

interface WorkbenchProps {
  readonly sketch: Sketch;
  readonly onEdit: (changes: Partial<Sketch>) => void;
  readonly onPolicyFile: (name: string, text: string) => void;
  readonly onProblem: (message: string) => void;
}

/** While their tab is closed, the tests wait for a pause in the typing. */
const TESTS_DELAY_MS = 300;

const rulesIn = (view: View | undefined): readonly RuleView[] => (view && "rules" in view ? view.rules : []);

function Diagnostics({ diagnostics, editor }: { diagnostics: readonly Diagnostic[]; editor: EditorView }) {
  return (
    <ul class="box rows">
      {diagnostics.map((diagnostic) => (
        <Rule
          rule={{
            name: `line ${diagnostic.range.start.line + 1}`,
            at: offsetAt(editor.state.doc, diagnostic.range.start),
            status: isError(diagnostic) ? "deny" : "warn",
            messages: String(diagnostic.message).split("\n"),
          }}
        />
      ))}
    </ul>
  );
}

export function Workbench({ sketch, onEdit, onPolicyFile, onProblem }: WorkbenchProps): JSX.Element {
  const { path, policy, files, target: chosen, inputs, tab } = sketch;
  const editor = useRef<EditorView>(null);
  const source = useMemo(() => ({ path, policy, files }), [path, policy, files]);
  const extensions = useMemo(
    () => [
      lineNumbers(),
      highlightActiveLineGutter(),
      margin,
      EditorView.lineWrapping,
      languageFeatures({ path, files }),
    ],
    [path, files],
  );
  const run = useAnswer(() => judge.ask("run", sketch), [source, chosen, inputs]);
  const isTesting = tab === "tests";
  const tests = useAnswer(() => assistant.ask("tests", source), [source], isTesting ? 0 : TESTS_DELAY_MS);

  // The inputs stay in place while the policy has errors.
  const compiled = useRef<Run>(null);
  if (run.answer?.target) compiled.current = run.answer;
  const {
    targets = [],
    target = inputs.find(({ name }) => name === chosen) ?? inputs.at(-1),
    sample,
  } = compiled.current ?? {};
  const input = (target && inputFor(sketch, target, targets)) ?? sample;
  const { diagnostics = [], view, problem } = run.answer ?? {};
  const errors = diagnostics.filter(isError).length;
  const warnings = diagnostics.length - errors;

  useLayoutEffect(() => {
    if (editor.current) showDiagnostics(editor.current, run.answer?.diagnostics ?? []);
  }, [run.answer]);

  useLayoutEffect(() => {
    const ofTests = tests.answer && signsOf(tests.answer);
    const ofRules = run.isSlow ? [] : rulesIn(view);
    editor.current?.dispatch({ effects: showInMargin.of((isTesting ? ofTests : ofRules) ?? []) });
  }, [isTesting, isTesting ? tests : run]);

  // A policy opens at its first objection, which may be far down.
  const isUntouched = useRef(true);
  useLayoutEffect(() => {
    if (!run.answer || !isUntouched.current) return;
    isUntouched.current = false;
    const offsets = rulesIn(view)
      .filter(objects)
      .flatMap(({ at }) => at ?? []);
    if (offsets.length === 0 || editor.current?.hasFocus) return;
    editor.current?.dispatch({ effects: EditorView.scrollIntoView(Math.min(...offsets), { yMargin: 130 }) });
  }, [run.answer]);

  function withInput(edited: Input): Partial<Sketch> {
    const name = target?.name ?? edited.name;
    return { inputs: [...inputs.filter((other) => other !== input), { ...edited, name }] };
  }

  /** A sample is taken from the tests only once. */
  function editPolicy(text: string): void {
    onEdit({ ...(sample && input === sample && withInput(sample)), policy: text });
  }

  function takeFile(name: string, text: string): void {
    if (/\.shield$/i.test(name)) onPolicyFile(name, text);
    else if (input) onEdit({ ...withInput({ ...input, text }), tab: "result" });
    else throw new Error("there is no policy yet to give it to");
  }

  const all = tests.answer?.tests ?? [];
  const testCount = all.length > 0 && (
    <span class={all.every(passes) ? "chip allow" : "chip deny"}>
      {all.filter(passes).length}/{all.length}
    </span>
  );

  const errorList = errors > 0 && editor.current && (
    <>
      <Banner tone="skipped" word={plural(errors, "error")}>
        The policy does not compile yet.
      </Banner>
      <Diagnostics diagnostics={diagnostics} editor={editor.current} />
    </>
  );

  const resultTab = (
    <>
      {targets.length > 1 && (
        <label class="choice">
          Run
          <select value={target?.name} onChange={(event) => onEdit({ target: event.currentTarget.value })}>
            {targets.map(({ kind, name }) => (
              <option value={name}>{`${kind} ${name}`}</option>
            ))}
          </select>
        </label>
      )}
      {input && <Inputs key={input.kind} input={input} onChange={(edited) => onEdit(withInput(edited))} />}
      <Awaited reply={run} runner={judge}>
        {errorList}
        {problem !== undefined && <Problem text={problem} />}
        {view && <Result view={view} />}
        {run.answer?.targets?.length === 0 && (
          <Hint>
            Declare a <code>ruleset</code>, a <code>contract</code>, <code>commands</code> or an <code>agent</code>, and
            try it here.
          </Hint>
        )}
      </Awaited>
    </>
  );

  const panels = {
    result: resultTab,
    tests: errorList || (
      <Awaited reply={tests} runner={assistant}>
        {tests.answer && <Tests view={tests.answer} />}
      </Awaited>
    ),
    javascript: errorList || <JavaScript source={source} />,
    schema: errorList || <Schema source={source} />,
  };

  return (
    <main>
      <section class="policy" aria-label="Policy editor">
        <header>
          <code>{visible(path.replace(/^.*\//s, ""))}</code>
          {errors > 0 && <span class="chip deny">{plural(errors, "error")}</span>}
          {warnings > 0 && (
            <span class="chip warn" title="F8 goes to the next">
              {plural(warnings, "warning")}
            </span>
          )}
          {view && "decision" in view && !run.isSlow && (
            <span class={`chip glance ${view.decision}`}>{view.decision}</span>
          )}
          <span class="gap" />
          <OpenFile onFile={takeFile} onProblem={onProblem} />
          <button
            type="button"
            class="button"
            title="Shift+Alt+F"
            onClick={() => editor.current && format(source, editor.current)}
          >
            Format
          </button>
        </header>
        <Editor
          label="Policy"
          value={policy}
          onChange={editPolicy}
          extensions={extensions}
          onView={(created) => {
            editor.current = created;
          }}
        />
      </section>
      <section class="output" aria-label="Output">
        <Tabs tab={tab} onChange={(next) => onEdit({ tab: next })} testCount={testCount} />
        <div id="panel" class={`panel for-${tab}`} role="tabpanel" aria-labelledby={`tab-${tab}`}>
          <Reveal.Provider value={(offset) => editor.current && reveal(editor.current, offset)}>
            {panels[tab]}
          </Reveal.Provider>
        </div>
      </section>
    </main>
  );
}
