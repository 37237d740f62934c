import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { colours } from "./highlight.ts";

interface EditorProps {
  readonly label: string;
  readonly value: string;
  /** Without it, the text is only shown. */
  readonly onChange?: (value: string) => void;
  /** Read once. */
  readonly extensions?: Extension;
  readonly onView?: (view: EditorView) => void;
}

/** Tab is left to the browser, so the keyboard is never trapped. */
const BASICS = [
  history(),
  highlightSpecialChars(),
  bracketMatching(),
  colours,
  keymap.of([...defaultKeymap, ...historyKeymap]),
];

export function Editor(props: EditorProps): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  /** What the editor holds, so that its own edits are not written back to it. */
  const held = useRef(props.value);
  latest.current = props;

  useLayoutEffect(() => {
    const { label, value, onChange, extensions = [], onView } = latest.current;
    const report = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.some((it) => it.isUserEvent("load"))) return;
      held.current = state.doc.toString();
      latest.current.onChange?.(held.current);
    });
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: value,
      extensions: [extensions, BASICS, report, attributes, EditorState.readOnly.of(!onChange)],
    });
    view.current = editor;
    onView?.(editor);
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    if (props.value === held.current) return;
    held.current = props.value;
    const changes = { from: 0, to: view.current?.state.doc.length, insert: props.value };
    view.current?.dispatch({ changes, userEvent: "load" });
  }, [props.value]);

  return <div class="editor" ref={parent} />;
}
