import { TextDocument } from "vscode-languageserver-textdocument";
import type { Location } from "vscode-languageserver-types";
import { type Analysis, analyze, type Resolver, type Source } from "../../../compiler/check/index.ts";
import { KeptImports } from "../../../compiler/check/kept-imports.ts";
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
  /** Its diagnostics depend on what other files import. */
  readonly readsNeighbours: boolean;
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
  /** As they are saved, the policies that may import one another. */
  policies(): readonly Source[];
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
  readonly #kept = new KeptImports();
  #saved: readonly Source[] | undefined;

  constructor(files: Files) {
    this.#files = files;
  }

  view(document: TextDocument): View {
    const path = this.#files.pathOf(document.uri);
    const view = this.#views.get(path) ?? this.check(path);
    this.#views.set(path, view);
    return view;
  }

  /** Drops what depends on a document, or without one, on any file. */
  forget(changed?: TextDocument): void {
    const path = changed && this.#files.pathOf(changed.uri);
    if (!changed) this.#saved = undefined;
    for (const [entry, { sources, readsNeighbours }] of this.#views) {
      if (path === undefined || readsNeighbours || sources.has(path)) this.#views.delete(entry);
    }
  }

  #open(): Map<string, TextDocument> {
    return new Map(this.#files.open().map((document) => [this.#files.pathOf(document.uri), document]));
  }

  #policies(): Source[] {
    this.#saved ??= this.#files.policies();
    const open = this.#open();
    const edited = [...open].map(([path, document]) => ({ path, text: textOf(document) }));
    return [...edited, ...this.#saved.filter(({ path }) => !open.has(path))];
  }

  /** Every policy, parsed but not checked. */
  parsed(): Pick<View, "file" | "locate">[] {
    return this.#policies().map(({ path, text }) => {
      const { file } = this.#parse(path, text);
      return { file, locate: this.#locator(new Map([[path, file.text]])) };
    });
  }

  /** The policies, and the files behind a view, that have one of these words in them. */
  viewsThatMention(words: readonly string[], { tables }: View): View[] {
    // An editor may not have told of a file that changed.
    this.#saved = undefined;
    const all = [...this.#policies(), ...tables.files.values()];
    const paths = all.filter(({ text }) => words.some((word) => text.includes(word))).map(({ path }) => path);
    return [...new Set(paths)].map((path) => this.check(path));
  }

  readonly #parse = (path: string, text: string): Parsed => {
    const known = this.#trees.get(path);
    const parsed = known?.text === text ? known.parsed : parse(path, text);
    this.#trees.set(path, { text, parsed });
    return parsed;
  };

  /** The document as it would be with another text. */
  draft(document: TextDocument, text: string): View {
    const path = this.#files.pathOf(document.uri);
    return this.check(path, new Map([[path, text]]));
  }

  /** A file as it would be if some files had these texts. */
  check(entry: string, texts: ReadonlyMap<string, string> = new Map()): View {
    const open = this.#open();
    const read = (path: string): Source => {
      const document = open.get(path);
      return { path, text: texts.get(path) ?? (document ? textOf(document) : this.#files.read(path).text) };
    };
    const imports = new Map<string, string>();
    const ledBy = new Map<string, string>();
    let readsNeighbours = false;
    const resolver: Resolver = {
      resolve: (specifier, fromPath) => {
        const source = read(this.#files.locate(specifier, fromPath));
        const { path } = source;
        if (fromPath === entry) imports.set(specifier, path);
        if (!ledBy.has(path)) ledBy.set(path, fromPath === entry ? specifier : (ledBy.get(fromPath) ?? specifier));
        return source;
      },
      neighbours: () => {
        readsNeighbours = true;
        return this.#policies();
      },
    };
    const analysis = analyze(read(entry), resolver, { parse: this.#parse, kept: this.#kept });
    const file = analysis.tables.files.get(entry) as SourceFile;
    return { ...analysis, file, imports, ledBy, readsNeighbours, locate: this.#locator(analysis.sources) };
  }

  #locator(sources: Analysis["sources"]): View["locate"] {
    const copies = new Map<string, TextDocument>();
    const uriOf = (path: string): string => this.#open().get(path)?.uri ?? this.#files.uriOf(path);
    return ({ file, start, end }) => {
      const copy = copies.get(file) ?? TextDocument.create(uriOf(file), "shield", 0, sources.get(file) ?? "");
      copies.set(file, copy);
      return { uri: copy.uri, range: { start: copy.positionAt(start), end: copy.positionAt(end) } };
    };
  }
}
