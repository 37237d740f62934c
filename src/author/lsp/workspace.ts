import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Location, TextDocuments } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { type Analysis, analyze, type Source } from "../../../compiler/check/index.ts";
import type { Span } from "../../../grammar/diagnostic.ts";
import { normalizeSource, type Parsed, parse } from "../../../grammar/parse.ts";
import type { SourceFile } from "../../../grammar/syntax.ts";
import { isShipped, locate, readSource } from "../../system/resolver.ts";

/** One document, checked with all that it imports. */
export interface View extends Analysis {
  readonly file: SourceFile;
  /** The file that each of the document's own imports names. */
  readonly imports: ReadonlyMap<string, string>;
  /** For every other file that was read, the document's own import that led to it. */
  readonly ledBy: ReadonlyMap<string, string>;
  locate(span: Span): Location;
}

const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** The compiler's name for a document. One that has no file yet goes by its URI. */
const pathOf = ({ uri }: TextDocument): string => (uri.startsWith("file:") ? realPath(fileURLToPath(uri)) : uri);

/** The compiler drops a byte order mark, but an editor that sends one counts it as a column. */
const textOf = (document: TextDocument): string => document.getText().replace(/^\uFEFF/, " ");

/** The text that spans count in. Its lines and columns are the editor's. */
export const compilerCopy = (document: TextDocument): TextDocument =>
  TextDocument.create(document.uri, "shield", document.version, normalizeSource(textOf(document)));

/** The package can name itself only from above dist/, which has a manifest of its own. */
const installed = createRequire(join(import.meta.url, "../../package.json"));

const uriOf = (path: string): string => pathToFileURL(isShipped(path) ? installed.resolve(path) : path).href;

/** The files as the editor has them: an open document counts instead of what is saved. */
export class Workspace {
  readonly #documents: TextDocuments<TextDocument>;
  readonly #views = new Map<string, View>();
  readonly #trees = new Map<string, { readonly text: string; readonly parsed: Parsed }>();

  constructor(documents: TextDocuments<TextDocument>) {
    this.#documents = documents;
  }

  view(document: TextDocument): View {
    const view = this.#views.get(document.uri) ?? this.draft(document, textOf(document));
    this.#views.set(document.uri, view);
    return view;
  }

  /** Drops what depends on a document, or without one, on any file. */
  forget(changed?: TextDocument): void {
    const path = changed && pathOf(changed);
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
    const entry = pathOf(document);
    const open = new Map([...this.#documents.all(), document].map((each) => [pathOf(each), each]));
    const imports = new Map<string, string>();
    const ledBy = new Map<string, string>();
    const resolve = (specifier: string, fromPath: string): Source => {
      const located = locate(specifier, fromPath);
      const path = isShipped(located) ? located : realPath(located);
      const unsaved = open.get(path);
      const source = unsaved ? { path, text: textOf(unsaved) } : readSource(path);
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
      locate: locator(analysis, (path) => open.get(path)?.uri ?? uriOf(path)),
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
