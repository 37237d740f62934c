import { EditorView, placeholder } from "@codemirror/view";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../runtime/fault.ts";
import { type Input, MAX_SKETCH_BYTES, type Target } from "../sketch.ts";
import { Editor } from "./editor/editor.tsx";
import { looseJson } from "./editor/highlight.ts";
import { useWindowEvent } from "./hooks.ts";

const FIELDS: Readonly<Record<Target["kind"], { text: string; context?: string }>> = {
  ruleset: { text: "Proposal", context: "State" },
  contract: { text: "Reply" },
  commands: { text: "Command", context: "Options" },
  agent: { text: "Transcript", context: "State" },
};

const EMPTY: Readonly<Record<string, string>> = {
  Proposal: "What the model proposes",
  Reply: "What the model wrote",
  Command: "A line of Bash",
  Transcript: "Drop a transcript, or paste one",
  State: "Facts, as JSON",
  Options: 'Such as { "mode": "strict" }',
};

async function readFile(file: File): Promise<string> {
  if (file.size > MAX_SKETCH_BYTES)
    throw new Error(`it is larger than the page's limit of ${MAX_SKETCH_BYTES / 2 ** 20} MB; use shield replay`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error("it is not UTF-8 text");
  }
}

export interface FileHandlers {
  readonly onFile: (name: string, text: string) => void;
  readonly onProblem: (message: string) => void;
}

/** Takes a file from its button, or dropped anywhere on the page. */
export function OpenFile({ onFile, onProblem }: FileHandlers): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const [isOver, setOver] = useState(false);

  function take(files: FileList | null | undefined): void {
    const file = files?.[0];
    if (!file) return;
    readFile(file)
      .then((text) => onFile(file.name, text))
      .catch((error) => onProblem(`Cannot open ${file.name}: ${messageOf(error)}.`));
  }

  /** An editor would otherwise insert the file where it falls. */
  function claim(event: DragEvent): boolean {
    if (!event.dataTransfer?.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  useWindowEvent("dragover", (event) => setOver(claim(event)));
  useWindowEvent("dragleave", (event) => event.relatedTarget || setOver(false));
  useWindowEvent("drop", (event) => {
    setOver(false);
    if (claim(event)) take(event.dataTransfer?.files);
  });

  return (
    <>
      <button
        type="button"
        class="button"
        title="A policy, a transcript or another input"
        onClick={() => picker.current?.click()}
      >
        Open…
      </button>
      <input
        type="file"
        hidden
        ref={picker}
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          currentTarget.value = "";
        }}
      />
      {isOver && <div class="drop">Drop a transcript, another input or a .shield file</div>}
    </>
  );
}

function Field({ label, value, onChange }: { label: string; value: string; onChange: (value: string) => void }) {
  const extensions = [
    label === "Command" ? [] : looseJson,
    label === "Transcript" ? [] : EditorView.lineWrapping,
    placeholder(EMPTY[label] ?? ""),
  ];
  return (
    <section class="field">
      <h2>{label}</h2>
      <Editor label={label} value={value} onChange={onChange} extensions={extensions} />
    </section>
  );
}

export function Inputs({ input, onChange }: { input: Input; onChange: (input: Input) => void }): JSX.Element {
  const labels = FIELDS[input.kind];
  return (
    <div class={`inputs for-${input.kind}`}>
      <Field label={labels.text} value={input.text} onChange={(text) => onChange({ ...input, text })} />
      {labels.context && (
        <Field label={labels.context} value={input.context} onChange={(context) => onChange({ ...input, context })} />
      )}
    </div>
  );
}
