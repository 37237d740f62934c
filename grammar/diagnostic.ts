/** A range of UTF-16 offsets in a source file; `end` is exclusive. */
export interface Span {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

export interface Label {
  readonly span: Span;
  readonly text?: string;
}

/** One finding as data. The terminal, the editor and CI each render the same value. */
export interface Diagnostic {
  readonly code: string;
  readonly severity: "error" | "warning";
  readonly message: string;
  /** The first label is where the fault is; the others give context. */
  readonly labels: readonly [Label, ...Label[]];
  readonly help?: string;
  /** What an editor can offer to write in place of a span. */
  readonly fix?: { readonly span: Span; readonly text: string };
}
