import { TextDocument } from "vscode-languageserver-textdocument";
import type { Location } from "vscode-languageserver-types";
import { type Analysis, analyze, type Source } from "../../../compiler/check/index.ts";
import type { Span } from "../../../grammar/diagnostic.ts";
import { normalizeSource, type Parsed, parse } from "../../../grammar/parse.ts";
import type { SourceFile } from "../../../grammar/syntax.ts";

/** One document, checked with all that it imports. */
export interface View extends Analysis {
  readonly file: SourceFile;
  /** The file that each of the document's own imports names. */
  readonly imports: ReadonlyMap<string, string>;
  /** For every other file that was read, the document's own import that led to it. */
  readonly ledBy: ReadonlyMap<string, string>;
  locate(span: Span): Location;
}

/** All that the language features ask of the world outside. */
export interface Files {
  /** The documents that are being edited. Each counts instead of what is saved. */
  open(): readonly TextDocument[];
  /** The compiler's name for a document, and the reverse. */
  pathOf(uri: string): string;
  uriOf(path: string): string;
  /** The one name of the file that an import asks for. */
  locate(specifier: string, fromPath: string): string;
  read(path: string): Source;
  /** The policies that may import one another. */
  policies(): readonly string[];
}

/** The compiler drops a byte order mark, but an editor that sends one counts it as a column. */
const textOf = (document: TextDocument): string => document.getText().replace(/^\uFEFF/, " ");

/** The text that spans count in. Its lines and columns are the editor's. */
export const compilerCopy = (document: TextDocument): TextDocument =>
  TextDocument.create(document.uri, "shield", document.version, normalizeSource(textOf(document)));

/** The files as the editor has them, each checked once until it changes. */
export class Workspace {
  readonly #files: Files;
  readonly #views = new Map<string, View>();
  readonly #trees = new Map<string, { readonly text: string; readonly parsed: Parsed }>();

  constructor(files: Files) {
    this.#files = files;
  }

  view(document: TextDocument): View {
    const view = this.#views.get(document.uri) ?? this.draft(document, textOf(document));
    this.#views.set(document.uri, view);
    return view;
  }

  /** Drops what depends on a document, or without one, on any file. */
  forget(changed?: TextDocument): void {
    const path = changed && this.#files.pathOf(changed.uri);
    for (const [uri, { sources }] of this.#views) if (path === undefined || sources.has(path)) this.#views.delete(uri);
  }

  readonly #parse = (path: string, text: string): Parsed => {
    const known = this.#trees.get(path);
    const parsed = known?.text === text ? known.parsed : parse(path, text);
    this.#trees.set(path, { text, parsed });
    return parsed;
  };

  /** The document as it would be with another text. */
  draft(document: TextDocument, text: string): View {
    const files = this.#files;
    const entry = files.pathOf(document.uri);
    const open = new Map([...files.open(), document].map((each) => [files.pathOf(each.uri), each]));
    const imports = new Map<string, string>();
    const ledBy = new Map<string, string>();
    const resolve = (specifier: string, fromPath: string): Source => {
      const path = files.locate(specifier, fromPath);
      const unsaved = open.get(path);
      const source = unsaved ? { path, text: textOf(unsaved) } : files.read(path);
      if (fromPath === entry) imports.set(specifier, path);
      if (!ledBy.has(path)) ledBy.set(path, fromPath === entry ? specifier : (ledBy.get(fromPath) ?? specifier));
      return source;
    };
    const analysis = analyze({ path: entry, text }, { resolve }, { parse: this.#parse });
    const file = analysis.tables.files.get(entry) as SourceFile;
    return {
      ...analysis,
      file,
      imports,
      ledBy,
      locate: locator(analysis, (path) => open.get(path)?.uri ?? files.uriOf(path)),
    };
  }
}

function locator({ sources }: Analysis, uri: (path: string) => string): View["locate"] {
  const copies = new Map<string, TextDocument>();
  return ({ file, start, end }) => {
    const copy = copies.get(file) ?? TextDocument.create(uri(file), "shield", 0, sources.get(file) ?? "");
    copies.set(file, copy);
    return { uri: copy.uri, range: { start: copy.positionAt(start), end: copy.positionAt(end) } };
  };
}
