// Nothing that this file reaches needs Node or a connection, so it bundles for a browser as it is.
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  type CodeAction,
  type CompletionItem,
  type Diagnostic,
  type DocumentSymbol,
  type Hover,
  type Location,
  type Position,
  type Range,
  type SignatureHelp,
  TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver-types";
import { format } from "../../../grammar/format/index.ts";
import { memoryResolver, normalizePath } from "../../system/memory-resolver.ts";
import { draftAt } from "./completion/draft.ts";
import { complete } from "./completion/index.ts";
import { diagnosticsOf, fixesFor } from "./diagnostics.ts";
import { hover } from "./hover.ts";
import { definition, references, rename, renameTarget } from "./references.ts";
import { signatureAt } from "./signature.ts";
import { symbolsOf } from "./symbols.ts";
import { compilerCopy, type Files, type View, Workspace } from "./workspace.ts";

/** What an editor asks about one document, answered in the protocol's own types. */
export class Service {
  readonly #workspace: Workspace;
  readonly #document: TextDocument;

  constructor(workspace: Workspace, document: TextDocument) {
    this.#workspace = workspace;
    this.#document = document;
  }

  get #view(): View {
    return this.#workspace.view(this.#document);
  }

  #offset(position: Position): number {
    return compilerCopy(this.#document).offsetAt(position);
  }

  diagnostics(): Diagnostic[] {
    return diagnosticsOf(this.#view);
  }

  complete(position: Position): CompletionItem[] {
    return complete(this.#workspace, this.#document, position);
  }

  hover(position: Position): Hover | null {
    return hover(this.#view, this.#offset(position));
  }

  definition(position: Position): Location | null {
    return definition(this.#view, this.#offset(position));
  }

  references(position: Position, includeDeclaration = true): Location[] {
    return references(this.#workspace, this.#view, this.#offset(position), includeDeclaration);
  }

  /** The name that `rename` would change. Both throw a `RenameError` that says why it cannot be done. */
  prepareRename(position: Position): Range {
    return this.#view.locate(renameTarget(this.#view, this.#offset(position)).span).range;
  }

  rename(position: Position, newName: string): WorkspaceEdit {
    return rename(this.#workspace, this.#view, this.#offset(position), newName);
  }

  symbols(): DocumentSymbol[] {
    return symbolsOf(this.#view);
  }

  signature(position: Position): SignatureHelp | null {
    const offset = this.#offset(position);
    const help = signatureAt(this.#view, offset);
    const draft = help ? undefined : draftAt(this.#view.file.text, offset);
    return draft ? signatureAt(this.#workspace.draft(this.#document, draft.text), draft.start) : help;
  }

  fixes({ start, end }: Range): CodeAction[] {
    return fixesFor(this.#view, this.#offset(start), this.#offset(end));
  }

  format(): TextEdit[] {
    const document = this.#document;
    const text = document.getText();
    const { formatted } = format(document.uri, text);
    const whole = { start: document.positionAt(0), end: document.positionAt(text.length) };
    return formatted === text ? [] : [TextEdit.replace(whole, formatted)];
  }
}

/** The shipped rulesets and these texts. A file's URI is its path. */
export function memoryWorkspace(files: Readonly<Record<string, string>>, open: Files["open"]): Workspace {
  const { resolve, neighbours } = memoryResolver(files);
  return new Workspace({
    open,
    pathOf: (uri) => uri,
    uriOf: (path) => path,
    locate: (specifier, fromPath) => resolve(specifier, fromPath).path,
    read: (path) => resolve(path, path),
    policies: () => neighbours?.("") ?? [],
  });
}

/** The service for a text in memory, which may import the shipped rulesets and `files`. */
export function serviceFor(
  text: string,
  { path = "policy.shield", files = {} }: { path?: string; files?: Readonly<Record<string, string>> } = {},
): Service {
  const document = TextDocument.create(normalizePath(path), "shield", 0, text);
  return new Service(
    memoryWorkspace({ ...files, [path]: text }, () => [document]),
    document,
  );
}
